"""Whether a loop is sure to run."""

from __future__ import annotations

from pyopt.analysis.bounds import Bounds, Linear
from pyopt.dialects.common.loops import LoopRange, SequentialLoop
from pyopt.dialects.scf import ForOp
from pyopt.dialects.scf.ranges import constant_span
from pyopt.rewrite.context import NON_EMPTY


def compares_as_signed(range: LoopRange, bounds: Bounds) -> bool:
    """Whether signed comparison, which `Bounds` uses, agrees with the loop's own."""
    if not range.is_unsigned:
        return True
    return all(bounds.proves(bounds.of(value) >= 0) for value in range.operands)


def spans_of(loop: SequentialLoop, bounds: Bounds) -> list[Linear]:
    """Each upper bound minus each lower bound, exactly; none if that is not known."""
    # `bounds` would misread the constant bounds of an unsigned loop that have their top bit set.
    if isinstance(loop, ForOp) and (span := constant_span(loop.range)) is not None:
        return [Linear.of(span)]
    return range_spans(loop.loop_range, bounds)


def range_spans(range: LoopRange, bounds: Bounds) -> list[Linear]:
    if not compares_as_signed(range, bounds):
        return []
    lowers, uppers = bounds.of_map(*range.lower), bounds.of_map(*range.upper)
    return [upper - lower for lower in lowers for upper in uppers]


def surely_runs(loop: SequentialLoop, bounds: Bounds) -> bool:
    """At least once, by proof or by the user's promise."""
    if NON_EMPTY in bounds.assumptions:
        return True
    spans = spans_of(loop, bounds)
    return bool(spans) and all(bounds.proves(span > 0) for span in spans)
