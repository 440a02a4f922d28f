"""Folds of float arithmetic."""

from __future__ import annotations

import math

from pyopt.dialects import arith
from pyopt.dialects.arith import FloatBinaryOp
from pyopt.dialects.common.identities import Fold, add_folds
from pyopt.ir.constants import uniform_of
from pyopt.ir.core import Value
from pyopt.ir.numbers import FloatAttr
from pyopt.rewrite.folding import FoldResult
from pyopt.rewrite.matching import needs_constant_operand


def _is_exactly(value: Value, number: float) -> bool:
    """Tells the zeros apart, and takes all NaNs for one."""
    attr = uniform_of(value)
    if not isinstance(attr, FloatAttr):
        return False
    if math.isnan(number):
        return attr.type.format.is_nan(attr.bits)
    # Either test alone passes a number that only rounds to the other.
    is_same = attr.value == number and attr is FloatAttr.get(number, attr.type)
    return is_same and math.copysign(1, attr.value) == math.copysign(1, number)


def neutral(number: float) -> Fold:
    """f(x, number) -> x"""
    return needs_constant_operand(lambda op: op.lhs if _is_exactly(op.rhs, number) else None)


@needs_constant_operand
def times_zero(op: FloatBinaryOp) -> FoldResult:
    """x * 0 -> 0, if neither NaN nor the sign of zero matters"""
    if not (op.fastmath.has("nnan") and op.fastmath.has("nsz")):
        return None
    return op.rhs if _is_exactly(op.rhs, 0.0) or _is_exactly(op.rhs, -0.0) else None


add_folds(
    {
        arith.NEGF: [],
        arith.ADDF: [neutral(-0.0)],
        arith.SUBF: [neutral(0.0)],
        arith.MULF: [neutral(1.0), times_zero],
        arith.DIVF: [neutral(1.0)],
        arith.REMF: [],
        arith.MAXIMUMF: [neutral(-math.inf)],
        arith.MINIMUMF: [neutral(math.inf)],
        arith.MAXNUMF: [neutral(math.nan)],
        arith.MINNUMF: [neutral(math.nan)],
    }
)
