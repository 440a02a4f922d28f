"""The globals that hold tensor constants. Equal constants share one."""

from __future__ import annotations

from pyopt.dialects import memref
from pyopt.ir.attributes import Attribute, SymbolRefAttr
from pyopt.ir.core import Operation
from pyopt.ir.symbols import SYMBOL_TABLE, SymbolTables
from pyopt.ir.types import MemRefType
from pyopt.rewrite.builder import Builder


class ConstantGlobals:
    def __init__(self, alignment: int | None) -> None:
        self._alignment = alignment
        self._names: dict[Operation, set[str]] = {}
        self._suffixes: dict[str, int] = {}
        self._globals: dict[tuple[Operation, MemRefType, Attribute | None], str] = {}

    def symbol_for(
        self, user: Operation, value: Attribute, type: MemRefType, builder: Builder
    ) -> SymbolRefAttr:
        table = next((op for op in user.ancestors() if op.has(SYMBOL_TABLE)), None)
        if table is None:
            raise user.error("needs a symbol table around it, to hold its value as a global")
        if table not in self._names:
            self._read(table)
        if (table, type, value) not in self._globals:
            name = self._globals[table, type, value] = self._new_name(table, type)
            with builder.insertion_guard():
                builder.at_start(table.regions[0].entry).create(
                    memref.GLOBAL,
                    sym_name=name,
                    sym_visibility="private",
                    type=type,
                    initial_value=value,
                    constant=True,
                    alignment=self._alignment,
                )
        return SymbolRefAttr.get(self._globals[table, type, value])

    def _read(self, table: Operation) -> None:
        members = SymbolTables().members(table)
        self._names[table] = set(members)
        for name, op in members.items():
            if not (isinstance(op, memref.GlobalOp) and op.constant):
                continue
            if (op.alignment.value if op.alignment else None) == self._alignment:
                self._globals[table, op.type, op.initial_value] = name

    def _new_name(self, table: Operation, type: MemRefType) -> str:
        name = stem = f"__constant_{'x'.join(map(str, type.shape))}x{type.element}"
        while name in self._names[table]:
            suffix = self._suffixes[stem] = self._suffixes.get(stem, -1) + 1
            name = f"{stem}_{suffix}"
        self._names[table].add(name)
        return name
