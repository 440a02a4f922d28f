"""Which iterations a pipelined loop has, as ops at the builder's insertion point."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.dialects.scf import Range
from pyopt.dialects.scf.ranges import build_trip_count, constant_trip_count
from pyopt.ir.core import Value
from pyopt.ir.types import INDEX
from pyopt.rewrite.context import NO_OVERFLOW
from pyopt.rewrite.rewriter import Rewriter


def counts_for(range: Range, rewriter: Rewriter) -> Counts:
    is_plain = range.type is INDEX and not range.is_unsigned
    if is_plain and rewriter.context.assumes(NO_OVERFLOW):
        return PlainCounts(range, rewriter)
    return Counts(range, rewriter)


class Counts:
    """From the exact trip count, so that no test depends on a sum that may wrap."""

    def __init__(self, range: Range, b: Rewriter) -> None:
        self.range = range
        self.b = b
        self.lower, self.upper, self.step = map(b.index, range[:3])
        self.known = constant_trip_count(range)
        self.count = build_trip_count(range, b)

    def number(self, number: int) -> Value:
        return self.b.constant(number, self.range.type)

    def advanced(self, start: Value, steps: Value | int) -> Value:
        steps = self.number(steps) if isinstance(steps, int) else steps
        return self.b.folded(arith.ADDI, start, self.b.folded(arith.MULI, self.step, steps))

    def has_iteration(self, number: int) -> Value:
        return self.b.folded(arith.CMPI, self.count, self.number(number), predicate="ugt")

    def end_without(self, last: int) -> Value:
        """An upper bound that leaves out the `last` iterations."""
        return self.advanced(self.lower, self._count_without(last))

    def drained(self, last: int) -> list[tuple[Value, Value]]:
        """The induction variables of those iterations, each with whether there is one."""
        first = self.end_without(last)
        return [(self.advanced(first, k), self.has_iteration(k)) for k in range(last)]

    def _count_without(self, last: int) -> Value:
        fewer = self.b.folded(arith.MINUI, self.count, self.number(last))
        return self.b.folded(arith.SUBI, self.count, fewer)


class PlainCounts(Counts):
    """MLIR's formulas, for when no sum wraps."""

    def has_iteration(self, number: int) -> Value:
        value = self.advanced(self.lower, number)
        return self.b.folded(arith.CMPI, value, self.upper, predicate="slt")

    def end_without(self, last: int) -> Value:
        distance = self.b.folded(arith.MULI, self.step, self.number(last))
        return self.b.folded(arith.SUBI, self.upper, distance)

    def drained(self, last: int) -> list[tuple[Value, Value]]:
        folded, zero, one = self.b.folded, self.number(0), self.number(1)
        is_downward = folded(arith.CMPI, self.step, zero, predicate="slt")
        rounding = folded(arith.SELECT, is_downward, one, self.number(-1))
        span = folded(arith.ADDI, folded(arith.SUBI, self.upper, self.lower), self.step)
        count = folded(arith.DIVSI, folded(arith.ADDI, span, rounding), self.step)
        iteration = folded(arith.MAXSI, folded(arith.SUBI, count, self.number(last)), zero)
        found = []
        for k in range(last):
            value = self.advanced(self.lower, iteration)
            iteration = folded(arith.ADDI, iteration, one)
            found.append((value, folded(arith.CMPI, count, self.number(k + 1), predicate="sge")))
        return found
