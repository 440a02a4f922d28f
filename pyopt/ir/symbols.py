"""Symbols: ops with a name, found through the symbol table around them."""

from __future__ import annotations

from typing import Final

from pyopt.ir.attributes import Attribute, StringAttr, SymbolRefAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import error
from pyopt.ir.traits import Trait
from pyopt.ir.verifier import SymbolUsers, shared


def symbol_name(op: Operation) -> str | None:
    name = op.stored_attrs.get("sym_name")
    return name.value if isinstance(name, StringAttr) else None


def visibility(op: Operation) -> str:
    attr = op.attrs.get("sym_visibility")
    return attr.value if isinstance(attr, StringAttr) else "public"


def references_in(attr: Attribute) -> list[SymbolRefAttr]:
    if isinstance(attr, SymbolRefAttr):
        return [attr]
    return [reference for inner in attr.nested() for reference in references_in(inner)]


class SymbolTables:
    """Looks symbols up, reading each table once. Make a new one after symbols change."""

    def __init__(self) -> None:
        self._tables: dict[Operation, dict[str, Operation]] = {}

    def members(self, table: Operation) -> dict[str, Operation]:
        if table not in self._tables:
            ops = table.children()
            self._tables[table] = {
                name: op for op in reversed(ops) if (name := symbol_name(op)) is not None
            }
        return self._tables[table]

    def lookup(self, user: Operation, reference: SymbolRefAttr) -> Operation | None:
        """Resolve `reference` from the nearest symbol table around `user`."""
        table = next((op for op in user.ancestors() if self._resolves(op, reference)), None)
        found: Operation | None = table
        for name in reference.path:
            if found is None or not _may_be_table(found):
                return None
            found = self.members(found).get(name)
        return found

    def _resolves(self, op: Operation, reference: SymbolRefAttr) -> bool:
        """An unknown op is taken for a symbol table only if it holds the symbol."""
        return op.has(SYMBOL_TABLE) or (_may_be_table(op) and reference.path[0] in self.members(op))


def find_symbol(user: Operation, name: str) -> Operation | None:
    """One look-up, which reads each table only as far as the symbol."""
    for table in filter(_may_be_table, user.ancestors()):
        op = table.regions[0].entry.first
        while op is not None and symbol_name(op) != name:
            op = op.next
        if op is not None or table.has(SYMBOL_TABLE):
            return op
    return None


def _may_be_table(op: Operation) -> bool:
    return op.has(SYMBOL_TABLE) or (not op.definition.is_registered and len(op.regions) == 1)


def _check_symbol(op: Operation) -> None:
    if symbol_name(op) is None:
        return
    attr = op.attrs.get("sym_visibility")
    if attr is not None and not isinstance(attr, StringAttr):
        raise op.error(
            f"requires visibility attribute 'sym_visibility' to be a string attribute, "
            f"but got {attr}"
        )
    if visibility(op) not in ("public", "private", "nested"):
        raise op.error(
            f'visibility expected to be one of ["public", "private", "nested"], but got {attr}'
        )
    parent = op.parent_op
    if parent and parent.definition.is_registered and not parent.has(SYMBOL_TABLE):
        raise op.error("symbol's parent must have the SymbolTable trait")


def _check_table(table: Operation) -> None:
    if len(table.regions[0].blocks) != 1:
        raise table.error("Operations with a 'SymbolTable' must have exactly one block")
    symbols = SymbolTables()
    members = symbols.members(table)
    for op in table.regions[0].entry.ops:
        name = symbol_name(op)
        if name is not None and members[name] is not op:
            raise error(op.loc, f"redefinition of symbol named '{name}'").note(
                members[name].loc, "see existing symbol definition here"
            )
    _check_uses(table, symbols, shared(SymbolUsers).ops)


def _check_uses(parent: Operation, symbols: SymbolTables, users: set[Operation]) -> None:
    for op in parent.children():
        if op in users:
            for check in op.definition.symbol_checks:
                check(op, symbols)
            if op.regions and not op.has(SYMBOL_TABLE):
                _check_uses(op, symbols, users)


SYMBOL: Final = Trait(check=_check_symbol)
SYMBOL_TABLE: Final = Trait(check_regions=_check_table)
