"""Moves invariant code out of a loop, loads and stores included.

    affine.for %i = 0 to 8 {               %v = affine.load %a[0]
      %v = affine.load %a[0]        ->     affine.for %i = 0 to 8 {
      affine.store %v, %b[%i]                affine.store %v, %b[%i]
    }                                      }

An access is hoisted only if it is sure to execute, and no other op in the loop may write what it
reads or access what it writes.
"""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from itertools import takewhile

from pyopt.analysis.aliasing import Aliasing, Place, PlaceIndex
from pyopt.analysis.bounds import Bounds
from pyopt.analysis.iterations import surely_runs
from pyopt.dialects import affine
from pyopt.dialects.common.loops import SequentialLoop
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import effects_of, is_effect_free
from pyopt.rewrite.context import NO_ALIAS, NON_EMPTY, Context, allowed_by
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.licm import Motion, hoist_invariant_code, obstacle_to_speculation
from pyopt.transforms.loops.zero_trip import MAY_BE_EMPTY


def hoist_invariant_accesses(
    loop: SequentialLoop, rewriter: Rewriter, aliasing: Aliasing
) -> Motion:
    return hoist_invariant_code(
        loop, rewriter, _Legality(loop, rewriter.context, aliasing).obstacle
    )


class _Legality:
    def __init__(self, loop: SequentialLoop, context: Context, aliasing: Aliasing) -> None:
        self.loop = loop
        self.context = context
        self.aliasing = aliasing
        self.reads: set[Place] = set()
        self.writes: Counter[Place] = Counter()
        for op in loop.walk()[1:]:
            if not isinstance(op, affine.MappedOp) or not op.regions:
                footprint = aliasing.footprint(op)
                self.reads |= footprint.reads
                self.writes.update(footprint.writes)
        self.places = PlaceIndex([*self.reads, *self.writes])
        # An op with unknown effects may end the program, or wait for memory to be written.
        self.reached = set(takewhile(lambda op: effects_of(op) is not None, loop.body.ops))
        self._conflict_free: dict[tuple[Value, bool], bool] = {}

    @cached_property
    def runs(self) -> bool:
        return surely_runs(self.loop, Bounds(self.context.assumptions))

    def obstacle(self, op: Operation) -> str:
        """Why `op`, which is invariant, cannot be hoisted; empty if it can."""
        if not obstacle_to_speculation(op):
            return ""
        if reason := self._obstacle_to_running_once(op):
            return reason + self._advice(op) if self.context.wants_remarks else reason
        if op not in self.reached:
            return "it follows an op with unknown effects"
        return "" if self.runs else MAY_BE_EMPTY + allowed_by(NON_EMPTY)

    def _advice(self, op: Operation) -> str:
        if op not in self.reached or self._without_aliases._obstacle_to_running_once(op):
            return ""
        return allowed_by(NO_ALIAS) if self.runs else allowed_by(NO_ALIAS, NON_EMPTY)

    @cached_property
    def _without_aliases(self) -> _Legality:
        context = self.context.assuming(NO_ALIAS)
        return _Legality(self.loop, context, Aliasing(context))

    def _obstacle_to_running_once(self, op: Operation) -> str:
        """Empty if running `op` once before the loop equals running it in every iteration."""
        if isinstance(op, (affine.LoadOp, affine.StoreOp)):
            key = op.memref, isinstance(op, affine.StoreOp)
            if key not in self._conflict_free:
                self._conflict_free[key] = self._has_no_conflict(*key)
            return (
                "" if self._conflict_free[key] else "the loop may access the same memory elsewhere"
            )
        if isinstance(op, affine.MappedOp) and op.regions:
            inner_ops = op.children()
            return next(filter(None, map(self._obstacle_to_running_once, inner_ops)), "")
        return "" if is_effect_free(op) else "it has effects other than an affine load or store"

    def _has_no_conflict(self, memref: Value, is_store: bool) -> bool:
        own = self.aliasing.place(memref)

        def conflicts(place: Place) -> bool:
            if not is_store:
                return place in self.writes
            return place in self.reads or self.writes[place] > (1 if place == own else 0)

        return not self.aliasing.overlaps(filter(conflicts, self.places.near(own)), memref)
