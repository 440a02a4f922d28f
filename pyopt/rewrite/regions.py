"""Simplifies regions between the greedy driver's sweeps: unreachable blocks and dead code go."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container

from pyopt.ir.core import Operation, Region, Value
from pyopt.ir.dominance import is_graph, reverse_post_order
from pyopt.ir.effects import is_dead, is_removable
from pyopt.ir.interfaces import BranchLike
from pyopt.rewrite.blocks import (
    can_change_arguments,
    drop_arguments,
    drop_uniform_arguments,
    merge_identical_blocks,
    passed_to,
)
from pyopt.rewrite.rewriter import Rewriter


def simplify_regions(
    root: Operation, rewriter: Rewriter, merge_blocks: bool, skipped: Container[Operation] = ()
) -> bool:
    """Simplify the regions of `root` at any depth, but not in `skipped`. True if any changed."""
    changed = False
    for region in root.regions:
        is_cfg = len(region.blocks) > 1
        if is_cfg:
            changed |= erase_unreachable(region, rewriter)
        for block in region.blocks:
            # Backwards, so that an op is met after its users.
            op = block.last
            while op is not None:
                earlier = op.prev
                if is_dead(op):
                    rewriter.erase(op)
                    changed = True
                elif op.regions and op not in skipped:
                    changed |= simplify_regions(op, rewriter, merge_blocks)
                op = earlier
        if is_cfg or is_graph(region):
            changed |= _erase_dead_cycles(region, rewriter)
        if is_cfg and merge_blocks:
            while merge_identical_blocks(region, rewriter):
                changed = True
            changed |= drop_uniform_arguments(region, rewriter)
    return changed


def erase_unreachable(region: Region, rewriter: Rewriter) -> bool:
    reachable = set(reverse_post_order(region))
    unreachable = [block for block in region.blocks if block not in reachable]
    rewriter.erase_block(*unreachable)
    return bool(unreachable)


def _erase_dead_cycles(region: Region, rewriter: Rewriter) -> bool:
    """Erase the ops and block arguments that only feed each other."""
    ops = [op for block in region.blocks for op in block.ops]
    live = _Liveness(region, [op for op in ops if not is_removable(op)])
    changed = False
    for block in region.blocks[1:]:
        dead = [argument for argument in block.args if argument not in live.values]
        if dead and can_change_arguments(block):
            drop_arguments(block, dead, rewriter)
            changed = True
    for op in reversed(ops):
        if op not in live.ops:
            rewriter.erase(op)
            changed = True
    return changed


class _Liveness:
    """What `roots` need, of the ops and block arguments directly in `region`."""

    def __init__(self, region: Region, roots: list[Operation]) -> None:
        self.ops: set[Operation] = set(roots)
        self.values: set[Value] = set()
        self.changeable = {block for block in region.blocks[1:] if can_change_arguments(block)}
        pending = [value for op in roots for value in self._needed_by(op)]
        while pending:
            value = pending.pop()
            if value not in self.values and value.block.parent is region:
                self.values.add(value)
                pending += self._sources(value)

    def _needed_by(self, op: Operation) -> list[Value]:
        """What a branch only passes on is needed if the argument that takes it is."""
        if op.regions and not op.definition.is_isolated:
            return [operand for inner in op.walk() for operand in inner.operands]
        if not isinstance(op, BranchLike):
            return op.operands
        uses = Counter(op.operands)
        for position, successor in enumerate(op.successors):
            if successor in self.changeable:
                uses.subtract(op.operands_to(position))
        return list(+uses)

    def _sources(self, value: Value) -> list[Value]:
        if value.op is None:
            return passed_to(value)
        if value.op in self.ops:
            return []
        self.ops.add(value.op)
        return self._needed_by(value.op)
