"""Lowers the atomic ops of the memref dialect.

%old = memref.atomic_rmw addi %x, %m[%i]    ->    %old = llvm.atomicrmw add %p, %x acq_rel
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyopt.dialects import arith, llvm, memref
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import I1, FloatType, IntegerType
from pyopt.transforms.conversion.to_llvm import build
from pyopt.transforms.conversion.to_llvm.build import Builder
from pyopt.transforms.conversion.to_llvm.descriptors import MemRef

ATOMICS: Final = PatternSet()

_ATOMIC_OPERATIONS: Final = {
    "addf": "fadd",
    "addi": "add",
    "andi": "_and",
    "assign": "xchg",
    "maximumf": "fmaximum",
    "maxnumf": "fmax",
    "maxs": "max",
    "maxu": "umax",
    "minimumf": "fminimum",
    "minnumf": "fmin",
    "mins": "min",
    "minu": "umin",
    "ori": "_or",
    "xori": "_xor",
}


@ATOMICS.add(memref.ATOMIC_RMW)
def lower_atomic_rmw(op: memref.AtomicRMWOp, b: Builder) -> Value:
    kind, value = arith.ATOMIC_RMW_KIND.keyword(op.kind), b.converted(op.value)
    address = MemRef(b, op.memref).address(op.indices)
    if kind not in _ATOMIC_OPERATIONS:
        multiply = llvm.FMUL if kind == "mulf" else llvm.MUL
        return _cmpxchg_loop(op, b, address, lambda old: b.value(multiply, old, value))
    operation = _ATOMIC_OPERATIONS[kind]
    return b.value(
        llvm.ATOMIC_RMW, address, value, bin_op=operation, ordering="acq_rel", result=value.type
    )


@ATOMICS.add(memref.GENERIC_ATOMIC_RMW)
def lower_generic_atomic_rmw(op: memref.GenericAtomicRMWOp, b: Builder) -> Value:
    def update(old: Value) -> Value:
        return b.converted(b.inline_body(op.atomic_body, [old])[0])

    return _cmpxchg_loop(op, b, MemRef(b, op.memref).address(op.indices), update)


def _cmpxchg_loop(
    op: Operation, b: Builder, address: Value, update: Callable[[Value], Value]
) -> Value:
    """A loop around `cmpxchg`, which takes a float as its bits. Returns the old value."""
    type, head = b.types.convert(op.result.type), op.block
    bits = IntegerType.get(type.width) if isinstance(type, FloatType) else type
    first = b.value(llvm.LOAD, address, result=bits)
    rest = b.split_block(op)
    loop = head.region.insert(Block([bits], b.loc), rest)
    b.at_end(head).create(llvm.BR, [first], dest=loop)
    b.at_end(loop)
    old = loop.args[0] if bits is type else b.value(llvm.BITCAST, loop.args[0], result=type)
    new = update(old)
    b.at_end(loop)
    pair = b.value(
        llvm.CMPXCHG,
        address,
        loop.args[0],
        new if bits is type else b.value(llvm.BITCAST, new, result=bits),
        success_ordering="acq_rel",
        failure_ordering="monotonic",
        result=llvm.StructType.get([bits, I1]),
    )
    found, has_swapped = build.members(b, pair)
    b.create(llvm.COND_BR, has_swapped, (), [found], true_dest=rest, false_dest=loop)
    return old
