"""Overflow flags, comparisons and `select`."""

from __future__ import annotations

from pyopt.analysis.ranges import RANGES, IntRange
from pyopt.analysis.ranges.arithmetic import compare, range_of
from pyopt.dialects import arith
from pyopt.dialects.common.lanewise import semantics_of
from pyopt.ir.core import Operation


@RANGES.register(arith.ADDI, arith.SUBI, arith.MULI, arith.SHLI)
def wrapping(op: arith.WrappingOp, operands: list[IntRange]) -> IntRange:
    return range_of(semantics_of(op)[0], operands, operands[0].width, op.overflow.value)


@RANGES.register(arith.CMPI)
def comparison(op: arith.CmpIOp, operands: list[IntRange]) -> IntRange:
    return compare(op.keyword, *operands)


@RANGES.register(arith.SELECT)
def select(op: Operation, operands: list[IntRange]) -> IntRange:
    condition, if_true, if_false = operands
    if condition.number is None:
        return if_true.union(if_false)
    return if_true if condition.number else if_false
