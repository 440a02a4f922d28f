"""Changes existing IR, and reports each change to its listeners."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from mypy_extensions import mypyc_attr

from pyopt.ir.core import Block, BlockArgument, Operation, Region, Value
from pyopt.ir.definition import assign
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.context import Context
from pyopt.rewrite.folding import Folded, materialize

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

    def replace_by_fold(self, op: Operation, folded: Sequence[Folded]) -> bool:
        """Replace `op` by what it folds to. False if a constant of that cannot be made."""
        values: list[Value] = []
        constants: list[Operation] = []
        for item, result in zip(folded, op.results):
            if not isinstance(item, Value):
                constant = materialize(op.definition.dialect, item, result.type, op.loc)
                if constant is None:
                    return False
                constants.append(constant)
                item = constant.results[0]
            values.append(item)
        self.before(op)
        for constant in constants:
            self.insert(constant)
        self.replace(op, values)
        return True

    def apply(self, pattern: Callable[..., Any], op: Operation) -> bool:
        """Run a pattern on `op`, and put in what it returns. False if it did not apply."""
        outcome = pattern(op, self.before(op))
        if outcome is None or outcome is False:
            return False
        if outcome is not True:
            self.replace(op, outcome)
        return True

    def replace_uses(
        self, old: Value, new: Value, where: Callable[[Operation], bool] | None = None
    ) -> None:
        users = list(reversed(old.users))
        if where is not None:
            users = [user for user in users if where(user)]
        else:
            for listener in self.listeners:
                listener.notify_uses_replaced(old, new)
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

    def split_off_head(self, op: Operation) -> Block:
        """Move the ops before `op` to a new block, placed before theirs.

        It also takes over that block's arguments and the branches to it. Unlike `split_block`,
        this stays linear when a block is split at each of its ops in turn.
        """
        tail = op.block
        head = tail.region.insert(Block(), tail)
        for argument in tail.args:
            assert isinstance(argument, BlockArgument)
            argument.owner = head
        head.args, tail.args = tail.args, []
        for branch in list(tail.users):
            branch.set_successors([head if to is tail else to for to in branch.successors])
            self.notify_modified(branch)
        while tail.first is not None and tail.first is not op:
            self.at_end(head).move(tail.first)
        return head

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
