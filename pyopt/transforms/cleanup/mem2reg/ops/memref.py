"""An alloca of one element is a slot. Any index into it is zero, or the access is undefined."""

from __future__ import annotations

from pyopt.dialects import memref, ub
from pyopt.dialects.common.shapes import memref_type
from pyopt.transforms.cleanup.mem2reg.slots import SLOT_ACCESS, STACK_SLOT, Access, Slot


@STACK_SLOT.register(memref.ALLOCA)
def slot(op: memref.AllocaOp) -> Slot | None:
    type = memref_type(op.memref)
    return Slot(op.memref, type.element, ub.POISON) if set(type.shape) <= {1} else None


@SLOT_ACCESS.register(memref.LOAD)
def load(op: memref.LoadOp, slot: Slot) -> Access:
    return Access(loaded=op.result)


@SLOT_ACCESS.register(memref.STORE)
def store(op: memref.StoreOp, slot: Slot) -> Access | None:
    return None if op.value is slot.pointer else Access(stored=op.value)
