"""The ops with which tests state a range, and ask for one."""

from __future__ import annotations

from pyopt.analysis.ranges import RANGES, IntRange
from pyopt.dialects import test
from pyopt.ir.core import Operation
from pyopt.ir.twos_complement import to_signed, to_unsigned
from pyopt.ir.types import bit_width


@RANGES.register(test.WITH_BOUNDS)
def stated(op: test.WithBoundsOp, operands: list[IntRange]) -> IntRange:
    width = bit_width(op.result.type)
    smin, smax = to_signed(op.smin.value, width), to_signed(op.smax.value, width)
    umin, umax = to_unsigned(op.umin.value, width), to_unsigned(op.umax.value, width)
    return IntRange.full(width).intersection(IntRange(width, smin, smax, umin, umax))


@RANGES.register(test.REFLECT_BOUNDS)
def reflected(op: Operation, operands: list[IntRange]) -> IntRange:
    return operands[0]
