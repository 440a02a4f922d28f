"""Erases the symbols that nothing visible from outside refers to, directly or through others.

func.func private @helper()
func.func @main() { return }     =>     func.func @main() { return }
"""

from __future__ import annotations

from collections.abc import Iterator

from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.core import Operation
from pyopt.ir.symbols import (
    SYMBOL,
    SYMBOL_TABLE,
    SymbolTables,
    references_in,
    symbol_name,
    visibility,
)


def erase_dead_symbols(table: Operation) -> None:
    """`table` has the trait `SYMBOL_TABLE`."""
    liveness = _Liveness()
    is_hidden = table.parent is None or not _is_symbol(table) or visibility(table) == "private"
    liveness.visit_table(table, is_hidden)
    for op in table.walk_post_order():
        if op.has(SYMBOL_TABLE):
            for member in op.regions[0].entry.ops:
                if _is_symbol(member) and member not in liveness.live:
                    member.erase()


def _is_symbol(op: Operation) -> bool:
    return op.has(SYMBOL) and symbol_name(op) is not None


class _Liveness:
    def __init__(self) -> None:
        self.symbols = SymbolTables()
        self.live: set[Operation] = set()

    def visit_table(self, table: Operation, is_hidden: bool) -> None:
        """If `is_hidden`, nothing outside this IR can refer to the table's `nested` symbols."""
        exported = ("public",) if is_hidden else ("public", "nested")
        members = table.regions[0].entry.ops
        pending = self._mark_live(
            [op for op in members if not _is_symbol(op) or visibility(op) in exported]
        )
        while pending:
            member = pending.pop()
            for op in _in_same_table(member):
                if op.has(SYMBOL_TABLE):
                    is_private = not _is_symbol(op) or visibility(op) == "private"
                    self.visit_table(op, is_hidden or is_private)
                for attr in op.attrs.values():
                    for reference in references_in(attr):
                        pending += self._mark_live(self._path(member.block.region.op, reference))

    def _mark_live(self, ops: list[Operation]) -> list[Operation]:
        """Make `ops` live, and return those that were not yet."""
        new = [op for op in ops if op not in self.live]
        self.live.update(new)
        return new

    def _path(self, table: Operation, reference: SymbolRefAttr) -> list[Operation]:
        """The symbols that `reference` names, outermost first, as far as they exist."""
        path = [table]
        for name in reference.path:
            member = self.symbols.members(path[-1]).get(name)
            if member is None:
                break
            path.append(member)
        return path[1:]


def _in_same_table(op: Operation) -> Iterator[Operation]:
    """`op` and the ops in it, without entering nested symbol tables.

    An unregistered op may be a table too. Ignoring that can only keep more symbols alive.
    """
    pending = [op]
    while pending:
        op = pending.pop()
        yield op
        if not op.has(SYMBOL_TABLE):
            pending += op.children()
