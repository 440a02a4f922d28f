"""Makes it safe to move code out of a loop that may be empty.

scf.for %i = %lb to %ub { ... }    ->    scf.if %lb < %ub { scf.for %i = %lb to %ub { ... } }
"""

from __future__ import annotations

from enum import Enum

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.iterations import surely_runs
from pyopt.dialects import scf
from pyopt.dialects.common.loops import SequentialLoop
from pyopt.rewrite.context import NON_EMPTY
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.ranges import range_builder


class ZeroTrip(Enum):
    """What to do with a loop that may be empty."""

    GUARD = "guard"
    SKIP = "skip"
    IGNORE_FOR_PAIRS = "ignore"  # upstream's contract: read-write pairs are hoisted anyway


MAY_BE_EMPTY = "the loop may be empty"


def keep_non_empty(loops: list[SequentialLoop], rewriter: Rewriter) -> None:
    """Under `--assume=non-empty`, guard new loops that may be empty: later passes rely on it."""
    if rewriter.context.assumes(NON_EMPTY):
        for loop in loops:
            if not surely_runs(loop, Bounds(rewriter.context.assumptions - {NON_EMPTY})):
                range_builder(loop, rewriter).guard()


def swap_with_guard(loop: SequentialLoop, inner_guard: scf.IfOp, rewriter: Rewriter) -> None:
    """for { if c { body } } -> if c { for { body } }, for an invariant `c` and no results."""
    rewriter.before(loop).move(inner_guard)
    rewriter.at_start(loop.body)
    for op in inner_guard.then_block.ops[:-1]:
        rewriter.move(op)
    rewriter.at_start(inner_guard.then_block).move(loop)
