"""Moves code that is the same in every iteration to before its loop.

    for %i {                        %a = mul %x, %y
      %a = mul %x, %y        ->     for %i {
      use(%a, %i)                     use(%a, %i)
    }                               }

The loop may never run, so only ops that are defined on all operands move.
"""

from __future__ import annotations

from collections.abc import Callable

from pyopt.dialects.poison import may_be_poison
from pyopt.ir.core import Operation
from pyopt.ir.effects import is_pure
from pyopt.ir.interfaces import LoopLike
from pyopt.rewrite.rewriter import Rewriter


def is_invariant(op: Operation, loop: Operation) -> bool:
    """Whether nothing that `op` and the ops in it use is defined by the rest of `loop`."""
    if not op.regions:
        return not any(map(loop.defines, op.operands))
    used = {operand for inner in op.walk() for operand in inner.operands}
    return all(op.defines(value) or not loop.defines(value) for value in used)


def may_run_anywhere(op: Operation) -> bool:
    if not op.regions:
        return is_pure(op)
    controls = [operand for inner in op.walk() if inner.regions for operand in inner.operands]
    return is_pure(op) and not may_be_poison(*controls)


def hoist_invariant_code(
    loop: LoopLike, rewriter: Rewriter, may_move: Callable[[Operation], bool] = may_run_anywhere
) -> int:
    """Move each invariant op that `may_move` allows, in order, and return how many moved."""
    moved = 0
    for op in [op for region in loop.loop_regions for block in region.blocks for op in block.ops]:
        if not op.definition.is_terminator and is_invariant(op, loop) and may_move(op):
            rewriter.before(loop).move(op)
            moved += 1
    return moved


def hoist_all_invariant_code(root: Operation, rewriter: Rewriter) -> None:
    """Inner loops go first, so that an op leaves as many loops as it can."""
    for loop in root.walk_post_order():
        if isinstance(loop, LoopLike) and (moved := hoist_invariant_code(loop, rewriter)):
            rewriter.context.remark(loop.loc, f"invariant ops moved out of the loop: {moved}")
