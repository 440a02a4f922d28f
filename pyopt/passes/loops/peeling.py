"""The peeling pass."""

from __future__ import annotations

from typing import Any

from pyopt.dialects import scf
from pyopt.dialects.common.loops import SequentialLoop
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.rewrite.context import Context, NotApplicable
from pyopt.rewrite.greedy import rewrite_greedily
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops import peel

# Peeling every copy of a nest doubles its size at each level.
_MOST_PEELED_LEVELS = 10


def peel_loops(
    op: Operation, context: Context, *, peel_front: bool = False, skip_partial: bool = True
) -> None:
    """Split each scf.for and affine.for into a loop of full steps and one for the partial step.

    peel-front: split off the first iteration instead
    skip-partial: leave alone the loops inside another loop's partial iteration
    """
    kinds = {loop.definition for loop in op.find(SequentialLoop)}
    _peel(op, context, kinds, peel_front, skip_partial)


def peel_scf_loops(
    op: Operation, context: Context, *, peel_front: bool = False, skip_partial: bool = True
) -> None:
    """The same as --peel-loops, for scf.for alone.

    peel-front: split off the first iteration instead
    skip-partial: leave alone the loops inside another loop's partial iteration
    """
    _peel(op, context, {scf.FOR}, peel_front, skip_partial)


def _peel(
    op: Operation, context: Context, kinds: set[OpDef[Any]], peel_front: bool, skip_partial: bool
) -> None:
    peeled: set[Operation] = set()
    partial: set[Operation] = set()
    # The driver may come back to a loop, and only the last word on it counts.
    outcomes: dict[Operation, str] = {}

    def peel_one(loop: SequentialLoop, rewriter: Rewriter) -> None:
        around = [outer for outer in loop.ancestors() if outer in peeled]
        if peel_front or not skip_partial:
            if len(around) >= _MOST_PEELED_LEVELS:
                raise NotApplicable(f"{len(around)} loops around it are peeled, each doubling it")
        elif partial.intersection(around):
            raise NotApplicable("it is in a partial iteration, and skip-partial is on")
        if peel_front:
            peeled.update(peel.peel_front(loop, rewriter))
        else:
            partial.add(last := peel.peel_back(loop, rewriter))
            peeled.update([loop, last])

    def pattern(loop: SequentialLoop, rewriter: Rewriter) -> bool:
        if loop in peeled:
            return False
        try:
            peel_one(loop, rewriter)
        except NotApplicable as reason:
            outcomes[loop] = f"loop not peeled: {reason}"
            return False
        which = "first" if peel_front else "partial"
        outcomes[loop] = f"loop peeled: split off its {which} iteration"
        return True

    rewrite_greedily(op, context, {kind: [pattern] for kind in kinds})
    if context.wants_remarks:
        for loop in op.walk():
            if loop in outcomes:
                context.remark(loop.loc, outcomes[loop])
