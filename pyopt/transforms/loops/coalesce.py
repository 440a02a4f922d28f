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
    """Coalesce each run of loops in the nest that can be, and return the outermost loop left."""
    for band in _coalescible_bands(Band.starting_at(root), rewriter):
        merged = _merge(_without_single_iterations(band, rewriter), rewriter)
    return merged if band.root is root else root


def _coalescible_bands(nest: Band, rewriter: Rewriter) -> list[Band]:
    """The longest runs of several loops, innermost first. Refuses if there is none."""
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
        raise NotApplicable("the carried values do not pass straight through the nest")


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
    carried, readers = outer.iter_args, set(outer.induction_var.users)
    numbers, values = range_builder(outer, rewriter).coalesce_with(inner_loops)
    rewriter.replace_uses(outer.induction_var, values[0], readers.__contains__)
    for depth in range(len(inner_loops)):
        _hold_outer_values(band, depth, numbers[depth + 1 :], rewriter)
    for inner, value in zip(inner_loops, values[1:]):
        yielded = rewriter.before(inner).inline_body(inner.regions[0], [value, *carried])
        rewriter.replace(inner, yielded)
    return outer


def _hold_outer_values(
    band: Band, depth: int, inner_numbers: list[Value], rewriter: Rewriter
) -> None:
    """The body may read an outer loop's carried value, which changes only when that loop steps.

    Carry a copy of it, refreshed whenever all the loops inside start again.
    """
    outer, next_loop = band[0], band[depth + 1]
    for position, arg in enumerate(band[depth].iter_args[: len(next_loop.inits)]):
        readers = set(arg.users) - {next_loop}
        if not readers:
            continue
        zero = rewriter.constant(0, inner_numbers[0].type)
        progress = reduce(lambda a, b: rewriter.value(arith.ORI, a, b), inner_numbers)
        restarts = rewriter.value(arith.CMPI, progress, zero, predicate="eq")
        current = outer.iter_args[position]
        copy = add_iter_arg(outer, rewriter, outer.inits[position], current)
        held = rewriter.value(arith.SELECT, restarts, current, copy)
        rewriter.set_operands(outer.body.terminator, [*outer.yielded[:-1], held])
        rewriter.replace_uses(arg, held, readers.__contains__)
