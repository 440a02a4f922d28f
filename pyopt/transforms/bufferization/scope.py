"""The part of the IR that is analyzed and bufferized as one, in the orders that the phases need."""

from __future__ import annotations

from collections.abc import Container

from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.dominance import reverse_post_order
from pyopt.transforms.bufferization.interface import has_tensor_semantics, tensors_in


class Scope:
    """`root` and what is in it, without the `skipped` ops."""

    def __init__(self, root: Operation, skipped: Container[Operation] = ()) -> None:
        self.root = root
        self._skipped = skipped
        # The ops that have to do with tensors.
        self.pre_order: list[Operation] = []
        self.post_order: list[Operation] = []
        # Each tensor comes after those that it is computed from, ignoring loop back edges.
        self.tensors: list[Value] = []
        # An op has the number `first[op]`, and the ops in it those up to `last[op]`.
        self.first: dict[Operation, int] = {}
        self.last: dict[Operation, int] = {}
        self._visit(root)

    def _visit(self, op: Operation) -> None:
        self.first[op] = len(self.first)
        has_tensors = has_tensor_semantics(op)
        if has_tensors:
            self.pre_order.append(op)
        for region in op.regions:
            for block in blocks_in_order(region):
                self.tensors += tensors_in(block.args)
                for inner in block.ops:
                    if inner not in self._skipped:
                        self._visit(inner)
        self.last[op] = len(self.first) - 1
        if has_tensors:
            self.post_order.append(op)
            self.tensors += tensors_in(op.results)


def blocks_in_order(region: Region) -> list[Block]:
    """Each block after those that dominate it, and the unreachable ones last."""
    if len(region.blocks) < 2:
        return region.blocks
    return list(dict.fromkeys([*reverse_post_order(region), *region.blocks]))
