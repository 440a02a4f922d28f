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
        tree = DominatorTree(region)
        order = self.order = {block: number for number, block in enumerate(self.blocks)}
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

    def exit_of(self, header: Block) -> Block | None:
        """Where a loop goes on, if only its header's branch can leave it."""
        loop = self.loops[header]
        edges = [
            (block, to) for block in loop for to in block.terminator.successors if to not in loop
        ]
        return edges[0][1] if len(edges) == 1 and edges[0][0] is header else None

    def join(self, block: Block) -> Block | None:
        """The first block that every path from `block` reaches: at the latest the header of its
        loop, or None if they leave the region. Each loop must have an `exit_of`.
        """

        def rank(other: Block | None) -> int:
            is_last = other is None or self.order[other] <= self.order[block]
            return len(self.order) if other is None or is_last else self.order[other]

        frontier: set[Block | None] = set(block.terminator.successors)
        while len(frontier) > 1:
            first = min(frontier, key=rank)
            assert first is not None
            frontier.remove(first)
            is_loop = first in self.loops
            frontier |= (
                {self.exit_of(first)} if is_loop else set(first.terminator.successors) or {None}
            )
        return frontier.pop()
