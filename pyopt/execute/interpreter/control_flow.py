"""The loops among the blocks of a region."""

from __future__ import annotations

from pyopt.ir.core import Block, Region
from pyopt.ir.dominance import DominatorTree, reverse_post_order


class ControlFlow:
    """`loops` has the blocks of each natural loop by its header, outer loops first."""

    def __init__(self, region: Region) -> None:
        self.blocks = reverse_post_order(region)
        self.predecessors: dict[Block, list[Block]] = {block: [] for block in self.blocks}
        for block in self.blocks:
            for successor in block.terminator.successors:
                self.predecessors[successor].append(block)
        tree, order = DominatorTree(region), {block: n for n, block in enumerate(self.blocks)}
        self.loops: dict[Block, set[Block]] = {}
        self.is_reducible = True
        for header in self.blocks:
            latches = [b for b in self.predecessors[header] if order[b] >= order[header]]
            if not all(tree.dominates(header, latch) for latch in latches):
                self.is_reducible = False
            elif latches:
                self.loops[header] = self._reaching(latches, header)
        self.innermost = {block: loop for loop in self.loops.values() for block in loop}

    def _reaching(self, latches: list[Block], header: Block) -> set[Block]:
        found, pending = {header}, list(latches)
        while pending:
            block = pending.pop()
            if block not in found:
                found.add(block)
                pending += self.predecessors[block]
        return found

    def is_loop_test(self, block: Block) -> bool:
        """Whether the block's branch decides if its loop goes on."""
        loop = self.innermost.get(block)
        return loop is not None and not loop.issuperset(block.terminator.successors)
