"""Ops that only move lanes, and `vector.step`."""

from __future__ import annotations

from functools import reduce

from pyopt.analysis.ranges import RANGES, IntRange
from pyopt.dialects import vector
from pyopt.ir.core import Operation
from pyopt.ir.types import INDEX, VectorType


@RANGES.register(
    vector.BROADCAST,
    vector.EXTRACT,
    vector.EXTRACT_STRIDED_SLICE,
    vector.SHAPE_CAST,
    vector.TRANSPOSE,
)
def lanes_of_first(op: Operation, operands: list[IntRange]) -> IntRange:
    return operands[0]


@RANGES.register(vector.INSERT, vector.INSERT_STRIDED_SLICE, vector.SHUFFLE, vector.INTERLEAVE)
def lanes_of_two(op: Operation, operands: list[IntRange]) -> IntRange:
    return operands[0].union(operands[1])


@RANGES.register(vector.FROM_ELEMENTS)
def lanes_of_all(op: Operation, operands: list[IntRange]) -> IntRange:
    return reduce(IntRange.union, operands)


@RANGES.register(vector.STEP)
def step(op: Operation, operands: list[IntRange]) -> IntRange:
    type = op.result.type
    assert isinstance(type, VectorType)
    if type.is_scalable:
        return IntRange.full(INDEX.width)
    return IntRange.signed(0, type.size - 1, INDEX.width)
