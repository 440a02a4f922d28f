"""Follows a pass, so that only what it touched needs to be verified after it."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.ir.core import Operation, Value
from pyopt.ir.symbols import symbol_name
from pyopt.rewrite.listener import Listener


class Changes(Listener):
    def __init__(self) -> None:
        self._placed: set[Operation] = set()  # new or moved, with all in them
        self._modified: set[Operation] = set()
        self._replacing: set[Operation] = set()
        self._affected: set[Operation] = set()  # by an op that is gone
        self._tables: set[Operation] = set()  # that have lost a symbol

    def notify_inserted(self, op: Operation) -> None:
        self._placed.add(op)

    def notify_modified(self, op: Operation) -> None:
        self._modified.add(op)

    def notify_moved(self, op: Operation) -> None:
        self._placed.add(op)

    def notify_replaced(self, op: Operation, replacement: Operation | Sequence[Value]) -> None:
        # CSE says only this, once the users have their new operands.
        if isinstance(replacement, Operation):
            self._replacing.add(replacement)

    def notify_erased(self, op: Operation) -> None:
        if (parent := op.parent_op) is not None:
            self._affected.add(parent)
            if symbol_name(op) is not None:
                self._tables.add(parent)
        for result in op.results:
            self._affected.update(result.users)

    def touched_ops(self) -> set[Operation]:
        """The changed ops, those whose validity may depend on them, and the ops around them."""
        changed = self._placed | self._modified
        # Any op may refer to a symbol.
        symbols = [*self._tables, *[op for op in changed if symbol_name(op) is not None]]
        whole = self._placed | {[op, *op.ancestors()][-1] for op in symbols}
        ops = self._affected | self._modified | whole
        for op in changed | self._replacing:
            for result in op.results:
                ops.update(result.users)
        for block in {op.parent for op in ops}:
            outer = block.parent_op if block is not None else None
            while outer is not None and outer not in ops:
                ops.add(outer)
                outer = outer.parent_op
        for op in self._modified:
            ops.update(op.children())
        for op in whole:
            if op.regions:
                ops.update(op.walk())
        return ops
