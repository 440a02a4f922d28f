"""The domain of terms."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pyopt.dialects.common.semantics import Poison, Undefined
from pyopt.execute.checker.symbolic.stores import SymbolicStore
from pyopt.execute.checker.symbolic.unknowns import Placement, Unknowns, unknown
from pyopt.execute.interpreter import terms as t
from pyopt.execute.interpreter.domain import Domain
from pyopt.execute.interpreter.memory import OUTSIDE, Allocation, Lifetime, Store, View, blank_store
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.rules import Rule
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.terms import Int, Table, Term, choose, negation
from pyopt.execute.interpreter.values import Datum, Scalar, scalar_range
from pyopt.ir.types import Type


class Symbolic(Domain):
    """Where BEFORE is undefined, nothing is asked of AFTER, so BEFORE's requirements narrow the
    path. AFTER's are decided, and a path on which one fails is a fault.
    """

    def __init__(self, program: Program, unknowns: Unknowns) -> None:
        super().__init__(program)
        self.unknowns = unknowns
        self.explorer = unknowns.explorer
        self.table = unknowns.table
        self.stores: list[SymbolicStore] = []

    def arguments(self) -> list[Datum]:
        self.globals = {placed.name: self._view(placed) for placed in self.unknowns.globals}
        return [self._view(a) if isinstance(a, Placement) else a for a in self.unknowns.arguments]

    def _view(self, placed: Placement) -> View:
        if placed.heap not in self.outside:
            store = self.adopt(blank_store(placed.type, ()))
            store.forget(placed.heap)
            self.expose(store, placed.heap)
        allocation = Allocation(
            self.outside[placed.heap], placed.start, placed.size, Lifetime(OUTSIDE)
        )
        return View(
            allocation, placed.type.element, placed.offset, placed.sizes, placed.strides, True
        )

    def global_view(self, name: str) -> View:
        if name in self.program.scope.variables and name not in self.globals:
            raise Unsupported(f"on unknown inputs, as {name} is not a variable in both versions")
        return super().global_view(name)

    def adopt(self, store: Store) -> SymbolicStore:
        self.stores.append(SymbolicStore(self.table, store))
        return self.stores[-1]

    def external_result(self, type: Type, event: int, position: int) -> Datum:
        return unknown(self.table, f"result {position} of event {event}", type)

    def scramble(self, store: Store, event: int) -> None:
        assert isinstance(store, SymbolicStore)
        store.forget(f"{store.name} after event {event}")

    def holds(self, condition: Int) -> bool:
        return bool(condition) if self.program.is_rewritten else self.assume(condition)

    def assume(self, condition: Int) -> bool:
        return self.explorer.assume(condition)

    def knows(self, condition: Int) -> bool:
        return self.explorer.knows(condition)

    def note_iteration(self, count: int) -> None:
        if not self.program.is_rewritten:
            self.explorer.limit_iterations(count)

    def apply(self, rule: Rule, operands: Sequence[Scalar]) -> Scalar:
        for operand in operands:
            if isinstance(operand, Term):
                break
        else:
            return super().apply(rule, operands)
        if rule.is_opaque:
            return self._apply_opaque(rule, operands)

        def compute() -> Int:
            try:
                return rule.function(*operands)
            except (TypeError, AttributeError):  # terms have no `pow`, and no count of bits
                return self._apply_opaque(rule, operands)

        cases = _merged(self.table, compute, {})
        if not self.holds(negation(cases.is_undefined)):
            raise Undefined("these operands are not allowed")
        if cases.is_poison or cases.value is None:
            raise Poison
        return cases.value

    def _apply_opaque(self, rule: Rule, operands: Sequence[Scalar]) -> Int:
        low, high = scalar_range(rule.result)
        ordered = t.in_order(*operands) if rule.commutes else tuple(operands)
        result = self.table.make(t.CALL, ordered, low, high + rule.is_partial, rule.label)
        if rule.is_partial and result > high:
            raise Poison
        return result


class _Cases(NamedTuple):
    value: Int | None  # None if no case has one
    is_poison: Int = False
    is_undefined: Int = False


class _Fork(Exception):
    def __init__(self, condition: Term) -> None:
        self.condition = condition


def _merged(table: Table, compute: Callable[[], Int], taken: dict[Term, bool]) -> _Cases:
    """Runs every branch of a small pure function, and joins the results into one term.

    That lets `dialects.semantics` run on terms as it is written, without splitting the path.
    """

    def decide(condition: Term) -> bool:
        if condition not in taken:
            raise _Fork(condition)
        return taken[condition]

    outer, table.decide, table.limits = table.decide, decide, _limits(taken)
    try:
        return _Cases(compute())
    except Poison:
        return _Cases(None, is_poison=True)
    except Undefined:
        return _Cases(None, is_undefined=True)
    except _Fork as fork:
        condition = fork.condition
    finally:
        table.decide, table.limits = outer, {}
    a, b = (_merged(table, compute, {**taken, condition: answer}) for answer in (True, False))
    if a.value is None or b.value is None:
        value = b.value if a.value is None else a.value
    else:
        value = choose(condition, a.value, b.value)
    is_poison = choose(condition, a.is_poison, b.is_poison)
    return _Cases(value, is_poison, choose(condition, a.is_undefined, b.is_undefined))


def _limits(taken: dict[Term, bool]) -> dict[Term, int]:
    tests = [test.operands for test, answer in taken.items() if answer and test.kind == t.LESS]
    return {x: limit for x, limit in tests if isinstance(x, Term) and isinstance(limit, int)}
