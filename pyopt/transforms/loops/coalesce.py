"""Coalesces a perfect nest into one loop.

for %i = 0 to %m {              for %k = 0 to %m * %n {
  for %j = 0 to %n {     ->       use(%k / %n, %k % %n)
    use(%i, %j)                 }
  }
}
"""

from __future__ import annotations

from functools import reduce

from pyopt.dialects import arith
from pyopt.dialects.common.loops import SequentialLoop
from pyopt.dialects.scf.build import add_iter_arg
from pyopt.ir.core import Value
from pyopt.rewrite.context import NotApplicable, NothingToDo
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.band import Band
from pyopt.transforms.loops.ranges import range_builder


def coalesce(root: SequentialLoop, rewriter: Rewriter) -> SequentialLoop:
    """Merge every band of the nest that can be coalesced. Returns the outermost remaining loop."""
    for band in _coalescible_bands(Band.starting_at(root), rewriter):
        merged = _merge(_without_single_iterations(band, rewriter), rewriter)
    return merged if band.root is root else root


def _coalescible_bands(nest: Band, rewriter: Rewriter) -> list[Band]:
    """The maximal bands of two or more loops, innermost first. Refuses if there is none."""
    refusal: NotApplicable = NothingToDo("its body is not just another loop")
    bands, outside = [], list(nest)
    while len(outside) > 1:
        loops = [outside.pop()]
        try:
            while outside:
                _require_passed_through(outside[-1], loops[0])
                range_builder(outside[-1], rewriter).require_coalescible(loops)
                loops.insert(0, outside.pop())
        except NotApplicable as reason:
            refusal = reason
        if len(loops) > 1:
            bands.append(Band(loops))
    if not bands:
        raise refusal
    return bands


def _require_passed_through(outer: SequentialLoop, inner: SequentialLoop) -> None:
    if inner.inits != outer.iter_args or outer.yielded != inner.results:
        raise NotApplicable("the iter_args do not pass straight through the nest")


def _without_single_iterations(band: Band, rewriter: Rewriter) -> Band:
    builders = [range_builder(loop, rewriter) for loop in band]
    kept = [ranges.loop for ranges in builders if ranges.trip_count() != 1] or [band.root]
    for ranges in builders:
        if ranges.loop not in kept:
            ranges.inline_first_iteration()
    return Band(kept)


def _merge(band: Band, rewriter: Rewriter) -> SequentialLoop:
    outer, *inner_loops = band
    if not inner_loops:
        return outer
    carried, old_users = outer.iter_args, set(outer.induction_var.users)
    iteration_numbers, induction_values = range_builder(outer, rewriter).coalesce_with(inner_loops)
    rewriter.replace_uses(outer.induction_var, induction_values[0], old_users.__contains__)
    for depth in range(len(inner_loops)):
        _preserve_outer_iter_args(band, depth, iteration_numbers[depth + 1 :], rewriter)
    for inner, value in zip(inner_loops, induction_values[1:]):
        yielded = rewriter.before(inner).inline_body(inner.regions[0], [value, *carried])
        rewriter.replace(inner, yielded)
    return outer


def _preserve_outer_iter_args(
    band: Band, depth: int, inner_numbers: list[Value], rewriter: Rewriter
) -> None:
    """The body may read an outer loop's iter_arg, which changes only when that loop advances.

    Carry a copy of it, and update the copy whenever all inner loops are at iteration 0.
    """
    outer, next_loop = band[0], band[depth + 1]
    for position, arg in enumerate(band[depth].iter_args[: len(next_loop.inits)]):
        old_users = set(arg.users) - {next_loop}
        if not old_users:
            continue
        zero = rewriter.constant(0, inner_numbers[0].type)
        any_nonzero = reduce(lambda a, b: rewriter.value(arith.ORI, a, b), inner_numbers)
        restarts = rewriter.value(arith.CMPI, any_nonzero, zero, predicate="eq")
        current = outer.iter_args[position]
        copy = add_iter_arg(outer, rewriter, outer.inits[position], current)
        held = rewriter.value(arith.SELECT, restarts, current, copy)
        rewriter.set_operands(outer.body.terminator, [*outer.yielded[:-1], held])
        rewriter.replace_uses(arg, held, old_users.__contains__)
