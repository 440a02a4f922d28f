"""Reads a range from the value-bounds facts that an op states about a value of its own."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence

from pyopt.analysis.bounds import FACTS, Bounds, Dim, Linear, signed_range
from pyopt.analysis.bounds.linear import Quotient, Unknown
from pyopt.analysis.bounds.roles import facts_by_role
from pyopt.analysis.ranges.arithmetic import Ends, clamped, extremes, remainders
from pyopt.analysis.ranges.int_range import IntRange
from pyopt.dialects.common.shapes import DimLike
from pyopt.ir.affine_expr import FLOORDIV, MOD, MUL
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import INDEX, Type, bit_width


def range_from_facts(op: Operation, value: Value, read: Callable[[Value], IntRange]) -> IntRange:
    """`read` gives the ranges of the other values that the facts name."""
    width, facts = bit_width(value.type), FACTS.of(op)
    if facts is None and not isinstance(op, DimLike):
        return IntRange.full(width)
    bounds = _IntervalBounds(lambda other: IntRange.full(width) if other is value else read(other))
    knowledge = (facts or facts_by_role)(op, value, bounds)
    if isinstance(knowledge, Linear):
        return clamped(bounds.ends(knowledge), width)
    low, high = signed_range(value.type)
    for fact in knowledge or ():
        factor = fact.terms.get(value, 0)
        rest = bounds.ends(fact - Linear.of(value) * factor)[1]  # factor * value + rest >= 0
        if factor > 0:
            low = max(low, -(rest // factor))
        elif factor < 0:
            high = min(high, rest // -factor)
    return IntRange.signed(low, high, width)


class _IntervalBounds(Bounds):
    """Takes every value as a leaf, and answers from the leaves' ranges in place of the solver."""

    def __init__(self, read: Callable[[Value], IntRange]) -> None:
        super().__init__(is_leaf=lambda quantity: isinstance(quantity, Value))
        self.read = read

    def least(self, form: Linear) -> int:
        return self.ends(form)[0]

    def proves(self, claim: Linear, given: Sequence[Linear] = ()) -> bool:
        return self.least(claim) >= 0

    def fits(self, exact: Linear, type: Type) -> bool:
        (low, high), (least, greatest) = self.ends(exact), signed_range(type)
        return least <= low and high <= greatest

    def ends(self, form: Linear) -> Ends:
        # A form holds `x mod c` as `x - c * (x floordiv c)`, whose two terms are not independent.
        for unknown, factor in reversed(form.terms.items()):
            if isinstance(unknown, Quotient) and factor % unknown.divisor == 0:
                (dividend, divisor), times = unknown, -factor // unknown.divisor
                rest = form - dividend % divisor * times
                if len(rest.terms) < len(form.terms) - 1:
                    ends = remainders(self.ends(dividend), (divisor, divisor))
                    return extremes(
                        operator.add, self.ends(rest), (ends[0] * times, ends[1] * times)
                    )
        low = high = form.constant
        for unknown, factor in form.terms.items():
            least, greatest = sorted(end * factor for end in self._ends_of(unknown))
            low, high = low + least, high + greatest
        return low, high

    def _ends_of(self, unknown: Unknown) -> Ends:
        if isinstance(unknown, Value):
            return self.read(unknown).ends(is_signed=True)
        if isinstance(unknown, Dim):
            return 0, signed_range(INDEX)[1]
        if isinstance(unknown, Quotient):
            low, high = self.ends(unknown.dividend)
            return low // unknown.divisor, high // unknown.divisor
        lhs, rhs = self.ends(unknown.lhs), self.ends(unknown.rhs)
        if unknown.kind == MUL:
            return extremes(operator.mul, lhs, rhs)
        if unknown.kind == MOD:  # which is undefined unless the divisor is positive
            return remainders(lhs, (max(rhs[0], 1), max(rhs[1], 1)))
        if rhs[0] <= 0 <= rhs[1]:
            return -max(map(abs, lhs)), max(map(abs, lhs))
        is_floor = unknown.kind == FLOORDIV
        return extremes(operator.floordiv if is_floor else lambda a, b: -(-a // b), lhs, rhs)
