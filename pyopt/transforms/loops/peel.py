"""Peels the last, partial iteration or the first iteration off an `scf.for`.

scf.for %i = %lb to %ub step %s {           scf.for %i = %lb to %split step %s {
  %n = affine.min (%s, %ub - %i)      ->      use(%s)
  use(%n)                                   }
}                                           scf.for %i = %split to %ub step %s {
                                              use(%ub - %i)
                                            }
"""

from __future__ import annotations

from typing import Any

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.iterations import compares_as_signed, is_surely_empty, surely_runs
from pyopt.dialects import arith
from pyopt.dialects.scf import ForOp
from pyopt.dialects.scf.build import split_at
from pyopt.dialects.scf.ranges import constant_span, constant_trip_count
from pyopt.ir.core import Value
from pyopt.ir.definition import OpDef
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.cleanup.simplify_min_max import extremes_in, simplify_extreme
from pyopt.transforms.loops.zero_trip import keep_non_empty


def peel_back(loop: ForOp, rewriter: Rewriter) -> ForOp:
    """Leave `loop` its full steps, and return a new loop that runs the partial one."""
    _require_partial_iteration(loop, Bounds(rewriter.context.assumptions))
    upper = loop.upper_bound
    split = _split_bound(loop, rewriter.before(loop))
    partial = split_at(loop, split, split, rewriter)
    if not loop.unsigned_cmp:
        _simplify_body(loop, upper, rewriter, is_full=True)
        _simplify_body(partial, upper, rewriter, is_full=False)
    keep_non_empty([loop, partial], rewriter)
    return partial


def peel_front(loop: ForOp, rewriter: Rewriter) -> tuple[ForOp, ForOp]:
    """Leave `loop` its first iteration, and return it with a new loop that runs the rest."""
    bounds = Bounds(rewriter.context.assumptions)
    _require_iterations(loop, bounds)
    if _runs_at_most_once(loop, bounds):
        raise NotApplicable("it has at most one iteration")

    # If the loop runs, lb + step fits, or the loop would be undefined. If not, it may wrap.
    lower, upper = loop.lower_bound, loop.upper_bound
    runs = surely_runs(loop, bounds)
    cannot_wrap = _second_counter_fits(loop, bounds)
    second = rewriter.before(loop).folded(arith.ADDI, lower, loop.step)
    if runs:
        first_upper = second
    elif cannot_wrap:
        first_upper = rewriter.folded(_minimum(loop), second, upper)
    else:
        has_first = rewriter.folded(arith.CMPI, lower, upper, predicate=loop.range.less_than)
        first_upper = second = rewriter.folded(arith.SELECT, has_first, second, lower)
    rest = split_at(loop, first_upper, second, rewriter)
    keep_non_empty([rest], rewriter)
    return loop, rest


def _split_bound(loop: ForOp, rewriter: Rewriter) -> Value:
    """ub - (ub - min(lb, ub)) % step, where the difference is right if it is read as unsigned."""
    upper = loop.upper_bound
    start = rewriter.folded(_minimum(loop), loop.lower_bound, upper)
    span = rewriter.folded(arith.SUBI, upper, start)
    return rewriter.folded(arith.SUBI, upper, rewriter.folded(arith.REMUI, span, loop.step))


def _simplify_body(loop: ForOp, upper: Value, rewriter: Rewriter, is_full: bool) -> None:
    """Use what remains up to the old bound: at least a step in the main loop, else less."""
    extremes = extremes_in(loop)
    if not extremes:
        return
    # The counter's own facts would only restate this, by way of the costly split bound.
    bounds = Bounds(rewriter.context.assumptions, lambda q: q is loop.induction_var)
    remaining, step = bounds.of(upper) - bounds.of(loop.induction_var), bounds.of(loop.step)
    given = [remaining >= step, step > 0] if is_full else [remaining < step, remaining > 0]
    for op in extremes:
        simplify_extreme(op, bounds, rewriter, given)


def _require_iterations(loop: ForOp, bounds: Bounds) -> None:
    step = loop.range.number(loop.step)
    if step is not None and step <= 0:
        raise NotApplicable(f"the step is {step}, which is not positive")
    if is_surely_empty(loop, bounds):
        raise NotApplicable("it is empty")


def _require_partial_iteration(loop: ForOp, bounds: Bounds) -> None:
    if loop.range.number(loop.step) == 1:
        raise NotApplicable("the step is 1, so no iteration is partial")
    if _is_already_split(loop):
        raise NotApplicable("it is already peeled")
    _require_iterations(loop, bounds)
    if _step_divides_range(loop, bounds):
        raise NotApplicable("the step divides the range, so no iteration is partial")
    if constant_trip_count(loop.range) == 1:
        raise NotApplicable("it has only its partial iteration, as if already peeled")


def _is_already_split(loop: ForOp) -> bool:
    """Whether one bound is what `_split_bound` makes from the other, folded or not."""
    lower = loop.lower_bound
    if (parts := _split_parts(lower, loop.step)) and parts[0] is loop.upper_bound:
        return True
    if not (parts := _split_parts(loop.upper_bound, loop.step)):
        return False
    upper, span = parts
    difference = span.defined_by(arith.SUBI)
    if difference is None:
        known_span = constant_span(loop.range._replace(upper=upper))
        is_folded = known_span is not None and known_span == loop.range.number(span)
        return is_folded or (span is upper and loop.range.number(lower) == 0)
    clamp = difference.rhs.defined_by(_minimum(loop))
    return difference.lhs is upper and clamp is not None and {*clamp.operands} == {lower, upper}


def _minimum(loop: ForOp) -> OpDef[Any]:
    return arith.MINUI if loop.unsigned_cmp else arith.MINSI


def _split_parts(bound: Value, step: Value) -> tuple[Value, Value] | None:
    """`ub - span % step` as (ub, span)."""
    difference = bound.defined_by(arith.SUBI)
    remainder = difference.rhs.defined_by(arith.REMUI) if difference else None
    if difference is None or remainder is None or remainder.rhs is not step:
        return None
    return difference.lhs, remainder.lhs


def _step_divides_range(loop: ForOp, bounds: Bounds) -> bool:
    span, step = constant_span(loop.range), loop.range.number(loop.step)
    if span is not None and step is not None:
        return span % step == 0
    exact_span = bounds.of(loop.upper_bound) - bounds.of(loop.lower_bound)
    return compares_as_signed(loop, bounds) and exact_span.is_multiple_of(bounds.of(loop.step))


def _runs_at_most_once(loop: ForOp, bounds: Bounds) -> bool:
    if constant_trip_count(loop.range) == 1:
        return True
    span = bounds.of(loop.upper_bound) - bounds.of(loop.lower_bound)
    return compares_as_signed(loop, bounds) and bounds.proves(span <= bounds.of(loop.step))


def _second_counter_fits(loop: ForOp, bounds: Bounds) -> bool:
    lower, step = bounds.of(loop.lower_bound), bounds.of(loop.step)
    if loop.unsigned_cmp:  # two numbers below the sign bit
        return bounds.proves(lower >= 0) and bounds.proves(step >= 0)
    return bounds.fits(lower + step, loop.step.type)  # no-overflow does not cover a new sum
