"""How many iterations a range has: as a number where that is known, or else as run-time code."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import arith
from pyopt.dialects.common.trip_count import trip_count
from pyopt.dialects.scf.common import Range
from pyopt.ir.core import Value
from pyopt.rewrite.builder import Builder


def constant_span(range: Range) -> int | None:
    """`upper - lower`, exactly, if that is a constant."""
    if range.lower is range.upper:
        return 0
    lower, upper = range.number(range.lower), range.number(range.upper)
    if lower is not None and upper is not None:
        return upper - lower
    # A sum that may wrap could land on either side of the lower bound.
    sum = range.upper.defined_by(arith.ADDI) if isinstance(range.upper, Value) else None
    if sum is None or not sum.overflow.has("nuw" if range.is_unsigned else "nsw"):
        return None
    if sum.lhs is range.lower:
        return range.number(sum.rhs)
    return range.number(sum.lhs) if sum.rhs is range.lower else None


def constant_trip_count(range: Range) -> int | None:
    """The exact count. A step that is not positive is undefined, and counts as 0, as in MLIR."""
    span, step = constant_span(range), range.number(range.step)
    if (span is not None and span <= 0) or (step is not None and step <= 0):
        return 0
    return None if span is None or step is None else trip_count(0, span, step)


def build_span(range: Range, builder: Builder) -> Value:
    """`max(0, upper - lower)`, which always fits the type when it is read as unsigned."""
    lower, upper = builder.index(range.lower), builder.index(range.upper)
    end = builder.folded(arith.MAXUI if range.is_unsigned else arith.MAXSI, upper, lower)
    return builder.folded(arith.SUBI, end, lower)


def build_trip_count(range: Range, builder: Builder) -> Value:
    """The exact count, to be read as unsigned."""
    return builder.folded(arith.CEILDIVUI, build_span(range, builder), builder.index(range.step))


def build_induction_value(range: Range, iteration: Value, builder: Builder) -> Value:
    """`lower + iteration * step`. The product may wrap, and the sum then wraps back."""
    offset = builder.folded(arith.MULI, iteration, builder.index(range.step))
    return builder.folded(arith.ADDI, offset, builder.index(range.lower))


def build_ranges(ranges: Sequence[Range], builder: Builder) -> list[Range]:
    """The ranges with a constant op for each plain number."""
    lowers = [builder.index(range.lower) for range in ranges]
    uppers = [builder.index(range.upper) for range in ranges]
    steps = [builder.index(range.step) for range in ranges]
    return [Range(*bounds, r.is_unsigned) for r, bounds in zip(ranges, zip(lowers, uppers, steps))]
