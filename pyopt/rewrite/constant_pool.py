"""Keeps one op for each constant, at the top of the function, in the order that MLIR gives."""

from __future__ import annotations

from pyopt.ir.core import Block, Operation, Region
from pyopt.ir.locations import UNKNOWN_LOCATION
from pyopt.rewrite.rewriter import Rewriter


class ConstantPool:
    def __init__(self, rewriter: Rewriter) -> None:
        self.rewriter = rewriter
        self.constants: dict[tuple[object, ...], Operation] = {}
        self.pooled: set[Operation] = set()

    def add(self, op: Operation, to_front: bool = False) -> bool:
        """Hoist a constant op, or replace it by an equal one. True if it is still there."""
        region = _home(op.block)
        attrs = [op.attrs.get(name) for name in op.definition.schema.attrs]
        key = (region, op.definition, op.results[0].type, *attrs)
        known = self.constants.setdefault(key, op)
        if known is not op:
            self.rewriter.replace(op, known)
            known.loc = UNKNOWN_LOCATION
            return False
        entry = region.entry
        is_in_place = op.parent is entry and (op.prev is None or op.prev in self.pooled)
        if to_front or not is_in_place:
            op.detach()
            entry.insert(op, entry.first)
            op.loc = UNKNOWN_LOCATION  # it now serves more than one place
        self.pooled.add(op)
        return True


def _home(block: Block) -> Region:
    """The outermost region that a constant in `block` may move to."""
    while True:
        owner = block.region.op
        definition = owner.definition
        if definition.is_isolated or not definition.is_registered or owner.parent is None:
            return block.region
        block = owner.parent
