"""Whether a write can run between the definition of a tensor and a read of it."""

from __future__ import annotations

from enum import Enum, auto

from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.transforms.bufferization.scope import Scope
from pyopt.transforms.bufferization.state import State


class Order(Enum):
    """When the write may run, relative to the read."""

    NEVER = auto()
    BEFORE = auto()
    SAME_OP = auto()
    EARLIER_ITERATION = auto()  # of a loop around both, which the definition is outside of


class Ordering:
    def __init__(self, scope: Scope, state: State) -> None:
        self._scope = scope
        self._state = state
        self._reachable: dict[tuple[Block, Block], set[Block]] = {}

    def live_range(self, definition: Value, read: Operation) -> tuple[int, int]:
        """The numbers of the ops outside of which `order` is NEVER."""
        scope, block = self._scope, definition.block
        outermost = next(iter(_nest(read, block.region)), read)
        if outermost.block is not block or outermost not in scope.last:
            around = block.region.op if block.region.op in scope.first else scope.root
            return scope.first[around], scope.last[around]
        start = scope.first.get(definition.op or block.first or read, 0)
        return min(start, scope.first[outermost]), scope.last[outermost]

    def order(self, definition: Value, write: Operation, read: Operation) -> Order:
        """The definition dominates the read. What runs inside the defining op is before it."""
        defining_block = definition.block
        writes, reads = _nest(write, defining_block.region), _nest(read, defining_block.region)
        if not writes or not reads:
            return Order.NEVER
        if writes[0].block is not defining_block:
            if reads[0].block is defining_block:
                return Order.NEVER
        elif (op := definition.op) and op is not write and not op.is_before(writes[0]):
            return Order.NEVER

        for writer, reader in zip(writes, reads):
            if writer.block is not reader.block:
                return self._order_of_blocks(writer.block, reader.block, defining_block)
            if self._reaches(writer.block, writer.block, defining_block):
                return Order.EARLIER_ITERATION
            if writer is not reader:
                return Order.BEFORE if writer.is_before(reader) else Order.NEVER
            if writer not in (write, read) and self._state.model(writer).is_repetitive():
                return Order.EARLIER_ITERATION
        return Order.SAME_OP if write is read else Order.BEFORE

    def parallel_region(self, block: Block) -> Region | None:
        """The innermost region around `block` that several threads may run at once."""
        region: Region | None = block.region
        while region is not None and not self._state.model(region.op).is_parallel():
            region = region.op.parent.parent if region.op.parent else None
        return region

    def _order_of_blocks(self, write: Block, read: Block, defining_block: Block) -> Order:
        if not self._reaches(write, read, defining_block):
            return Order.NEVER
        return (
            Order.EARLIER_ITERATION if self._reaches(read, write, defining_block) else Order.BEFORE
        )

    def _reaches(self, start: Block, end: Block, avoided: Block) -> bool:
        """Whether a non-empty path leads from `start` to `end` without entering `avoided`."""
        if not start.successors:
            return False
        if (start, avoided) not in self._reachable:
            seen = self._reachable[start, avoided] = set()
            pending = [start]
            while pending:
                new = set(pending.pop().successors) - seen - {avoided}
                seen |= new
                pending += new
        return end in self._reachable[start, avoided]


def _nest(op: Operation, region: Region) -> list[Operation]:
    """The ops from the one directly in `region` down to `op`; none if `op` is elsewhere."""
    nest: list[Operation] = []
    current: Operation | None = op
    while current is not None and current.parent is not None:
        nest.append(current)
        if current.parent.parent is region:
            return nest[::-1]
        current = current.parent_op
    return []
