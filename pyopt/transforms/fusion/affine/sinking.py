"""Moves the loops that carry a dependence inward, so that a slice can go deeper into a nest.

for %t = 0 to 5 {                           for %i = 0 to 10 {
  for %i = 0 to 10 { %a[%i] += 1 }    ->      for %t = 0 to 5 { %a[%i] += 1 }
}                                           }
"""

from __future__ import annotations

from contextlib import suppress

from pyopt.analysis.polyhedral import Dependences, isl_budget
from pyopt.dialects import affine
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.band import Band
from pyopt.transforms.reordering.interchange import interchange


def sink_sequential_loops(nest: affine.ForOp, rewriter: Rewriter) -> Band | None:
    """For a band with constant bounds. If it changed, returns its loops in their old order."""
    band = Band.starting_at(nest)
    if len(band) == 1 or any(loop.operands for loop in band):
        return None
    with suppress(NotApplicable), isl_budget():
        found = Dependences([nest], rewriter.context).all

        def is_sequential(depth: int) -> bool:
            return any(dependence.where(f"d{depth} != 0") for dependence in found)

        interchange(band, sorted(range(len(band)), key=is_sequential), rewriter)
        return band
    return None


def _root_of(loops: Band) -> affine.ForOp:
    return next(op for op in loops if isinstance(op, affine.ForOp) and op.parent_op not in loops)


def restore(loops: Band, rewriter: Rewriter) -> None:
    """Undo `sink_sequential_loops`, which only fusion profits from."""
    band = Band.starting_at(_root_of(loops), len(loops))
    with suppress(NotApplicable):
        interchange(band, [band.index(loop) for loop in loops], rewriter)
