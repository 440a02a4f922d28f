"""Rewrites rounding divisions, minima, maxima and scaling casts as simpler arith ops.

%r = arith.maxsi %a, %b   ->   %c = arith.cmpi sgt, %a, %b
                               %r = arith.select %c, %a, %b
"""

from __future__ import annotations

from typing import Any, Final

from pyopt.dialects import arith
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import bit_width, element_type, with_element
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.conversion.expand_affine import compare
from pyopt.transforms.conversion.expansion.small_floats import (
    E8M0,
    bits_of,
    require_constants,
    resize_float,
)

EXPAND_DIVISIONS: Final = PatternSet()


@EXPAND_DIVISIONS.add(arith.CEILDIVUI)
def expand_ceildivui(op: arith.BinaryOp, b: Rewriter) -> Value:
    """a == 0 ? 0 : (a - 1) / b + 1"""
    type = require_constants(op.result.type)
    zero = b.constant(0, type)
    is_zero, one = compare(b, "eq", op.lhs, zero), b.constant(1, type)
    quotient = b.value(arith.DIVUI, b.value(arith.SUBI, op.lhs, one), op.rhs)
    return b.value(arith.SELECT, is_zero, zero, b.value(arith.ADDI, quotient, one))


@EXPAND_DIVISIONS.add(arith.CEILDIVSI)
def expand_ceildivsi(op: arith.BinaryOp, b: Rewriter) -> Value:
    """a / b, plus 1 if that is inexact and the signs are the same"""
    type = require_constants(op.result.type)
    zero, one = b.constant(0, type), b.constant(1, type)
    quotient, is_inexact = _divide(op, b)
    is_low = b.value(arith.ANDI, is_inexact, _compare_signs("eq", op, zero, b))
    return b.value(arith.SELECT, is_low, b.value(arith.ADDI, quotient, one), quotient)


@EXPAND_DIVISIONS.add(arith.FLOORDIVSI)
def expand_floordivsi(op: arith.BinaryOp, b: Rewriter) -> Value:
    """a / b, minus 1 if that is inexact and the signs differ"""
    type = require_constants(op.result.type)
    quotient, is_inexact = _divide(op, b)
    is_high = b.value(arith.ANDI, is_inexact, _compare_signs("ne", op, b.constant(0, type), b))
    lowered = b.value(arith.ADDI, quotient, b.constant(-1, type))
    return b.value(arith.SELECT, is_high, lowered, quotient)


def _divide(op: arith.BinaryOp, b: Rewriter) -> tuple[Value, Value]:
    """The quotient toward zero, and whether it leaves a remainder."""
    quotient = b.value(arith.DIVSI, op.lhs, op.rhs)
    return quotient, compare(b, "ne", op.lhs, b.value(arith.MULI, quotient, op.rhs))


def _compare_signs(predicate: str, op: Operation, zero: Value, b: Rewriter) -> Value:
    return compare(b, predicate, *[compare(b, "slt", operand, zero) for operand in op.operands])


EXPAND_ARITH: Final = PatternSet() + EXPAND_DIVISIONS

# The comparison that holds when the left operand is the result.
_PICKS_LEFT: Final[dict[OpDef[Any], str]] = {
    arith.MAXSI: "sgt",
    arith.MAXUI: "ugt",
    arith.MINSI: "slt",
    arith.MINUI: "ult",
    arith.MAXIMUMF: "ugt",
    arith.MAXNUMF: "ugt",
    arith.MINIMUMF: "ult",
    arith.MINNUMF: "ult",
}


@EXPAND_ARITH.add(arith.MAXSI, arith.MAXUI, arith.MINSI, arith.MINUI)
def expand_integer_min_max(op: arith.BinaryOp, b: Rewriter) -> Value:
    return b.value(arith.SELECT, compare(b, _PICKS_LEFT[op.definition], *op.operands), *op.operands)


def _pick_float(op: Operation, b: Rewriter, right_if_nan: Value) -> Value:
    """The left operand if either is NaN, except that the right wins if `right_if_nan` is NaN."""
    is_left = b.value(arith.CMPF, *op.operands, predicate=_PICKS_LEFT[op.definition])
    picked = b.value(arith.SELECT, is_left, *op.operands)
    is_nan = b.value(arith.CMPF, right_if_nan, right_if_nan, predicate="uno")
    return b.value(arith.SELECT, is_nan, op.operands[1], picked)


@EXPAND_ARITH.add(arith.MAXNUMF, arith.MINNUMF)
def expand_minnumf_maxnumf(op: arith.FloatBinaryOp, b: Rewriter) -> Value:
    """For 0.0 and -0.0, these ops may return either."""
    return _pick_float(op, b, op.lhs)


@EXPAND_ARITH.add(arith.MAXIMUMF, arith.MINIMUMF)
def expand_minimumf_maximumf(op: arith.FloatBinaryOp, b: Rewriter) -> Value:
    """-0.0 is less than 0.0 here, though they compare equal: the sign bit tells them apart."""
    picked = _pick_float(op, b, op.rhs)
    if op.fastmath.has("nsz"):
        return picked
    merge = arith.ANDI if op.definition is arith.MAXIMUMF else arith.ORI
    bits = b.value(merge, bits_of(b, op.lhs), bits_of(b, op.rhs))
    merged = b.value(arith.BITCAST, bits, result=picked.type)
    return b.value(arith.SELECT, b.value(arith.CMPF, *op.operands, predicate="oeq"), merged, picked)


@EXPAND_ARITH.add(arith.SCALING_EXTF)
def expand_scaling_extf(op: arith.ScalingExtFOp, b: Rewriter) -> Value:
    """extf(x) * extf(scale)"""
    scale = resize_float(b, _exponent(op.scale, op, b), op.result.type, op.fastmath)
    widened = resize_float(b, op.source, op.result.type, op.fastmath)
    return b.value(arith.MULF, widened, scale, fastmath=op.fastmath)


@EXPAND_ARITH.add(arith.SCALING_TRUNCF)
def expand_scaling_truncf(op: arith.ScalingTruncFOp, b: Rewriter) -> Value:
    """truncf(x / extf(scale))"""
    scale = resize_float(b, _exponent(op.scale, op, b), op.source.type, op.fastmath)
    scaled = b.value(arith.DIVF, op.source, scale, fastmath=op.fastmath)
    flags = {"fastmath": op.fastmath, "rounding_mode": op.rounding_mode}
    return b.value(arith.TRUNCF, scaled, result=op.result.type, **flags)


def _exponent(scale: Value, op: arith.ExtFOp, b: Rewriter) -> Value:
    """The scale as a power of two."""
    if element_type(scale.type) is not E8M0 and bit_width(scale.type) < 16:
        raise NotApplicable(f"a scale must be of '{E8M0}', or have at least 16 bits")
    if max(bit_width(op.source.type), bit_width(op.result.type)) <= E8M0.width:
        raise NotApplicable("the operand and the result are too narrow to hold the scale")
    return resize_float(b, scale, with_element(scale.type, E8M0), op.fastmath)
