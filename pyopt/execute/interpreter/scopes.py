"""The functions and globals of a module, as a running program finds them."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any, Final, NamedTuple

from pyopt.execute.interpreter.memory import Store, blank_store
from pyopt.execute.interpreter.rules import OP_MODULES
from pyopt.execute.interpreter.stops import InputError
from pyopt.execute.interpreter.values import POISON, constant_cells
from pyopt.ir.attributes import UNIT, Attribute, format_symbol
from pyopt.ir.core import Operation
from pyopt.ir.dialects import Interface
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.symbols import SYMBOL_TABLE, SymbolTables, symbol_name
from pyopt.ir.types import MemRefType

_LAYOUT_ATTRIBUTES: Final = ("dlti.", "llvm.data_layout")


class Global(NamedTuple):
    type: MemRefType
    initial: Attribute | None  # None if it is defined elsewhere, `UNIT` if it is uninitialized
    is_constant: bool
    alignment: int = 1


# `(op)` describes the memory that a symbol stands for.
GLOBAL: Interface[Callable[[Any], Global | None]] = Interface(OP_MODULES)


class Scope:
    """The symbols of one table. Globals go by their names with the `@`."""

    def __init__(self, table: Operation | None) -> None:
        self.table = table
        self.symbols = SymbolTables().members(table) if table else {}
        self._initial_stores: dict[str, Store] = {}

    @cached_property
    def globals(self) -> dict[str, Global]:
        found = {name: (GLOBAL.of(op), op) for name, op in self.symbols.items()}
        described = {format_symbol(name): ask(op) for name, (ask, op) in found.items() if ask}
        return {name: each for name, each in described.items() if each is not None}

    @cached_property
    def variables(self) -> dict[str, Global]:
        """The globals that may change."""
        return {name: found for name, found in self.globals.items() if not found.is_constant}

    @cached_property
    def constants(self) -> dict[str, Global]:
        return {name: found for name, found in self.globals.items() if found.is_constant}

    @cached_property
    def external_constants(self) -> dict[str, Global]:
        """The constants that are defined elsewhere, so that they may hold anything."""
        return {name: found for name, found in self.constants.items() if found.initial is None}

    @cached_property
    def inputs(self) -> dict[str, Global]:
        """The globals whose contents the module does not settle."""
        return self.variables | self.external_constants

    @cached_property
    def data_layout(self) -> list[str]:
        """What the modules around the functions say of the target."""
        tables = [self.table, *self.table.ancestors()] if self.table else []
        entries = [entry for table in tables for entry in table.attrs.items()]
        return [str(attr) for name, attr in entries if name.startswith(_LAYOUT_ATTRIBUTES)]

    def initial_store(self, name: str) -> Store:
        """What a global holds at first. Copy it before writing to it."""
        if name not in self._initial_stores:
            type, initial, *_ = self.globals[name]
            store = blank_store(type, type.shape)
            if initial is UNIT:
                store.default = POISON
            elif initial is not None:
                store.cells, store.default = constant_cells(initial)
            self._initial_stores[name] = store
        return self._initial_stores[name]


class Scopes(dict[Operation | None, Scope]):
    """The scope of each table, read once."""

    def __missing__(self, table: Operation | None) -> Scope:
        self[table] = Scope(table)
        return self[table]


def functions_in(root: Operation) -> dict[str, FunctionLike]:
    """The functions with a body, by their path from `root`: `inner::name`."""
    if isinstance(root, FunctionLike):
        return {} if root.is_external else {root.sym_name.value: root}
    found: dict[str, FunctionLike] = {}
    tables = 0
    for op in root.children():
        prefix = ""
        if op.has(SYMBOL_TABLE):
            prefix, tables = f"{symbol_name(op) or tables}::", tables + 1
        found |= {prefix + name: function for name, function in functions_in(op).items()}
    return found


def find_entry(root: Operation, name: str | None = None) -> FunctionLike:
    """The function of that name or path; by default `main`, or else the only one."""
    functions = functions_in(root)
    wanted = "main" if name is None else name.removeprefix("@")
    named = [f for f in functions.values() if f.sym_name.value == wanted]
    if wanted in functions:
        return functions[wanted]
    candidates = named or (list(functions.values()) if name is None else [])
    if len(candidates) == 1:
        return candidates[0]
    if not functions:
        raise InputError("there is no function with a body")
    problem = "say which function to run" if name is None else f"there is no function '{wanted}'"
    raise InputError(f"{problem}; the choices are: {', '.join(functions)}")
