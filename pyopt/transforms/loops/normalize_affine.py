"""Makes an affine loop count from 0 in steps of 1.

affine.for %i = 2 to 32 step 3 {            affine.for %n = 0 to 10 {
  body(%i)                           ->       body(%n * 3 + 2)
}                                           }
"""

from __future__ import annotations

from functools import reduce

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine
from pyopt.dialects.affine import ValueMap
from pyopt.dialects.affine.compose import canonicalized, composed, emit, emit_folded, joined
from pyopt.dialects.affine.scope import Roles
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.rewrite.context import NO_OVERFLOW, NotApplicable, NothingToDo, allowed_by
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.ranges.affine_spans import (
    is_normalized,
    require_plain_start,
    spans,
    spans_fit,
)


def normalize_for(loop: affine.ForOp, rewriter: Rewriter) -> None:
    (lower, upper), step = loop.maps, loop.step.value
    if is_normalized(lower, step):
        raise NothingToDo("it counts from 0 in steps of 1 already")
    clamps = _needs_clamping(lower, upper, step, rewriter)
    count = _trip_counts(lower, upper, step, clamps, rewriter.before(loop))
    loop.set_maps([ValueMap.of(0), count])
    rewriter.update(loop, step=1)
    _rescale(loop.induction_var, lower, step, rewriter.at_start(loop.body))


def normalize_parallel(loop: affine.ParallelOp, rewriter: Rewriter) -> None:
    lowers, steps = loop.lower_bounds, loop.step_values
    if all(map(is_normalized, lowers, steps)):
        raise NothingToDo("it counts from 0 in steps of 1 already")
    ranges = [
        (lower, upper, step, _needs_clamping(lower, upper, step, rewriter))
        for lower, upper, step in zip(lowers, loop.upper_bounds, steps)
    ]
    counts = [_trip_counts(*range, rewriter.before(loop)) for range in ranges]
    loop.set_maps(
        [ValueMap.of(0).with_results([0] * len(steps)), canonicalized(reduce(joined, counts))]
    )
    rewriter.update(loop, steps=[1] * len(steps))
    rewriter.at_start(loop.body)
    for iv, lower, step in zip(loop.induction_vars, lowers, steps):
        _rescale(iv, lower, step, rewriter)


def _needs_clamping(lower: ValueMap, upper: ValueMap, step: int, rewriter: Rewriter) -> bool:
    """Whether `upper` must be clamped to `lower`, as their difference may overflow if it is less.

    Refuses if the difference may also overflow on a loop that runs.
    """
    require_plain_start(lower, step)
    bounds = Bounds(rewriter.context.assumptions)
    if spans_fit(lower, upper, bounds):
        return False
    # A clamped bound is not an affine function, so its operands must be symbols.
    are_symbols = all(map(Roles().is_symbol, composed(joined(lower, upper)).operands))
    if are_symbols and bounds.proves(bounds.of_map(*lower)[0] >= 0):
        return True
    raise NotApplicable(f"the difference of its bounds may overflow{allowed_by(NO_OVERFLOW)}")


def _trip_counts(
    lower: ValueMap, upper: ValueMap, step: int, clamps: bool, rewriter: Rewriter
) -> ValueMap:
    """One count for each result of `upper`."""
    if clamps:
        ends = [composed(joined(upper.with_results([end]), lower)) for end in upper.map.results]
        upper = reduce(joined, [ValueMap.of(emit_folded(rewriter, e, affine.MAX)) for e in ends])
    differences = spans(lower, upper)
    return differences.with_results([span.ceildiv(step) for span in differences.map.results])


def _rescale(iv: Value, lower: ValueMap, step: int, rewriter: Rewriter) -> None:
    both = joined(lower, ValueMap(AffineMap.identity(1), [iv]))
    start, count = both.map.results
    old = emit(rewriter, composed(both.with_results([start + count * step])))
    rewriter.replace_uses(iv, old, lambda user: user is not old.op)
