"""Compares a converted integer with a float constant as an integer.

cmpf olt (sitofp %x), 4.5   ->   cmpi sle %x, 4
"""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.dialects.arith import CmpFOp
from pyopt.dialects.common.semantics import floats, integers
from pyopt.ir.constants import constant_of
from pyopt.ir.float_formats import IEEE, FloatFormat
from pyopt.ir.numbers import FloatAttr
from pyopt.ir.types import I1, bit_width
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter

_PREDICATES = {
    floats.EQUAL: "eq",
    floats.LESS | floats.GREATER: "ne",
    floats.LESS: "{}lt",
    floats.LESS | floats.EQUAL: "{}le",
    floats.GREATER: "{}gt",
    floats.GREATER | floats.EQUAL: "{}ge",
}


def _rounding_matters(bound: int, format: FloatFormat, high: int) -> bool:
    """Whether an integer up to `high` may compare differently once it is rounded."""
    if high.bit_length() <= format.precision:
        return False
    if format.is_infinite(bound):
        return not format.is_finite(format.round(False, high))
    bits = floats.truncated(bound, format).bit_length()
    return format.precision < bits <= high.bit_length() + 1


@arith.CMPF.pattern
def compare_as_integer(op: CmpFOp, rewriter: Rewriter) -> PatternResult:
    cast = op.lhs.defined_by(arith.SITOFP) or op.lhs.defined_by(arith.UITOFP)
    bound = constant_of(op.rhs)
    if cast is None or not isinstance(bound, FloatAttr) or op.keyword in ("true", "false"):
        return None
    format, width = bound.type.format, bit_width(cast.source.type)
    is_signed = cast.definition is arith.SITOFP
    low = integers.signed_min(width) if is_signed else 0
    high = low + (1 << width) - 1
    if format.specials != IEEE or format.is_nan(bound.bits):
        return None
    if _rounding_matters(bound.bits, format, high):
        return None

    accepted = floats.COMPARISONS[op.keyword] & ~floats.UNORDERED
    if accepted not in _PREDICATES:
        return rewriter.constant(accepted != 0, I1)
    for limit, beyond in ((high, floats.LESS), (low, floats.GREATER)):
        if floats.order(format.round(limit < 0, abs(limit)), bound.bits, format) == beyond:
            return rewriter.constant(accepted & beyond != 0, I1)

    whole = floats.truncated(bound.bits, format)
    side = floats.order(format.round(whole < 0, abs(whole)), bound.bits, format)
    if side != floats.EQUAL:
        # Nothing equals the bound, and `whole` itself lies on one side of it.
        accepted = accepted & ~floats.EQUAL | (floats.EQUAL if accepted & side else 0)
    if accepted not in _PREDICATES:
        return rewriter.constant(accepted != 0, I1)
    predicate = _PREDICATES[accepted].format("s" if is_signed else "u")
    limit_value = rewriter.constant(whole, cast.source.type)
    return rewriter.value(arith.CMPI, cast.source, limit_value, predicate=predicate)
