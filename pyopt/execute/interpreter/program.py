"""A function made ready to run, and the interfaces through which ops say what they do."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Final

from pyopt.execute.interpreter.rules import Rule, overflow_test, rules_of
from pyopt.execute.interpreter.scopes import OP_MODULES, Scope
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.values import POISON, Datum, scalars_of
from pyopt.ir.core import Block, Operation
from pyopt.ir.dialects import Interface
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.symbols import references_in
from pyopt.ir.types import ShapedType
from pyopt.rewrite.context import IN_BOUNDS, NO_OVERFLOW, NON_EMPTY

if TYPE_CHECKING:
    from pyopt.execute.interpreter.machine import Machine

Runner = Callable[[Any, "Machine"], Datum]

# Their ops have a meaning, by which another tool may have moved them, so they are not external.
_UPSTREAM_DIALECTS: Final = frozenset(
    """acc amdgpu amx arm_neon arm_sme arm_sve async bufferization complex emitc gpu linalg llvm
    ml_program nvgpu nvvm omp ptr quant rocdl shape shard sparse_tensor spirv tosa transform
    x86vector xegpu""".split()  # noqa: SIM905
)

# `(op, machine)` gives the op's result, a list of its results, or None if it has none.
RUN: Interface[Runner] = Interface(OP_MODULES)
# `(op)` gives the rule of an op that works lane by lane, if its dialect has no lane functions.
ELEMENTWISE: Interface[Callable[[Any], Rule]] = Interface(OP_MODULES)
# `(op, machine)` gives the position of the successor that a branch takes.
SUCCESSOR: Interface[Callable[[Any, Machine], int]] = Interface(OP_MODULES)


class Program:
    """A run that breaks an assumption, or overflows in an affine expression, is undefined.

    In a program that `is_rewritten`, affine expressions wrap, and loops and transfers have made no
    promises: a rewrite may well add an empty loop.
    """

    def __init__(
        self,
        function: FunctionLike,
        assumptions: Iterable[str] = (),
        is_rewritten: bool = False,
        scope: Scope | None = None,
    ) -> None:
        self.function = function
        self.assumptions = frozenset(assumptions) - (
            {IN_BOUNDS, NON_EMPTY} if is_rewritten else set()
        )
        self.is_rewritten = is_rewritten
        self.scope = scope or Scope(function.parent_op)
        self.plans: dict[Block, list[tuple[Runner, Operation]]] = {}

    def symbol(self, name: str) -> Operation | None:
        """The function may be a copy that is not in its scope."""
        is_own = name == self.function.sym_name.value
        return self.function if is_own else self.scope.symbols.get(name)

    @cached_property
    def exclusive(self) -> list[int]:
        """The `llvm.noalias` arguments, whose memory can be reached in no other way."""
        positions = range(len(self.function.function_type.inputs))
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
        rules = [find_rule(op)] if find_rule else rules_of(op)
        if rules is None:
            return refuse
        if NO_OVERFLOW in self.assumptions and (test := overflow_test(op, rules[0])):
            return partial(_run_without_overflow, rules[0], test)
        if len(rules) > 1 or isinstance(op.result.type, ShapedType):
            return lambda op, machine: [machine.map(r, *machine.all(op.operands)) for r in rules]
        return lambda op, machine: machine.apply(rules[0], *machine.all(op.operands))


def _run_without_overflow(rule: Rule, test: Rule, op: Operation, machine: Machine) -> Datum:
    operands = machine.all(op.operands)
    for is_exact in scalars_of(machine.map(test, *operands)):
        machine.promise(NO_OVERFLOW, is_exact is POISON or is_exact)
    return machine.map(rule, *operands)


def _run_unknown(op: Operation, machine: Machine) -> Datum:
    if op.regions or op.successors or op.definition.dialect in _UPSTREAM_DIALECTS:
        refuse(op, machine)
    return machine.call_outside(op, f'"{op.name}"', op.operands)


def refuse(op: Operation, machine: Machine) -> Datum:
    raise Unsupported(f"'{op.name}'")
