"""The distance between affine bounds, as a map."""

from __future__ import annotations

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine
from pyopt.dialects.affine.compose import composed, joined
from pyopt.dialects.affine.ranges import constant_bound
from pyopt.dialects.common.trip_count import trip_count
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir.affine_expr import constant_value
from pyopt.ir.types import INDEX
from pyopt.rewrite.context import NotApplicable


def require_plain_start(lower: ValueMap, step: int) -> None:
    if step <= 0:
        raise NotApplicable("its step is not positive")
    if len(lower.map.results) != 1:
        raise NotApplicable("its lower bound is a max of several results")


def spans(lower: ValueMap, upper: ValueMap) -> ValueMap:
    """Each upper bound minus the one lower bound."""
    both = joined(upper, lower)
    *uppers, start = both.map.results
    return composed(both.with_results([end - start for end in uppers]))


def spans_fit(lower: ValueMap, upper: ValueMap, bounds: Bounds) -> bool:
    """Whether `spans` is known not to overflow."""
    start = bounds.of_map(*lower)[0]
    if start.value == 0:
        return True
    return all(bounds.unwrapped(end - start, INDEX) is not None for end in bounds.of_map(*upper))


def is_normalized(lower: ValueMap, step: int) -> bool:
    return step == 1 and constant_bound(lower.map) == 0


def known_trip_count(loop: affine.ForOp) -> int | None:
    """The exact count, if the bounds are a constant apart."""
    lower, upper, step = composed(loop.lower_bound), loop.upper_bound, loop.step.value
    if step <= 0 or len(lower.map.results) != 1:
        return None
    start = constant_bound(lower.map)
    ends = spans(lower, upper) if start is None else composed(upper)
    numbers = [n for result in ends.map.results if (n := constant_value(result)) is not None]
    count = trip_count(start or 0, min(numbers), step) if numbers else None
    return count if count == 0 or len(numbers) == len(ends.map.results) else None
