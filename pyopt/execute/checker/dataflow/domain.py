"""The domain of a dataflow proof: affine integers are exact terms, and all else is data."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Final, NoReturn

from pyopt.dialects.common.semantics import BrokenPromise
from pyopt.execute.checker.dataflow.graph import Array, Computation, Graph, Input
from pyopt.execute.checker.dataflow.integer_sets import IntegerSets, Mismatch, Site
from pyopt.execute.interpreter import terms as t
from pyopt.execute.interpreter.cases import Cases, Fork, all_cases
from pyopt.execute.interpreter.domain import Domain
from pyopt.execute.interpreter.memory import Store
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.rules import Rule
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.terms import Int, Term, negation
from pyopt.execute.interpreter.values import Grid, Shape, scalar_range
from pyopt.ir.types import I64, Type

POISON_LABEL: Final = "poison"
UNINITIALIZED_LABEL: Final = "uninitialized"
CHECKS: Final = "checks"

_ANY: Final = 1 << 256  # bounds a value of any type


class Dataflow(Domain):
    """`site` is where the evaluator is.

    A requirement on induction variables narrows the parameters if BEFORE makes it, and is proved if
    AFTER does. One on data is a step in the chain of `CHECKS`, which is compared like a result.
    """

    def __init__(self, program: Program, sets: IntegerSets, deadline: float) -> None:
        super().__init__(program)
        self.sets = sets
        self.table = sets.table
        self.graph = Graph(sets, deadline)
        self.root = self.site = Site(sets.universe(0))
        self.chains: dict[str, Array] = {}
        self.poison = self.table.make(t.CALL, (), -_ANY, _ANY, POISON_LABEL)
        self.makes_poison = False  # whether any data may be poison
        self.unset = self.table.make(t.CALL, (), -_ANY, _ANY, UNINITIALIZED_LABEL)

    # The arguments are in `parameters`, memory in `heap`, and external code in `views`.

    def arguments(self) -> NoReturn:
        raise NotImplementedError

    def adopt(self, store: Store) -> NoReturn:
        raise Unsupported("this use of memory in a proof by dataflow")

    def uninitialized(self, blank: Store) -> NoReturn:
        self.adopt(blank)

    def external_constant(self, name: str) -> NoReturn:
        raise Unsupported(f"{name} in a proof by dataflow")

    def external_result(self, type: Type, event: int, position: int) -> NoReturn:
        raise NotImplementedError

    def scramble(self, store: Store, event: int) -> NoReturn:
        raise NotImplementedError

    def base_address(self, store: Store) -> Int:
        address = self.table.variable(f"address of {store.name}", 1, (1 << 57) // store.alignment)
        self.sets.addresses.add(address)
        return address * store.alignment

    def uninitialized_grid(self, element: Type, shape: Shape) -> Grid:
        return Grid.filled(shape, self.unset)

    # Conditions

    def decide(self, condition: Term) -> bool:
        for guard, truth in self.site.guards:
            if guard is condition or negation(guard) is condition:
                return truth == (guard is condition)
        if self.knows(condition):
            return True
        if self.knows(negation(condition)):
            return False
        raise Fork(condition)

    def knows(self, condition: Int) -> bool:
        return self.sets.is_sure(condition, self.site)

    def assume(self, condition: Int) -> bool:
        if self.sets.is_affine(condition) and not self.site.guards:
            self.sets.assume(condition, self.site)
        return True

    def holds(self, condition: Int) -> bool:
        if self.site.guards or not self.sets.is_affine(condition):
            if not self.knows(condition):
                self.extend(CHECKS, "require", [condition])
        elif self.program.is_rewritten:
            self.prove(condition, "AFTER may be undefined")
        else:
            self.sets.assume(condition, self.site)
        return True

    def prove(self, condition: Int, otherwise: str) -> None:
        """For what the proof itself relies on, in either version."""
        parameters = self.sets.counterexamples(condition, self.site)
        if parameters is not None:
            raise Mismatch(otherwise, parameters)

    # Values

    def compute(
        self,
        function: Hashable,
        operands: Sequence[Int],
        type: Type | None = None,
        commutes: bool = False,
    ) -> Term:
        sites = self.graph.sites
        if not sites or sites[-1] is not self.site:
            sites.append(self.site)
        label = Computation(function, len(sites) - 1, commutes, self.program.is_rewritten)
        low, high = scalar_range(type) if type else (-_ANY, _ANY)
        return self.table.make(t.CALL, tuple(operands), low, high, label)

    def select(self, condition: Int, a: Int, b: Int) -> Int:
        if self.sets.is_affine(condition):
            return t.choose(condition, a, b)
        (a_low, a_high), (b_low, b_high) = t.bounds(a), t.bounds(b)
        chosen = self.compute("select", [condition, a, b])
        chosen.low, chosen.high = min(a_low, b_low, -1), max(a_high, b_high, 1)
        return chosen

    def apply(self, rule: Rule, operands: Sequence[Int]) -> Int:
        if not rule.is_opaque:
            if all(map(self.sets.is_affine, operands)):
                exact = self._exact(rule, operands)
                if exact is not None:
                    return exact
            cases = self._on_any_data(rule, operands)
            self.makes_poison |= _may_hold(cases.is_poison)
            if _may_hold(cases.is_undefined):
                self.extend(CHECKS, rule.label, operands)
        self.makes_poison |= rule.is_partial or rule.breaks_promise is not None
        self.graph.rules[rule.label] = rule
        return self.compute(rule.label, operands, rule.result, rule.commutes and len(operands) == 2)

    def _exact(self, rule: Rule, operands: Sequence[Int]) -> Int | None:
        """None if the result is not affine, or may be poison."""
        function = rule.function if self.program.is_rewritten else partial(_without_flags, rule)
        try:
            cases = all_cases(self.table, lambda: function(*operands), {})
        except (TypeError, AttributeError):  # terms have no `pow`, and no count of bits
            return None
        if cases.value is None or not self.sets.is_affine(cases.value):
            return None
        is_poison = self.sets.without_wraps(cases.is_poison, operands, self.site)
        if not self.knows(negation(is_poison)):
            return None
        self.holds(negation(cases.is_undefined))
        return self.sets.without_wraps(cases.value, operands, self.site)

    def _on_any_data(self, rule: Rule, operands: Sequence[Int]) -> Cases:
        types = rule.sources or [rule.result] * len(operands)
        unknowns = [
            self.table.variable(f"operand {k}", *scalar_range(type)) if isinstance(x, Term) else x
            for k, (x, type) in enumerate(zip(operands, types))
        ]
        try:
            return all_cases(self.table, lambda: rule.function(*unknowns), {})
        except (TypeError, AttributeError):
            return Cases(None, is_poison=True, is_undefined=True)

    # Arrays

    def read(self, array: Array, cell: Sequence[Int]) -> Term:
        low, high = scalar_range(array.element)
        return self.table.make(t.READ, (), low, high, self.graph.add(self.site, array, cell))

    def write(self, array: Array, cell: Sequence[Int], value: Int) -> None:
        """Under a condition on data, the cell gets either the value or what it held."""
        for guard, truth in reversed(self.site.guards[len(array.site.guards) :]):
            old = self.read(array, cell)
            value = self.select(guard, *((value, old) if truth else (old, value)))
        self.graph.add(self.site, array, cell, value)

    def chain(self, name: str) -> Array:
        """One cell that stands for the whole history of something, so that order matters."""
        if name not in self.chains:
            self.chains[name] = Array(name, I64, [], self.root, Input(name))
            self.chains[name].is_memory = name != CHECKS
        return self.chains[name]

    def extend(self, name: str, step: Hashable, operands: Sequence[Int]) -> Term:
        chain = self.chain(name)
        state = self.compute(step, [self.read(chain, []), *operands])
        self.write(chain, [], state)
        return state


def _may_hold(condition: Int) -> bool:
    return isinstance(condition, Term) or bool(condition)


def _without_flags(rule: Rule, *operands: int) -> int:
    """BEFORE's poison may be taken for any value."""
    try:
        return rule.function(*operands)
    except BrokenPromise as poison:
        return poison.without_flags
