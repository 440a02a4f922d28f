"""Atomic updates and fences. They may synchronize threads, so their effects are unknown."""

from __future__ import annotations

from pyopt.dialects.llvm import constraints as lc
from pyopt.dialects.llvm import enums
from pyopt.dialects.llvm.memory import SYNCSCOPE, VOLATILE, AccessOp, may_be_atomic
from pyopt.dialects.llvm.types import StructType, is_float, is_integer, primitive_width
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.fields import Attr, Flag, Operand, OptionalAttr, Result
from pyopt.ir.types import I1, VectorType

_MONOTONIC = enums.ORDERING.get("monotonic").value
_UPDATED = c.any_of(
    lc.FLOAT,
    lc.POINTER,
    c.SIGNLESS_INTEGER,
    c.instance(
        VectorType, "LLVM dialect-compatible fixed-length vector type", lambda v: not v.is_scalable
    ),
)
_COMPARED = c.any_of(c.SIGNLESS_INTEGER, lc.POINTER)
_TYPES = "attr-dict `:` type($ptr) `,` type($val)"


class AtomicRMWOp(AccessOp):
    bin_op = Attr(enums.ATOMIC_OPERATION)
    ptr = Operand(lc.POINTER)
    val = Operand(_UPDATED)
    ordering = Attr(enums.ORDERING)
    result = Result(_UPDATED)


ATOMIC_RMW = define(
    "llvm.atomicrmw",
    AtomicRMWOp,
    f"{VOLATILE} $bin_op $ptr `,` $val {SYNCSCOPE} $ordering {_TYPES}",
    t.type_follows("result", "val", t.same_type, "result #0 and operand #1 have the same type"),
)


@ATOMIC_RMW.type_verifier
def verify_update(op: AtomicRMWOp) -> None:
    operation, type = enums.ATOMIC_OPERATION.keyword(op.bin_op), op.val.type
    if operation.startswith("f"):
        if isinstance(type, VectorType) and not is_float(type.element):
            raise op.error("expected LLVM IR floating point type for vector element")
        if not (isinstance(type, VectorType) or is_float(type)):
            raise op.error("expected LLVM IR floating point type")
    elif operation == "xchg":
        if not may_be_atomic(type):
            raise op.error("unexpected LLVM IR type for 'xchg' bin_op")
    elif not is_integer(type) or primitive_width(type) not in (8, 16, 32, 64):
        raise op.error("expected LLVM IR integer type")
    if op.ordering.value < _MONOTONIC:
        raise op.error("expected at least 'monotonic' ordering")


class CmpXchgOp(AccessOp):
    ptr = Operand(lc.POINTER)
    cmp = Operand(_COMPARED)
    val = Operand(_COMPARED)
    success_ordering = Attr(enums.ORDERING)
    failure_ordering = Attr(enums.ORDERING)
    weak = Flag()
    result = Result(lc.STRUCT)


CMPXCHG = define(
    "llvm.cmpxchg",
    CmpXchgOp,
    f"(`weak` $weak^)? {VOLATILE} $ptr `,` $cmp `,` $val {SYNCSCOPE} "
    f"$success_ordering $failure_ordering {_TYPES}",
    t.type_follows("cmp", "val", t.same_type, "operand #1 and operand #2 have the same type"),
    t.type_follows(
        "result",
        "val",
        lambda type: StructType.get([type, I1]),
        "result #0 has an LLVM struct type consisting of the type of operand #2 and a bool",
    ),
)


@CMPXCHG.type_verifier
def verify_exchange(op: CmpXchgOp) -> None:
    if not may_be_atomic(op.val.type):
        raise op.error("unexpected LLVM IR type")
    if min(op.success_ordering.value, op.failure_ordering.value) < _MONOTONIC:
        raise op.error("ordering must be at least 'monotonic'")
    if enums.ORDERING.keyword(op.failure_ordering) in ("release", "acq_rel"):
        raise op.error("failure ordering cannot be 'release' or 'acq_rel'")


class FenceOp(Operation):
    ordering = Attr(enums.ORDERING)
    syncscope = OptionalAttr(c.STRING_ATTR)


FENCE = define("llvm.fence", FenceOp, f"{SYNCSCOPE} $ordering attr-dict")


@FENCE.type_verifier
def verify_fence(op: FenceOp) -> None:
    if op.ordering.value <= _MONOTONIC:
        raise op.error("can be given only acquire, release, acq_rel, and seq_cst orderings")
