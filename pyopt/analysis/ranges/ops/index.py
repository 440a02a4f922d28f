"""The index dialect also serves 32-bit targets, so its ranges must be right at both widths."""

from __future__ import annotations

from pyopt.analysis.ranges import RANGES, IntRange
from pyopt.analysis.ranges.arithmetic import cast, compare, range_of
from pyopt.dialects import index
from pyopt.dialects.index.meanings import BINARY, CASTS
from pyopt.ir.types import INDEX, bit_width

_NARROW = 32


def _narrowed(operands: list[IntRange]) -> list[IntRange]:
    return [cast(True, operand, _NARROW) for operand in operands]


@RANGES.register(*BINARY)
def binary(op: index.BinaryOp, operands: list[IntRange]) -> IntRange:
    function = BINARY[op.definition]
    wide = range_of(function, operands, INDEX.width)
    narrow = range_of(function, _narrowed(operands), _NARROW)
    truncated = cast(True, wide, _NARROW)
    if truncated.union(narrow) == truncated:
        return wide
    return wide.union(IntRange(INDEX.width, *narrow[1:]))


@RANGES.register(*CASTS)
def conversion(op: index.CastOp, operands: list[IntRange]) -> IntRange:
    function, width = CASTS[op.definition], bit_width(op.result.type)
    wide = range_of(function, operands, width)
    if op.input.type is not INDEX:
        return wide
    return wide.union(range_of(function, _narrowed(operands), width))


@RANGES.register(index.CMP)
def comparison(op: index.CmpOp, operands: list[IntRange]) -> IntRange:
    predicate = op.pred.keyword
    return compare(predicate, *operands).union(compare(predicate, *_narrowed(operands)))


@RANGES.register(index.SIZEOF)
def size(op: index.SizeOfOp, operands: list[IntRange]) -> IntRange:
    return IntRange.signed(_NARROW, INDEX.width, INDEX.width)
