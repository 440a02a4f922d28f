"""Peels the last, partial iteration or the first iteration off a loop.

for %i = %lb to %ub step %s {               for %i = %lb to %split step %s {
  %n = affine.min (%s, %ub - %i)      ->      use(%s)
  use(%n)                                   }
}                                           for %i = %split to %ub step %s {
                                              use(%ub - %i)
                                            }
"""

from __future__ import annotations

from typing import Any, TypeVar

from pyopt.analysis.bounds import Bounds, Linear
from pyopt.analysis.iterations import compares_as_signed, spans_of
from pyopt.dialects.common.loops import LoopRange, SequentialLoop
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.cleanup.simplify_min_max import min_max_users, simplify_min_max_user
from pyopt.transforms.loops.convergence import require_convergence
from pyopt.transforms.loops.ranges import RangeBuilder, range_builder
from pyopt.transforms.loops.zero_trip import keep_non_empty

Loop = TypeVar("Loop", bound=SequentialLoop)


def peel_back(loop: Loop, rewriter: Rewriter) -> Loop:
    """Restrict `loop` to its full steps, and return a new loop that runs the partial one."""
    ranges, original = range_builder(loop, rewriter), loop.loop_range
    _require_partial_iteration(ranges, original)
    require_convergence(loop, original.operands)
    partial = ranges.split_partial()
    if not original.is_unsigned:
        _simplify_body(loop, original, rewriter, is_full=True)
        _simplify_body(partial, original, rewriter, is_full=False)
    keep_non_empty([loop, partial], rewriter)
    return partial


def peel_front(loop: Loop, rewriter: Rewriter) -> tuple[Loop, Loop]:
    """Restrict `loop` to its first iteration. Returns it, and a new loop that runs the rest."""
    ranges = range_builder(loop, rewriter)
    bounds = ranges.bounds()
    spans, step = _require_iterations(loop, loop.loop_range, bounds)
    if any(bounds.proves(span <= step) for span in spans):
        raise NotApplicable("it has at most one iteration")
    rest = ranges.split_first()
    keep_non_empty([rest], rewriter)
    return loop, rest


def _require_partial_iteration(ranges: RangeBuilder[Any], range: LoopRange) -> None:
    if range.constant_step == 1:
        raise NotApplicable("the step is 1, so no iteration is partial")
    if ranges.is_split():
        raise NotApplicable("it is already peeled")
    spans, step = _require_iterations(ranges.loop, range, ranges.bounds())
    if spans and all(span.is_multiple_of(step) for span in spans):
        raise NotApplicable("the step divides the range, so no iteration is partial")
    if ranges.trip_count() == 1:
        raise NotApplicable("it has only its partial iteration, as if already peeled")


def _require_iterations(
    loop: SequentialLoop, range: LoopRange, bounds: Bounds
) -> tuple[list[Linear], Linear]:
    """Refuses an empty loop. Returns each known `upper - lower`, and the step."""
    step = range.constant_step
    if step is not None and step <= 0:
        raise NotApplicable(f"the step is {step}, which is not positive")
    spans = spans_of(loop, bounds)
    if any(bounds.proves(span <= 0) for span in spans):
        raise NotApplicable("it is empty")
    if step is None and not compares_as_signed(range, bounds):
        spans = []
    return spans, bounds.of(range.step if step is None else step)


def _simplify_body(
    loop: SequentialLoop, original: LoopRange, rewriter: Rewriter, is_full: bool
) -> None:
    """Simplify min and max ops, given `ub - iv >= step` in the main loop and `<` in the other."""
    users = min_max_users(loop)
    if not users:
        return
    # Treat the induction variable as opaque: its new bounds say no more and are costly to analyze.
    bounds = Bounds(rewriter.context.assumptions, lambda q: q is loop.induction_var)
    remaining = bounds.of_map(*original.upper)[0] - bounds.of(loop.induction_var)
    step = bounds.of(original.step)
    given = [remaining >= step, step > 0] if is_full else [remaining < step, remaining > 0]
    for op in users:
        simplify_min_max_user(op, bounds, rewriter, given)
