"""Makes it safe to move code out of a loop that may be empty.

scf.for %i = %lb to %ub { ... }    ->    scf.if %lb < %ub { scf.for %i = %lb to %ub { ... } }
"""

from __future__ import annotations

from enum import Enum

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.iterations import SequentialLoop, surely_runs
from pyopt.dialects import affine, arith, scf
from pyopt.dialects.affine.compose import emit
from pyopt.dialects.scf.build import end_with, make_if
from pyopt.ir.core import Value
from pyopt.rewrite.context import NON_EMPTY
from pyopt.rewrite.rewriter import Rewriter


class ZeroTrip(Enum):
    """What to do with a loop that may be empty."""

    GUARD = "guard"
    SKIP = "skip"
    IGNORE_FOR_PAIRS = "ignore"  # upstream's contract: a read and its write leave regardless


MAY_BE_EMPTY = "the loop may be empty"


def inits_of(loop: SequentialLoop) -> list[Value]:
    return loop.init_args if isinstance(loop, scf.ForOp) else loop.inits


def set_inits(loop: SequentialLoop, inits: list[Value], rewriter: Rewriter) -> None:
    rewriter.update(loop, **{"init_args" if isinstance(loop, scf.ForOp) else "inits": inits})


def guard(loop: SequentialLoop, rewriter: Rewriter) -> scf.IfOp:
    """Wrap `loop` in an `scf.if` that is entered only if it runs."""
    branch = make_if(rewriter, _runs(loop, rewriter.before(loop)), loop.result_types)
    for inner, outer in zip(loop.results, branch.results):
        rewriter.replace_uses(inner, outer)
    rewriter.at_end(branch.then_block).move(loop)
    end_with(rewriter, branch.then_block, loop.results)
    if branch.else_block:
        end_with(rewriter, branch.else_block, inits_of(loop))
    return branch


def keep_non_empty(loops: list[SequentialLoop], rewriter: Rewriter) -> None:
    """Later passes trust a promise that every loop runs, so new loops must keep it too."""
    if rewriter.context.assumes(NON_EMPTY):
        for loop in loops:
            if not surely_runs(loop, Bounds(rewriter.context.assumptions - {NON_EMPTY})):
                guard(loop, rewriter)


def _runs(loop: SequentialLoop, rewriter: Rewriter) -> Value:
    if isinstance(loop, scf.ForOp):
        less = loop.range.less_than
        return rewriter.value(arith.CMPI, loop.lower_bound, loop.upper_bound, predicate=less)
    lower = emit(rewriter, loop.lower_bound, affine.MAX)
    upper = emit(rewriter, loop.upper_bound, affine.MIN)
    return rewriter.value(arith.CMPI, lower, upper, predicate="slt")


def swap_with_guard(loop: SequentialLoop, inner_guard: scf.IfOp, rewriter: Rewriter) -> None:
    """for { if c { body } } -> if c { for { body } }, for an invariant `c` and no results."""
    rewriter.before(loop).move(inner_guard)
    rewriter.at_start(loop.body)
    for op in inner_guard.then_block.ops[:-1]:
        rewriter.move(op)
    rewriter.at_start(inner_guard.then_block).move(loop)
