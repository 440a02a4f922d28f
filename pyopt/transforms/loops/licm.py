"""Loop-invariant code motion.

    for %i {                        %a = mul %x, %y
      %a = mul %x, %y        ->     for %i {
      use(%a, %i)                     use(%a, %i)
    }                               }

The loop may never run, so only speculatable ops without side effects are hoisted.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from pyopt.dialects.common.poison import may_be_poison
from pyopt.ir.core import Operation
from pyopt.ir.effects import is_effect_free, is_speculatable
from pyopt.ir.interfaces import LoopLike
from pyopt.rewrite.context import Context
from pyopt.rewrite.rewriter import Rewriter


class Motion(NamedTuple):
    """How many ops were hoisted out of a loop, and why each other invariant op was not."""

    loop: Operation
    moved: int
    obstacles: dict[Operation, str]

    def report(self, context: Context) -> None:
        if self.moved:
            context.remark(self.loop.loc, f"invariant ops moved out of the loop: {self.moved}")
        elif not self.obstacles:
            context.remark(self.loop.loc, "nothing moved out of the loop: no op is invariant")
        for op, reason in self.obstacles.items():
            context.remark(op.loc, f"'{op.name}' not moved out of the loop: {reason}")


def is_invariant(op: Operation, loop: Operation) -> bool:
    """Whether every value used in `op` is defined outside `loop`, or inside `op` itself."""
    if not op.regions:
        return not any(map(loop.defines, op.operands))
    used = {operand for inner in op.walk() for operand in inner.operands}
    return all(op.defines(value) or not loop.defines(value) for value in used)


def obstacle_to_speculation(op: Operation) -> str:
    """Why `op` cannot be executed speculatively; empty if it can."""
    if not is_effect_free(op):
        return "it may read or write memory"
    if not is_speculatable(op):
        return "it is not speculatable: it may have undefined behavior or never terminate"
    inner_ops = op.walk() if op.regions else []
    if may_be_poison(*[value for inner in inner_ops if inner.regions for value in inner.operands]):
        return "it is not speculatable: it branches on a value that may be poison"
    return ""


def hoist_invariant_code(
    loop: LoopLike,
    rewriter: Rewriter,
    obstacle: Callable[[Operation], str] = obstacle_to_speculation,
) -> Motion:
    """Hoist the invariant ops in order, except those for which `obstacle` returns a reason."""
    moved, obstacles = 0, {}
    for op in [op for region in loop.loop_regions for block in region.blocks for op in block.ops]:
        if op.definition.is_terminator or not is_invariant(op, loop):
            continue
        if reason := obstacle(op):
            obstacles[op] = reason
        else:
            rewriter.before(loop).move(op)
            moved += 1
    return Motion(loop, moved, obstacles)
