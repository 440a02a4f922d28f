"""Dominance between blocks, and between ops and values across nested regions."""

from __future__ import annotations

from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.traits import GRAPH_REGIONS


def reverse_post_order(region: Region) -> list[Block]:
    """The reachable blocks, each before its successors except along back edges."""
    order: list[Block] = []
    seen = {region.entry}
    stack = [(region.entry, iter(region.entry.successors))]
    while stack:
        block, successors = stack[-1]
        for successor in successors:
            if successor not in seen:
                seen.add(successor)
                stack.append((successor, iter(successor.successors)))
                break
        else:
            order.append(block)
            stack.pop()
    order.reverse()
    return order


class DominatorTree:
    """Of one region's reachable blocks, by the iterative method of Cooper, Harvey and Kennedy."""

    def __init__(self, region: Region) -> None:
        self.order = reverse_post_order(region)
        self.parent = _immediate_dominators(self.order)
        self.children: dict[Block, list[Block]] = {block: [] for block in self.order}
        for block in self.order[1:]:
            self.children[self.parent[block]].append(block)

        # A block's descendants are numbered `first[block]` up to `first[block] + size[block]`.
        self._size = dict.fromkeys(self.order, 1)
        for block in reversed(self.order[1:]):
            self._size[self.parent[block]] += self._size[block]
        self._first = {region.entry: 0}
        for block in self.order:
            number = self._first[block] + 1
            for child in self.children[block]:
                self._first[child] = number
                number += self._size[child]

    def is_reachable(self, block: Block) -> bool:
        return block in self._first

    def dominates(self, a: Block, b: Block) -> bool:
        """A block dominates itself, and every block dominates an unreachable one."""
        if b not in self._first:
            return True
        return a in self._first and 0 <= self._first[b] - self._first[a] < self._size[a]


def _immediate_dominators(order: list[Block]) -> dict[Block, Block]:
    """For every block of `order` but the first."""
    number = {block: position for position, block in enumerate(order)}
    predecessors: list[list[int]] = [[] for _ in order]
    for position, block in enumerate(order):
        for successor in block.successors:
            predecessors[number[successor]].append(position)

    parent = [0] + [-1] * (len(order) - 1)
    changed = True
    while changed:
        changed = False
        for position in range(1, len(order)):
            # Latest first, so that a join of a long chain's exits climbs the chain once.
            known = [p for p in reversed(predecessors[position]) if parent[p] >= 0]
            common = known[0]
            for other in known[1:]:
                while common != other:
                    if common > other:
                        common = parent[common]
                    else:
                        other = parent[other]
            changed = changed or parent[position] != common
            parent[position] = common
    return {order[position]: order[parent[position]] for position in range(1, len(order))}


def is_graph(region: Region) -> bool:
    """Whether a use in `region` may come before its definition."""
    op = region.parent
    if op is None or len(region.blocks) > 1:
        return False
    return not op.definition.is_registered or op.has(GRAPH_REGIONS)


class Dominance:
    """Answers queries, building each region's tree once. Stale after branches change."""

    def __init__(self) -> None:
        self._trees: dict[Region, DominatorTree] = {}

    def tree(self, region: Region) -> DominatorTree:
        if region not in self._trees:
            self._trees[region] = DominatorTree(region)
        return self._trees[region]

    def reaches(self, value: Value, user: Operation) -> bool:
        """Whether `user` may use `value`."""
        block, op = value.block, value.op
        region = block.parent
        peer: Operation | None = user
        while peer is not None and (peer.parent is None or peer.parent.parent is not region):
            peer = peer.parent_op
        if peer is None or region is None:
            return False
        if peer.parent is not block:
            return self.tree(region).dominates(block, peer.block)
        return op is None or op.is_before(peer) or is_graph(region)
