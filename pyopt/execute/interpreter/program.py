"""A function made ready to run, and the interfaces through which ops say what they do."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Final, NoReturn, TypeAlias

from pyopt.execute.interpreter.control_flow import ControlFlow
from pyopt.execute.interpreter.rules import OP_MODULES, Rule, overflow_test, rules_of
from pyopt.execute.interpreter.scopes import Scope
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.values import POISON, Datum, scalars_of
from pyopt.ir.core import Block, Operation, Region
from pyopt.ir.dialects import Interface, is_foreign
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.symbols import references_in
from pyopt.ir.types import FunctionType, ShapedType, VectorType
from pyopt.rewrite.context import IN_BOUNDS, NO_OVERFLOW, NON_EMPTY

if TYPE_CHECKING:
    from pyopt.execute.interpreter.machine import Machine

# An op's result, a list of its results, or None if it has none.
Results: TypeAlias = "Datum | Sequence[Datum] | None"
Runner: TypeAlias = Callable[[Any, "Machine"], Results]

_LANES_A_STEP: Final = 4  # of a large vector or constant, which an op makes in one go
_LARGE: Final = 4096

# `(op, machine)` runs the op.
RUN: Interface[Runner] = Interface(OP_MODULES)
# `(op)` gives the rule of an op that works lane by lane, if its dialect has no lane functions.
ELEMENTWISE: Interface[Callable[[Any], Rule]] = Interface(OP_MODULES)
# `(op, machine)` gives the position of the successor that a branch takes.
SUCCESSOR: Interface[Callable[[Any, Machine], int]] = Interface(OP_MODULES)


class Program:
    """A run that breaks an assumption, or overflows in an affine expression, is undefined.

    In a program that `is_rewritten`, affine expressions wrap, and loops and transfers have made no
    promises: a rewrite may well add an empty loop.

    `signature` is the function's type as its caller sees it, if that was before bufferization or
    before the lowering to the llvm dialect.
    """

    def __init__(
        self,
        function: FunctionLike,
        assumptions: Iterable[str] = (),
        is_rewritten: bool = False,
        scope: Scope | None = None,
        signature: FunctionType | None = None,
    ) -> None:
        self.function = function
        self.signature = signature or FunctionType.get(
            function.function_type.inputs, function.function_type.results
        )
        self.assumptions = frozenset(assumptions) - (
            {IN_BOUNDS, NON_EMPTY} if is_rewritten else set()
        )
        self.is_rewritten = is_rewritten
        self.scope = scope or Scope(function.parent_op)
        self.flows: dict[Region, ControlFlow] = {}
        self.plans: dict[Block, list[tuple[Runner, Operation]]] = {}

    def symbol(self, name: str) -> Operation | None:
        """The function may be a copy that is not in its scope."""
        is_own = name == self.function.sym_name.value
        return self.function if is_own else self.scope.symbols.get(name)

    @cached_property
    def exclusive(self) -> list[int]:
        """The `llvm.noalias` arguments, whose memory can be reached in no other way."""
        positions = range(len(self.signature.inputs))
        if len(positions) != len(self.function.body.entry.args):
            return []
        return [k for k in positions if "llvm.noalias" in self.function.attrs_of_argument(k)]

    @cached_property
    def reached(self) -> list[Operation]:
        """The function, and every symbol that it mentions, directly or not."""
        reached: list[Operation] = [self.function]
        seen = set(reached)
        for symbol in reached:
            for attr in {attr: None for op in symbol.walk() for attr in op.attrs.values()}:
                for reference in references_in(attr):
                    target = self.symbol(reference.path[0])
                    if target is not None and target not in seen:
                        seen.add(target)
                        reached.append(target)
        return reached

    @cached_property
    def ops(self) -> list[Operation]:
        return [op for symbol in self.reached for op in symbol.walk()]

    def flow(self, region: Region) -> ControlFlow:
        if region not in self.flows:
            self.flows[region] = ControlFlow(region)
        return self.flows[region]

    def plan(self, block: Block) -> list[tuple[Runner, Operation]]:
        """What to run for each op. A terminator is left to the op around it, unless it acts."""
        ops = [op for op in block.ops if not op.definition.is_terminator or RUN.of(op)]
        plan = self.plans[block] = [(_charged_up_front(self.runner(op), op), op) for op in ops]
        return plan

    def runner(self, op: Operation) -> Runner:
        if not op.definition.is_registered:
            return _run_unknown
        if run := RUN.of(op):
            return run
        rules = lane_rules(op)
        if rules is None:
            return refuse
        if NO_OVERFLOW in self.assumptions and (test := overflow_test(rules[0])):
            return partial(_run_without_overflow, rules[0], test)
        if len(rules) > 1 or isinstance(op.result.type, ShapedType):
            return lambda op, machine: [machine.map(r, *machine.all(op.operands)) for r in rules]
        return lambda op, machine: machine.apply(rules[0], *machine.scalars(op.operands))


def may_be_replaced(function: FunctionLike) -> bool:
    """Whether it says that the linker may pick another definition."""
    return function.is_interposable and any(name.endswith("linkage") for name in function.attrs)


def lane_rules(op: Operation) -> list[Rule] | None:
    """One for each result, if the op works lane by lane."""
    find_rule = ELEMENTWISE.of(op)
    return [find_rule(op)] if find_rule else rules_of(op)


def _charged_up_front(run: Runner, op: Operation) -> Runner:
    """The budget must allow for a huge vector or constant before it is made."""
    made = [t for t in op.result_types if isinstance(t, VectorType) or "value" in op.attrs]
    lanes = sum([t.size for t in made if isinstance(t, ShapedType) and t.is_static])
    if lanes < _LARGE or not op.definition.has_no_effects:
        return run

    def pay_and_run(op: Operation, machine: Machine) -> Results:
        machine.spend(lanes // _LANES_A_STEP)
        return run(op, machine)

    return pay_and_run


def _run_without_overflow(rule: Rule, test: Rule, op: Operation, machine: Machine) -> Datum:
    operands = machine.all(op.operands)
    for is_exact in scalars_of(machine.map(test, *operands)):
        machine.promise(NO_OVERFLOW, True if is_exact is POISON else is_exact)
    return machine.map(rule, *operands)


def _run_unknown(op: Operation, machine: Machine) -> Results:
    if op.regions or op.successors or not is_foreign(op):
        refuse(op, machine)
    return machine.outside.call(op, f'"{op.name}"', op.operands)


def refuse(op: Operation, machine: Machine) -> NoReturn:
    raise Unsupported(f"'{op.name}'")
