"""Whether a loop is sure to run, or sure to be empty."""

from __future__ import annotations

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine, scf
from pyopt.dialects.scf.ranges import constant_span, constant_trip_count
from pyopt.rewrite.context import NON_EMPTY

SequentialLoop = scf.ForOp | affine.ForOp


def compares_as_signed(loop: scf.ForOp, bounds: Bounds) -> bool:
    """Value bounds read values as signed, which suits an unsigned loop only below the sign bit."""
    limits = (loop.lower_bound, loop.upper_bound, loop.step)
    return not loop.unsigned_cmp or all(bounds.proves(bounds.of(value) >= 0) for value in limits)


def surely_runs(loop: SequentialLoop, bounds: Bounds) -> bool:
    """At least once, by proof or by the user's promise."""
    if NON_EMPTY in bounds.assumptions:
        return True
    if isinstance(loop, affine.ForOp):
        lowers, uppers = (bounds.of_map(bound.map, bound.operands) for bound in loop.maps)
        return all(bounds.proves(lower < upper) for lower in lowers for upper in uppers)
    if (constant_span(loop.range) or 0) > 0:
        return True
    lower, upper = bounds.of(loop.lower_bound), bounds.of(loop.upper_bound)
    return compares_as_signed(loop, bounds) and bounds.proves(lower < upper)


def is_surely_empty(loop: scf.ForOp, bounds: Bounds) -> bool:
    if constant_trip_count(loop.range) == 0:
        return True
    lower, upper = bounds.of(loop.lower_bound), bounds.of(loop.upper_bound)
    return compares_as_signed(loop, bounds) and bounds.proves(upper <= lower)
