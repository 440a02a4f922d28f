"""A function made ready to run, and the interfaces through which ops say what they do."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from pyopt.execute.memory import Store, lanes_of
from pyopt.execute.rules import Rule, rules_of
from pyopt.execute.stops import InputError, Unsupported
from pyopt.execute.values import POISON, Datum, constant_cells, shape_of
from pyopt.ir import dialects
from pyopt.ir.attributes import UNIT, Attribute, spell_symbol
from pyopt.ir.core import Block, Operation
from pyopt.ir.dialects import Interface
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.symbols import SYMBOL_TABLE, SymbolTables, references_in, symbol_name
from pyopt.ir.types import MemRefType, ShapedType, element_type
from pyopt.rewrite.context import NO_ALIAS, NO_OVERFLOW

if TYPE_CHECKING:
    from pyopt.execute.machine import Machine

Runner = Callable[[Any, "Machine"], Datum]

_MODULES = "pyopt.execute.ops.{}"


class Global(NamedTuple):
    type: MemRefType
    initial: Attribute | None  # None if it is defined elsewhere, `UNIT` if it is uninitialized
    is_constant: bool


# `(op, machine)` gives the op's result, a list of its results, or None if it has none.
RUN: Interface[Runner] = Interface(_MODULES)
# `(op)` gives the rule of an op that works lane by lane, if its dialect has no lane functions.
ELEMENTWISE: Interface[Callable[[Any], Rule]] = Interface(_MODULES)
# `(op, machine)` gives the position of the successor that a branch takes.
SUCCESSOR: Interface[Callable[[Any, Machine], int]] = Interface(_MODULES)
# `(op)` describes the memory that a symbol stands for.
GLOBAL: Interface[Callable[[Any], Global]] = Interface(_MODULES)


class Program:
    """A run that breaks an assumption, or overflows in an affine expression, is undefined.

    A program that `is_rewritten` has made neither promise, and its affine expressions wrap.
    """

    def __init__(
        self,
        function: FunctionLike,
        assumptions: Iterable[str] = (),
        is_rewritten: bool = False,
        symbols: Mapping[str, Operation] | None = None,
    ) -> None:
        self.function = function
        # `no-alias` is about the caller and the outside world, which a rewrite does not change.
        self.assumptions = frozenset(a for a in assumptions if a == NO_ALIAS or not is_rewritten)
        self.is_rewritten = is_rewritten
        self.symbols = symbols or symbols_around(function, SymbolTables())
        self.plans: dict[Block, list[tuple[Runner, Operation]]] = {}
        self._initial_stores: dict[str, Store] = {}

    @cached_property
    def reached(self) -> list[Operation]:
        """The function, and every symbol that it mentions, directly or not."""
        reached: list[Operation] = [self.function]
        seen = set(reached)
        for symbol in reached:
            for attr in {attr: None for op in symbol.walk() for attr in op.attrs.values()}:
                for reference in references_in(attr):
                    target = self.symbols.get(reference.path[0])
                    if target is not None and target not in seen:
                        seen.add(target)
                        reached.append(target)
        return reached

    @cached_property
    def ops(self) -> list[Operation]:
        return [op for symbol in self.reached for op in symbol.walk()]

    @cached_property
    def globals(self) -> dict[str, Global]:
        """By name, with its `@`."""
        found = {name: (GLOBAL.of(op), op) for name, op in self.symbols.items()}
        return {spell_symbol(name): ask(op) for name, (ask, op) in found.items() if ask}

    @cached_property
    def variables(self) -> dict[str, Global]:
        """The globals that may change."""
        return {name: found for name, found in self.globals.items() if not found.is_constant}

    def initial_store(self, name: str) -> Store:
        """What a global holds at first. Copy it before writing to it."""
        if name not in self._initial_stores:
            type, initial, _ = self.globals[name]
            store = self._initial_stores[name] = blank_store(type, type.shape)
            if initial is not None:
                store.cells, store.default = (
                    ({}, POISON) if initial is UNIT else constant_cells(initial)
                )
        return self._initial_stores[name]

    def plan(self, block: Block) -> list[tuple[Runner, Operation]]:
        """What to run for each op. A terminator is left to the op around it, unless it acts."""
        ops = [op for op in block.ops if not op.definition.is_terminator or RUN.of(op)]
        plan = self.plans[block] = [(self._runner(op), op) for op in ops]
        return plan

    def _runner(self, op: Operation) -> Runner:
        if not op.definition.is_registered:
            return _run_unknown
        if run := RUN.of(op):
            return run
        find_rule = ELEMENTWISE.of(op)
        rules = [find_rule(op)] if find_rule else rules_of(op, NO_OVERFLOW in self.assumptions)
        if rules is None:
            return refuse
        if len(rules) > 1 or isinstance(op.result.type, ShapedType):
            return lambda op, machine: [machine.map(r, *machine.all(op.operands)) for r in rules]
        return lambda op, machine: machine.apply(rules[0], *machine.all(op.operands))


def symbols_around(function: Operation, tables: SymbolTables) -> dict[str, Operation]:
    table = function.parent_op
    return tables.members(table) if table else {}


def blank_store(type: ShapedType, sizes: Sequence[int]) -> Store:
    """Zeros, enough for a row-major memref or tensor of that type with these sizes."""
    lanes = shape_of(type.element) if lanes_of(type.element) > 1 else ()
    return Store(element_type(type.element), (*sizes, *lanes))


def functions_in(root: Operation) -> dict[str, FunctionLike]:
    """The functions with a body, by their path from `root`: `inner::name`."""
    if isinstance(root, FunctionLike):
        return {} if root.is_external else {root.sym_name.value: root}
    found: dict[str, FunctionLike] = {}
    tables = 0
    for op in [op for region in root.regions for block in region.blocks for op in block.ops]:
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


def _run_unknown(op: Operation, machine: Machine) -> Datum:
    # An op of an upstream dialect has a meaning, by which another tool may have moved it.
    if op.regions or op.successors or op.definition.dialect in dialects.PARTIAL:
        refuse(op, machine)
    return machine.call_outside(op, f'"{op.name}"', op.operands)


def refuse(op: Operation, machine: Machine) -> Datum:
    raise Unsupported(f"'{op.name}'")
