"""Shifts the inner loops of a band by multiples of the outer ones. Iterations keep their order.

for %t = 0 to %m {                    for %t = 0 to %m {
  for %i = 1 to %n {          ->        for %k = %t + 1 to %t + %n {
    a[%i] = a[%i + 1]                     a[%k - %t] = a[%k - %t + 1]

The distance (1, -1) becomes (1, 0), so the band may then be tiled or interchanged.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import lcm
from typing import Final

from pyopt.analysis.bounds import Linear
from pyopt.analysis.polyhedral import Dependence, Dependences, isl_budget
from pyopt.analysis.polyhedral.dependences import Cause
from pyopt.analysis.polyhedral.legality import require_kept, require_no_carried_values
from pyopt.rewrite.context import Context, NotApplicable, NothingToDo
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.band import Band
from pyopt.transforms.reordering.iteration_space import IterationSpace

_GREATEST_FACTOR: Final = 8
_NO_FACTOR: Final = f", and no factor up to {_GREATEST_FACTOR} turns that forward"

# `factors[k][m]` times loop m, as it is after its own skewing, is added to the deeper loop k.
Factors = Sequence[Sequence[int]]


def skew(band: Band, factors: Factors, rewriter: Rewriter) -> None:
    require_no_carried_values(band)
    if not any(map(any, factors)):
        raise NothingToDo("no dependence leads backward along its loops")
    space = IterationSpace(band, rewriter.context)
    for variable, row in zip(space.variables, factors):
        for outer, factor in zip(space.variables, row):
            space.shift(variable, Linear.of(outer) * factor)
    space.rebuild(space.variables, rewriter)


def factors_for_tiling(band: Band, context: Context) -> Factors:
    """Small factors after which no distance along the band is negative."""
    require_no_carried_values(band)
    steps = [loop.loop_range.constant_step or 1 for loop in band]
    distances: list[str] = []  # after skewing, as isl text and in a unit that all steps divide
    factors: list[list[int]] = []
    with isl_budget():
        found = [d for d in Dependences(band[:1], context).all if d.cause is not Cause.OVERLAP]
        for depth, step in enumerate(steps):
            distance, row = f"{lcm(*steps) // step} * d{depth}", [0] * depth
            backward = [d for d in found if d.where(f"{distance} < 0")]
            # A factor for one loop changes nothing for what the loops inside that one carry.
            for outer in reversed(range(depth)):
                carried = [part for d in backward if (part := _within(d, distances, outer))]
                row[outer] = _least_factor(carried, distance, distances[outer])
                distance += f" + {row[outer]} * ({distances[outer]})"
            distances.append(distance)
            factors.append(row)
    still_backward = " or ".join(f"{distance} < 0" for distance in distances)
    require_kept(band[:1], context, lambda d: d.where(still_backward), lambda _: _NO_FACTOR)
    return factors


def suggest_skewing(band: Band, context: Context) -> Callable[[Dependence], str]:
    """The end of a refusal to reorder `band`: a hint, if skewing would succeed."""

    def remedy(_: Dependence) -> str:
        if not context.wants_remarks:
            return ""
        try:
            IterationSpace(band, context)
            factors = factors_for_tiling(band, context)
        except NotApplicable:
            return ""
        return "; --skew-loops would allow it" if any(map(any, factors)) else ""

    return remedy


def _within(found: Dependence, distances: Sequence[str], depth: int) -> Dependence | None:
    return found.where(" and ".join(f"{d} = 0" for d in distances[:depth]) or "0 = 0")


def _least_factor(found: Sequence[Dependence], distance: str, outer: str) -> int:
    factor = 0
    for each in found:
        while factor < _GREATEST_FACTOR and each.where(f"{distance} + {factor} * ({outer}) < 0"):
            factor += 1
    return factor
