"""An alloca is a slot if it is only loaded and stored as the type that it was made for."""

from __future__ import annotations

from pyopt.dialects import llvm
from pyopt.ir.core import Operation
from pyopt.ir.dialects import known_op
from pyopt.transforms.cleanup.mem2reg.slots import SLOT_ACCESS, STACK_SLOT, Access, Slot


@STACK_SLOT.register(llvm.ALLOCA)
def slot(op: llvm.AllocaOp) -> Slot:
    return Slot(op.result, op.elem_type, llvm.UNDEF)


@SLOT_ACCESS.register(llvm.LOAD)
def load(op: llvm.LoadOp, slot: Slot) -> Access | None:
    return None if op.is_ordered or op.result.type is not slot.type else Access(loaded=op.result)


@SLOT_ACCESS.register(llvm.STORE)
def store(op: llvm.StoreOp, slot: Slot) -> Access | None:
    is_whole = op.value.type is slot.type and op.value is not slot.pointer
    return Access(stored=op.value) if is_whole and not op.is_ordered else None


@SLOT_ACCESS.register(known_op("llvm.intr.lifetime.start"), known_op("llvm.intr.lifetime.end"))
def lifetime_marker(op: Operation, slot: Slot) -> Access:
    return Access()
