"""Unrolls an `affine.for`.

    affine.for %i = 0 to 5 {            affine.for %i = 0 to 4 step 2 {
      body(%i)                   ->       body(%i); body(%i + 1)
    }                                   }
                                        body(4)

Unless the bounds are known to be in order, an `affine.if` tests that, so that an empty loop stays
empty. If even that test could overflow, the point at which the second loop takes over is clamped
between the bounds instead.
"""

from __future__ import annotations

from math import gcd

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine
from pyopt.dialects.affine import ValueMap
from pyopt.dialects.affine.compose import composed, emit, joined
from pyopt.dialects.scf.build import clone_body
from pyopt.ir.affine_expr import constant, dim, fits_index
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.core import Block, Region
from pyopt.rewrite.context import NO_OVERFLOW, NON_EMPTY, NotApplicable, NothingToDo, allowed_by
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.affine_loops import (
    inline_first_iteration,
    known_trip_count,
    require_plain_start,
    spans,
    spans_fit,
)
from pyopt.transforms.loops.unroll import require_room
from pyopt.transforms.loops.zero_trip import keep_non_empty


def unroll_fully(loop: affine.ForOp, rewriter: Rewriter) -> None:
    count = known_trip_count(loop)
    if count is None:
        raise NotApplicable("its trip count is not a constant")
    if count == 0:
        raise NothingToDo("it never runs")
    unroll_by_factor(loop, rewriter, count)


def unroll_by_factor(loop: affine.ForOp, rewriter: Rewriter, factor: int) -> None:
    """A loop that is left with one iteration is replaced by its body."""
    count, step = known_trip_count(loop), loop.step.value
    if factor < 1:
        raise NotApplicable(f"the factor is {factor}, which is not positive")
    if factor == 1 and count != 1:
        raise NothingToDo("the factor is 1")
    if factor > 1 and loop.body.first is loop.body.last:
        raise NothingToDo("its body is empty")
    if count is not None and count < factor:
        raise NotApplicable(f"it runs {count} times, which is less than the factor {factor}")
    require_room(loop, factor)
    if not fits_index(step * factor):
        raise NotApplicable("the step times the factor overflows")
    is_even = divides_trip_count(loop, factor)
    if not is_even:
        _split_off_remainder(loop, rewriter, factor)

    _repeat_body(loop, rewriter, factor)
    if count is not None and count // factor == 1:
        inline_first_iteration(loop, rewriter)
    else:
        rewriter.update(loop, step=step * factor)
        if not is_even:
            keep_non_empty([loop], rewriter)


def divides_trip_count(loop: affine.ForOp, factor: int) -> bool:
    step, count = loop.step.value, known_trip_count(loop)
    require_plain_start(loop.lower_bound, step)
    if count is not None:
        return count % factor == 0
    counts = [span.ceildiv(step) for span in spans(*loop.maps).map.results]
    return gcd(*[count.known_divisor() for count in counts]) % factor == 0


def _split_off_remainder(loop: affine.ForOp, rewriter: Rewriter, factor: int) -> None:
    lower, upper = loop.maps
    if len(upper.map.results) != 1:
        raise NotApplicable("its upper bound is the least of several, and iterations may be left")
    main_end = rest_start = _split_point(loop, factor)
    if not _has_ordered_bounds(loop, rewriter, factor):
        if spans_fit(lower, upper, Bounds(rewriter.context.assumptions)):
            _skip_if_reversed(loop, rewriter)
        else:
            main_end, rest_start = joined(main_end, upper), joined(lower, rest_start)

    rest = rewriter.after(loop).clone(loop)
    for result, final in zip(loop.results, rest.results):
        rewriter.replace_uses(result, final)
    rest.set_maps([composed(rest_start), upper])
    rewriter.update(rest, inits=loop.results)
    loop.set_maps([lower, composed(main_end)])
    if known_trip_count(rest) == 1:
        inline_first_iteration(rest, rewriter)
    else:
        keep_non_empty([rest], rewriter)


def _skip_if_reversed(loop: affine.ForOp, rewriter: Rewriter) -> None:
    span = spans(*loop.maps)
    branch = rewriter.before(loop).create(
        affine.IF,
        span.operands,
        condition=IntegerSet.get(span.map, [False]),
        values=loop.result_types,
        then_region=Region(Block()),
        else_region=Region(Block()) if loop.results else Region(),
    )
    for inner, outer in zip(loop.results, branch.results):
        rewriter.replace_uses(inner, outer)
    rewriter.at_end(branch.then_region.entry).move(loop)
    rewriter.create(affine.YIELD, loop.results)
    if loop.results:
        rewriter.at_end(branch.else_region.entry).create(affine.YIELD, loop.inits)


def _split_point(loop: affine.ForOp, factor: int) -> ValueMap:
    """The counter after the last whole group of `factor` iterations."""
    step, count = loop.step.value, known_trip_count(loop)
    both = joined(loop.lower_bound, spans(*loop.maps))
    start, span = both.map.results
    groups = (span.ceildiv(step) if count is None else constant(count)) // factor
    return both.with_results([start + groups * (step * factor)])


def _has_ordered_bounds(loop: affine.ForOp, rewriter: Rewriter, factor: int) -> bool:
    """Whether the loop is known not to be reversed. Refuses if no split point is safe."""
    if known_trip_count(loop) is not None:
        return True
    bounds = Bounds(rewriter.context.assumptions)
    (start,), (end,) = bounds.of_map(*loop.lower_bound), bounds.of_map(*loop.upper_bound)
    fits = spans_fit(loop.lower_bound, loop.upper_bound, bounds)
    # A span that wraps keeps its remainder by a power of two, and the split depends on no more.
    if not (fits or (loop.step.value * factor).bit_count() == 1 or bounds.proves(start >= 0)):
        raise NotApplicable(f"the difference of its bounds may overflow{allowed_by(NO_OVERFLOW)}")
    return rewriter.context.assumes(NON_EMPTY) or bounds.proves(start <= end)


def _repeat_body(loop: affine.ForOp, rewriter: Rewriter, factor: int) -> None:
    original, counter = loop.region.clone(), loop.induction_var
    carried = loop.yielded
    rewriter.before(loop.body.terminator).loc = loop.loc
    for copy in range(1, factor):
        offset = ValueMap(AffineMap.get(1, 0, [dim(0) + copy * loop.step.value]), [counter])
        value = emit(rewriter, offset) if original.entry.args[0].users else counter
        carried = clone_body(rewriter, original.entry, [value, *carried])
    rewriter.set_operands(loop.body.terminator, carried)
    original.entry.clear()
