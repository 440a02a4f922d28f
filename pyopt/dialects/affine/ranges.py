"""What the bounds of an `affine.for` say about its induction variable and its trip count."""

from __future__ import annotations

from functools import cache
from math import gcd
from typing import NamedTuple

from pyopt.dialects.affine.control import ForOp
from pyopt.dialects.affine.scope import affine_loop_of
from pyopt.dialects.common.trip_count import trip_count
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir.affine_expr import (
    ADD,
    CEILDIV,
    FLOORDIV,
    MOD,
    MUL,
    AffineBinary,
    AffineConstant,
    AffineDim,
    AffineExpr,
    calculate,
    combine,
    constant,
    constant_value,
    fits_index,
)
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.affine_simplify import coefficients
from pyopt.ir.core import Value


def constant_bound(map: AffineMap) -> int | None:
    return constant_value(map.results[0]) if len(map.results) == 1 else None


def constant_trip_count(loop: ForOp) -> int | None:
    """For a loop whose bounds are plain numbers."""
    lower, upper = constant_bound(loop.lower_bound_map), constant_bound(loop.upper_bound_map)
    if lower is None or upper is None or loop.step.value <= 0:
        return None
    return trip_count(lower, upper, loop.step.value)


class Span(NamedTuple):
    """A value is a multiple of `divisor` from `least` to `greatest`; None is no limit."""

    least: int | None = None
    greatest: int | None = None
    divisor: int = 1


def span_of(value: Value) -> Span:
    loop = affine_loop_of(value)
    if not isinstance(loop, ForOp) or loop.step.value <= 0:
        return Span()
    step, count = loop.step.value, constant_trip_count(loop)
    divisor = gcd(step, *[result.known_divisor() for result in loop.lower_bound_map.results])
    lower, upper = constant_bound(loop.lower_bound_map), constant_bound(loop.upper_bound_map)
    if lower is None or count is None:
        return Span(lower, None if upper is None else upper - 1, divisor)
    return Span(lower, lower + (count - 1) * step, divisor) if count else Span()


def without_needless_divisions(applied: ValueMap) -> ValueMap:
    """for %i = 0 to 32:  %i floordiv 32 -> 0, and %i mod 32 -> %i"""
    if not _divides(applied.map):
        return applied
    return ValueMap(_reduced(applied.map, tuple(map(span_of, applied.operands))), applied.operands)


def without_dominated_results(applied: ValueMap, is_max: bool) -> ValueMap:
    """for %i = 0 to 32:  min(%i + 1, 64) -> min(%i + 1)"""
    spans = _Spans(applied.map, tuple(map(span_of, applied.operands)))
    kept = [spans.constant_if_fixed(result) for result in applied.map.results]
    # From the last, so that the first of two equal results stays.
    for index in reversed(range(len(kept))):
        others = kept[:index] + kept[index + 1 :]
        pairs = [(kept[index], other) if is_max else (other, kept[index]) for other in others]
        if any(spans.is_at_most(*pair) for pair in pairs):
            kept = others
    return applied.with_results(kept)


def _is_division(expr: AffineExpr) -> bool:
    return isinstance(expr, AffineBinary) and expr.kind not in (ADD, MUL)


@cache
def _divides(map: AffineMap) -> bool:
    return any(_is_division(expr) for result in map.results for expr in result.walk())


@cache
def _reduced(map: AffineMap, spans: tuple[Span, ...]) -> AffineMap:
    return map.with_results([_Spans(map, spans).reduce(result) for result in map.results])


class _Spans:
    """Reasons about the expressions of a map from the spans of its operands."""

    def __init__(self, map: AffineMap, spans: tuple[Span, ...]) -> None:
        self.map = map
        self.spans = spans

    def limit(self, expr: AffineExpr, is_upper: bool) -> int | None:
        """The greatest or the least value of `expr`, if it is known."""
        if isinstance(expr, AffineBinary) and _is_division(expr):
            return self._limit_of_division(expr, is_upper)
        factors = coefficients(expr, self.map.num_dims, self.map.num_symbols)
        if factors is None:
            return None
        total = factors[-1]
        for factor, span in zip(factors, self.spans):
            end = span.greatest if (factor > 0) == is_upper else span.least
            if factor and end is None:
                return None
            total += factor * (end or 0)
        return total if fits_index(total) else None

    def _limit_of_division(self, expr: AffineBinary, is_upper: bool) -> int | None:
        divisor, end = constant_value(expr.rhs) or 0, self.limit(expr.lhs, is_upper)
        if divisor <= 0:
            return None
        if expr.kind == MOD and self._quotient(FLOORDIV, expr.lhs, divisor) is None:
            return divisor - 1 if is_upper else 0
        return None if end is None else calculate(expr.kind, end, divisor)

    def constant_if_fixed(self, expr: AffineExpr) -> AffineExpr:
        least, greatest = self.limit(expr, is_upper=False), self.limit(expr, is_upper=True)
        return constant(least) if least is not None and least == greatest else expr

    def is_at_most(self, lhs: AffineExpr, rhs: AffineExpr) -> bool:
        greatest, least = self.limit(lhs, is_upper=True), self.limit(rhs, is_upper=False)
        return greatest is not None and least is not None and greatest <= least

    def _quotient(self, kind: str, expr: AffineExpr, divisor: int) -> int | None:
        """The quotient, if it is the same for every value of `expr`."""
        least, greatest = self.limit(expr, is_upper=False), self.limit(expr, is_upper=True)
        if least is None or greatest is None:
            return None
        quotient = calculate(kind, least, divisor)
        return quotient if quotient == calculate(kind, greatest, divisor) else None

    def _divisor(self, expr: AffineExpr) -> int:
        if isinstance(expr, AffineDim):
            return self.spans[expr.position].divisor
        return expr.known_divisor()

    def reduce(self, expr: AffineExpr) -> AffineExpr:
        if isinstance(expr, AffineBinary):
            expr = combine(expr.kind, self.reduce(expr.lhs), self.reduce(expr.rhs))
        if not isinstance(expr, AffineBinary) or not _is_division(expr):
            return expr
        divisor = constant_value(expr.rhs) or 0
        if divisor <= 0:
            return expr
        return self._reduce_division(expr.kind, expr.lhs, divisor) or expr

    def _reduce_division(self, kind: str, dividend: AffineExpr, divisor: int) -> AffineExpr | None:
        quotient = self._quotient(CEILDIV if kind == CEILDIV else FLOORDIV, dividend, divisor)
        if kind != MOD and quotient is not None:
            return constant(quotient)
        if kind == MOD and quotient == 0:
            return dividend
        if kind == MOD and self._divisor(dividend) % divisor == 0:
            return constant(0)
        if not (isinstance(dividend, AffineBinary) and dividend.kind == ADD):
            return None
        # A multiple of `unit` plus less than `unit`, as in a tiled loop.
        for tile, rest in (dividend.lhs, dividend.rhs), (dividend.rhs, dividend.lhs):
            unit = self._divisor(tile)
            is_plain = isinstance(rest, (AffineDim, AffineConstant))
            if is_plain and unit and self._quotient(FLOORDIV, rest, unit) == 0:
                if kind == FLOORDIV and divisor % unit == 0:
                    return tile // divisor
                return rest % divisor if kind == MOD and unit % divisor == 0 else None
        return None
