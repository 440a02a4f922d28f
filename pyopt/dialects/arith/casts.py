"""Conversions between integers, `index` and floats."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from pyopt.dialects.arith.enums import FASTMATH, OVERFLOW, ROUNDING_MODE
from pyopt.dialects.arith.ops import (
    FASTMATH_FORMAT,
    INT_LIKE,
    OVERFLOW_FORMAT,
    POISON_BY_FASTMATH,
    POISON_BY_OVERFLOW_FLAGS,
)
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.constraints import Constraint
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef, define
from pyopt.ir.fields import Attr, Operand, OptionalAttr, Result
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX, MemRefType, TensorType, Type, bit_width, element_type


class CastOp(Operation):
    source = Operand()
    result = Result()


class TruncIOp(CastOp):
    overflow = Attr(OVERFLOW, "overflowFlags", default=OVERFLOW.get("none"))


class ExtFOp(CastOp):
    fastmath = OptionalAttr(FASTMATH)


class TruncFOp(ExtFOp):
    rounding_mode = OptionalAttr(ROUNDING_MODE, "roundingmode")


class ScalingExtFOp(ExtFOp):
    scale = Operand(c.FLOAT_LIKE)


class ScalingTruncFOp(TruncFOp):
    scale = Operand(c.FLOAT_LIKE)


_Cast = TypeVar("_Cast", bound=CastOp)


def _keeps_dimensions(op: CastOp) -> bool:
    source, result = (
        type.shape if isinstance(type, TensorType) else ()
        for type in (op.source.type, op.result.type)
    )
    return source == result


_KEEPS_DIMENSIONS = t.holds(_keeps_dimensions, "input and output have the same tensor dimensions")
_TYPES = "attr-dict `:` type($source) `to` type($result)"


def _cast(
    name: str,
    kind: type[_Cast],
    source: Constraint[Any],
    result: Constraint[Any],
    compatible: Callable[[Type, Type], bool] = lambda source, result: True,
    flags: str = "",
    *,
    purity: Trait,
) -> OpDef[_Cast]:
    traits = (purity, _KEEPS_DIMENSIONS, t.SAME_SHAPE, t.casts(compatible), t.ELEMENTWISE)
    format = f"$source {flags} {_TYPES}"
    return define(f"arith.{name}", kind, format, *traits, source=source, result=result)


def _scaling(name: str, kind: type[_Cast], resizes: Trait, flags: str) -> OpDef[_Cast]:
    return define(
        f"arith.{name}",
        kind,
        f"$source `,` $scale {flags} attr-dict `:` type($source) `,` type($scale) "
        "`to` type($result)",
        t.PURE,
        _KEEPS_DIMENSIONS,
        resizes,
        t.ELEMENTWISE,
        source=c.FLOAT_LIKE,
        result=c.FLOAT_LIKE,
    )


def _widens(source: Type, result: Type) -> bool:
    return bit_width(source) < bit_width(result)


def _narrows(source: Type, result: Type) -> bool:
    return bit_width(source) > bit_width(result)


def _keeps_width(source: Type, result: Type) -> bool:
    return bit_width(source) == bit_width(result)


def _crosses_index(source: Type, result: Type) -> bool:
    return (element_type(source) is INDEX) != (element_type(result) is INDEX)


_INTEGERS = c.SIGNLESS_INTEGER_LIKE
_FLOATS = c.FLOAT_LIKE
_INDEX_CASTABLE = c.any_of(
    INT_LIKE,
    c.shaped(MemRefType, "memref", c.SIGNLESS_INTEGER_OR_INDEX, lambda type: type.has_rank),
    summary="signless-integer-like or memref of signless-integer",
)
_BIT_CASTABLE = c.any_of(
    _INTEGERS,
    _FLOATS,
    c.shaped(MemRefType, "memref", c.any_of(c.SIGNLESS_INTEGER, c.FLOAT), lambda m: m.has_rank),
    summary="signless-integer-or-float-like or memref of signless-integer or float",
)
_FLOAT_CAST = Trait(t.PURE, POISON_BY_FASTMATH)
_ROUNDING_FORMAT = f"($rounding_mode^)? {FASTMATH_FORMAT}"

EXTSI = _cast("extsi", CastOp, _INTEGERS, _INTEGERS, _widens, purity=t.TOTAL)
EXTUI = _cast("extui", CastOp, _INTEGERS, _INTEGERS, _widens, purity=t.TOTAL)
TRUNCI = _cast(
    "trunci",
    TruncIOp,
    _INTEGERS,
    _INTEGERS,
    _narrows,
    OVERFLOW_FORMAT,
    purity=Trait(t.PURE, POISON_BY_OVERFLOW_FLAGS),
)
EXTF = _cast("extf", ExtFOp, _FLOATS, _FLOATS, _widens, FASTMATH_FORMAT, purity=_FLOAT_CAST)
TRUNCF = _cast("truncf", TruncFOp, _FLOATS, _FLOATS, _narrows, _ROUNDING_FORMAT, purity=_FLOAT_CAST)
SITOFP = _cast("sitofp", CastOp, _INTEGERS, _FLOATS, purity=t.TOTAL)
UITOFP = _cast("uitofp", CastOp, _INTEGERS, _FLOATS, purity=t.TOTAL)
FPTOSI = _cast("fptosi", CastOp, _FLOATS, _INTEGERS, purity=t.PURE)
FPTOUI = _cast("fptoui", CastOp, _FLOATS, _INTEGERS, purity=t.PURE)
INDEX_CAST = _cast(
    "index_cast", CastOp, _INDEX_CASTABLE, _INDEX_CASTABLE, _crosses_index, purity=t.TOTAL
)
INDEX_CASTUI = _cast(
    "index_castui", CastOp, _INDEX_CASTABLE, _INDEX_CASTABLE, _crosses_index, purity=t.TOTAL
)
BITCAST = _cast("bitcast", CastOp, _BIT_CASTABLE, _BIT_CASTABLE, _keeps_width, purity=t.TOTAL)
SCALING_EXTF = _scaling("scaling_extf", ScalingExtFOp, t.casts(_widens), FASTMATH_FORMAT)
SCALING_TRUNCF = _scaling("scaling_truncf", ScalingTruncFOp, t.casts(_narrows), _ROUNDING_FORMAT)
