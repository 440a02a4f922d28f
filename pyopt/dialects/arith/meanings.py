"""What each arith op computes in one lane."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pyopt.dialects import arith
from pyopt.dialects.common.lanewise import (
    MEANING,
    SEMANTICS,
    LaneFunction,
    as_bit,
    computes,
    converts,
    format_of,
)
from pyopt.dialects.common.semantics import floats, integers
from pyopt.ir.definition import OpDef
from pyopt.ir.twos_complement import to_signed, to_unsigned
from pyopt.ir.types import FloatType, bit_width, element_type

_FLAGGED: dict[OpDef[Any], Callable[[int, int, int, int], int]] = {
    arith.ADDI: integers.add,
    arith.SUBI: integers.sub,
    arith.MULI: integers.mul,
    arith.SHLI: integers.shift_left,
    arith.SHRSI: integers.shift_right_signed,
    arith.SHRUI: integers.shift_right_unsigned,
    arith.DIVSI: integers.div_signed,
    arith.DIVUI: integers.div_unsigned,
}
SEMANTICS.update({definition: [function] for definition, function in _FLAGGED.items()})
SEMANTICS[arith.TRUNCI] = [integers.truncate]


@MEANING.register(*_FLAGGED)
def _flagged(op: arith.WrappingOp | arith.DividingOp) -> list[LaneFunction]:
    function, width = _FLAGGED[op.definition], bit_width(op.result.type)
    flags = op.overflow.value if isinstance(op, arith.WrappingOp) else integers.EXACT * op.is_exact
    return [lambda a, b: function(a, b, width, flags)]


computes(arith.CEILDIVSI, integers.ceil_div_signed)
computes(arith.CEILDIVUI, integers.ceil_div_unsigned)
computes(arith.FLOORDIVSI, integers.floor_div_signed)
computes(arith.REMSI, integers.rem_signed)
computes(arith.REMUI, integers.rem_unsigned)
computes(arith.ANDI, integers.bit_and)
computes(arith.ORI, integers.bit_or)
computes(arith.XORI, integers.bit_xor)
computes(arith.MAXSI, integers.max_signed)
computes(arith.MAXUI, integers.max_unsigned)
computes(arith.MINSI, integers.min_signed)
computes(arith.MINUI, integers.min_unsigned)
computes(arith.ADDUI_EXTENDED, integers.add, as_bit(integers.carry))
computes(arith.MULSI_EXTENDED, integers.mul, integers.mul_high_signed)
computes(arith.MULUI_EXTENDED, integers.mul, integers.mul_high_unsigned)

computes(arith.NEGF, floats.negate)
computes(arith.ADDF, floats.add)
computes(arith.SUBF, floats.sub)
computes(arith.MULF, floats.mul)
computes(arith.DIVF, floats.div)
computes(arith.REMF, floats.rem)
computes(arith.MAXIMUMF, floats.maximum)
computes(arith.MINIMUMF, floats.minimum)
computes(arith.MAXNUMF, floats.max_number)
computes(arith.MINNUMF, floats.min_number)

converts(arith.EXTSI, integers.cast_signed)
converts(arith.EXTUI, integers.cast_unsigned)
converts(arith.INDEX_CAST, integers.cast_signed)
converts(arith.INDEX_CASTUI, integers.cast_unsigned)
converts(arith.SITOFP, floats.from_signed)
converts(arith.UITOFP, floats.from_unsigned)
converts(arith.FPTOSI, floats.to_signed_integer)
converts(arith.FPTOUI, floats.to_unsigned_integer)
converts(arith.EXTF, floats.convert)


@MEANING.register(arith.CMPI)
def _cmpi(op: arith.CmpIOp) -> list[LaneFunction]:
    compare, width = integers.COMPARISONS[op.keyword], bit_width(op.lhs.type)
    return [lambda a, b: -compare(a, b, width)]


@MEANING.register(arith.CMPF)
def _cmpf(op: arith.CmpFOp) -> list[LaneFunction]:
    predicate, format = op.keyword, format_of(op.lhs.type)
    return [lambda a, b: -floats.compare(predicate, a, b, format)]


@MEANING.register(arith.TRUNCI)
def _trunci(op: arith.TruncIOp) -> list[LaneFunction]:
    width, new_width = bit_width(op.source.type), bit_width(op.result.type)
    flags = op.overflow.value
    return [lambda a: integers.truncate(a, width, new_width, flags)]


@MEANING.register(arith.TRUNCF)
def _truncf(op: arith.TruncFOp) -> list[LaneFunction]:
    source, target = format_of(op.source.type), format_of(op.result.type)
    rounding = floats.ROUNDINGS[op.rounding_mode.value if op.rounding_mode else 0]
    return [lambda a: floats.convert(a, source, target, rounding)]


@MEANING.register(arith.BITCAST)
def _bitcast(op: arith.CastOp) -> list[LaneFunction]:
    width = bit_width(op.result.type)
    read = to_unsigned if isinstance(element_type(op.result.type), FloatType) else to_signed
    return [lambda a: read(a, width)]
