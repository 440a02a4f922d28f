"""Changes existing IR, and reports each change to its listeners."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from mypy_extensions import mypyc_attr

from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.definition import assign
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.context import Context

Replacement = Value | Operation | Sequence[Value]


@mypyc_attr(allow_interpreted_subclasses=True)
class Rewriter(Builder):
    def __init__(self, context: Context | None = None) -> None:
        super().__init__()
        self.context = context or Context()
        self.listeners = list(self.context.listeners)

    # Ops

    def replace(self, op: Operation, replacement: Replacement) -> None:
        """Give `op`'s users these values, or this op's results, and erase `op`."""
        values: Sequence[Value]
        if isinstance(replacement, Operation):
            values = replacement.results
        else:
            values = [replacement] if isinstance(replacement, Value) else replacement
        assert len(values) == len(op.results), f"{op.name} has {len(op.results)} results"
        self.notify_replaced(op, values if isinstance(replacement, Value) else replacement)
        for old, new in zip(op.results, values):
            self.replace_uses(old, new)
        self.erase(op)

    def replace_uses(
        self, old: Value, new: Value, where: Callable[[Operation], bool] | None = None
    ) -> None:
        users = list(reversed(old.users))
        if where is not None:
            users = [user for user in users if where(user)]
        old.replace_uses(new, users)
        for user in users:
            self.notify_modified(user)

    def erase(self, op: Operation) -> None:
        if op.regions:
            for region in reversed(op.regions):
                for block in reversed(region.blocks):
                    self._clear(block)
        if self.next_op is op:
            self.next_op = op.next
        self.notify_erased(op)
        op.erase()

    def update(self, op: Operation, /, **fields: Any) -> bool:
        """Set operand and attribute fields in place. True, so that a pattern can return it."""
        assign(op, **fields)
        self.notify_modified(op)
        return True

    def set_operands(self, op: Operation, operands: Sequence[Value]) -> bool:
        op.set_operands(operands)
        self.notify_modified(op)
        return True

    def move(self, op: Operation) -> None:
        """Move `op` to the insertion point."""
        if self.next_op is op:
            self.next_op = op.next
        op.detach()
        assert self.block is not None, "no insertion point"
        self.block.insert(op, self.next_op)
        self.notify_moved(op)

    # Blocks

    def inline_block(self, block: Block, arguments: Sequence[Value] = ()) -> None:
        """Move all of `block`'s ops to the insertion point, and drop the block."""
        assert len(arguments) == len(block.args)
        for old, new in zip(block.args, arguments):
            self.replace_uses(old, new)
        for op in block.ops:
            self.move(op)
        if block.parent is not None:
            block.parent.remove(block)

    def inline_body(self, region: Region, arguments: Sequence[Value] = ()) -> list[Value]:
        """Inline a one-block region without its terminator, and return what that passed on."""
        terminator = region.entry.terminator
        self.inline_block(region.entry, arguments)
        values = terminator.operands
        self.erase(terminator)
        return values

    def split_block(self, first: Operation) -> Block:
        """Move `first` and the ops after it to a new block, placed after theirs."""
        region, tail = first.block.region, Block()
        tail.parent = region
        region.blocks.insert(region.position(first.block) + 1, tail)
        op: Operation | None = first
        while op is not None:
            following = op.next
            op.detach()
            tail.insert(op)
            self.notify_moved(op)
            op = following
        return tail

    def erase_block(self, *blocks: Block) -> None:
        """Erase a block, or any number of one region."""
        if blocks:
            region = blocks[0].region
            for block in blocks:
                self._clear(block)
                block.parent = None
            region.blocks = [block for block in region.blocks if block.parent is region]

    def _clear(self, block: Block) -> None:
        while block.last is not None:
            self.erase(block.last)

    # Reports. Call `notify_modified` after changing an op by its own methods.

    def notify_modified(self, op: Operation) -> None:
        for listener in self.listeners:
            listener.notify_modified(op)

    def notify_moved(self, op: Operation) -> None:
        for listener in self.listeners:
            listener.notify_moved(op)

    def notify_replaced(self, op: Operation, replacement: Operation | Sequence[Value]) -> None:
        for listener in self.listeners:
            listener.notify_replaced(op, replacement)

    def notify_erased(self, op: Operation) -> None:
        for listener in self.listeners:
            listener.notify_erased(op)
