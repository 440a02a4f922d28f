"""Moves invariant code out of an `affine.for`, loads and stores included.

    affine.for %i = 0 to 8 {               %v = affine.load %a[0]
      %v = affine.load %a[0]        ->     affine.for %i = 0 to 8 {
      affine.store %v, %b[%i]                affine.store %v, %b[%i]
    }                                      }

An access moves only if the loop surely reaches it, and nothing else in the loop can change what it
reads or see what it writes.
"""

from __future__ import annotations

from collections import Counter
from functools import cached_property

from pyopt.analysis.aliasing import Aliasing, Place, PlaceIndex
from pyopt.analysis.bounds import Bounds
from pyopt.analysis.iterations import surely_runs
from pyopt.dialects import affine
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import effects_of, is_effect_free
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.licm import hoist_invariant_code, may_run_anywhere


def hoist_from_affine_loop(loop: affine.ForOp, rewriter: Rewriter, aliasing: Aliasing) -> int:
    """Return how many ops moved."""
    return hoist_invariant_code(loop, rewriter, _Mobility(loop, rewriter, aliasing).may_move)


class _Mobility:
    def __init__(self, loop: affine.ForOp, rewriter: Rewriter, aliasing: Aliasing) -> None:
        self.loop = loop
        self.context = rewriter.context
        self.aliasing = aliasing
        self.reads: set[Place] = set()
        self.writes: Counter[Place] = Counter()
        for op in loop.region.walk():
            if not isinstance(op, affine.MappedOp) or not op.regions:
                footprint = aliasing.footprint(op)
                self.reads |= footprint.reads
                self.writes.update(footprint.writes)
        self.places = PlaceIndex([*self.reads, *self.writes])
        # An op with unknown effects may end the program, so what follows it is not surely reached.
        self.reached: set[Operation] = set()
        for op in loop.body.ops:
            if effects_of(op) is None and not isinstance(op, affine.DmaWaitOp):
                break
            self.reached.add(op)
        self.verdicts: dict[tuple[Value, bool], bool] = {}

    @cached_property
    def runs(self) -> bool:
        return surely_runs(self.loop, Bounds(self.context.assumptions))

    def may_move(self, op: Operation) -> bool:
        if may_run_anywhere(op):
            return True
        return op in self.reached and self._is_repeatable(op) and self.runs

    def _is_repeatable(self, op: Operation) -> bool:
        """Whether running `op` once, first, does all that running it in each iteration does."""
        if isinstance(op, (affine.LoadOp, affine.StoreOp)):
            key = op.memref, isinstance(op, affine.StoreOp)
            if key not in self.verdicts:
                self.verdicts[key] = self._is_undisturbed(*key)
            return self.verdicts[key]
        if isinstance(op, affine.MappedOp) and op.regions:
            blocks = [block for region in op.regions for block in region.blocks]
            return all(self._is_repeatable(inner) for block in blocks for inner in block.ops)
        return is_effect_free(op)

    def _is_undisturbed(self, memref: Value, is_store: bool) -> bool:
        own = self.aliasing.place(memref)

        def is_rival(place: Place) -> bool:
            if not is_store:
                return place in self.writes
            return place in self.reads or self.writes[place] > (1 if place == own else 0)

        return not self.aliasing.overlaps(filter(is_rival, self.places.near(own)), memref)
