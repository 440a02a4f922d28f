"""The domain of terms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyopt.dialects.common.semantics import Poison, Undefined
from pyopt.execute.checker.symbolic.stores import SymbolicStore
from pyopt.execute.checker.symbolic.unknowns import Placement, Unknowns, unknown
from pyopt.execute.interpreter import terms as t
from pyopt.execute.interpreter.cases import all_cases
from pyopt.execute.interpreter.domain import Domain
from pyopt.execute.interpreter.memory import (
    OUTSIDE,
    VARIABLE,
    Allocation,
    Lifetime,
    Store,
    View,
    blank_store,
    byte_size,
)
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.rules import Rule
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.terms import Int, Term, negation
from pyopt.execute.interpreter.values import POISON, Datum, Grid, Shape, scalar_range
from pyopt.ir.types import Type

HIGHEST_ADDRESS: Final = 1 << 57


class Symbolic(Domain):
    """Where BEFORE is undefined, nothing is asked of AFTER, so BEFORE's requirements narrow the
    path. AFTER's are decided, and a path on which one fails is a fault.

    Uninitialized memory holds poison. If it `is_filled`, it holds unknowns instead, which are the
    same for the n-th allocation of each version.
    """

    def __init__(self, program: Program, unknowns: Unknowns, is_filled: bool = False) -> None:
        super().__init__(program)
        self.is_filled = is_filled
        self.fillings = 0
        self.addressed: dict[Store, int] = {}
        self.given: list[Allocation] = []  # the arguments' and the globals'
        self.unknowns = unknowns
        self.explorer = unknowns.explorer
        self.table = unknowns.table
        self.stores: list[SymbolicStore] = []

    def arguments(self) -> list[Datum]:
        self.globals = {
            placed.name: self._view(placed, VARIABLE) for placed in self.unknowns.globals
        }
        return [
            self._view(a, OUTSIDE) if isinstance(a, Placement) else a
            for a in self.unknowns.arguments
        ]

    def _view(self, placed: Placement, origin: str) -> View:
        if placed.heap not in self.outside:
            store = self.adopt(blank_store(placed.type, ()))
            store.forget(placed.heap)
            self.expose(store, placed.heap)
        allocation = Allocation(
            self.outside[placed.heap], placed.start, placed.size, Lifetime(origin)
        )
        self.given.append(allocation)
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

    def uninitialized(self, blank: Store) -> Store:
        blank.default, self.has_uninitialized = POISON, not self.is_filled
        store = self.adopt(blank)
        if self.is_filled:
            self.fillings += 1
            store.forget(f"uninitialized memory {self.fillings}")
            store.default = 0
        return store

    def uninitialized_grid(self, element: Type, shape: Shape) -> Grid:
        grid = super().uninitialized_grid(element, shape)
        self.stores.pop()  # it is no memory
        return grid

    def external_constant(self, name: str) -> Store:
        store = self.adopt(self.program.scope.initial_store(name))
        store.forget(name)
        return store

    def base_address(self, store: Store) -> Int:
        """The function's own memory may be anywhere else in the other version."""
        is_shared = any(allocation.store is store for allocation in self.given)
        number = self.addressed.setdefault(store, len(self.addressed))
        name = store.name if is_shared else f"store {number}, {self.program.is_rewritten}"
        alignment = max(store.alignment, byte_size(store.element))
        return (
            self.table.variable(f"address of {name}", 1, HIGHEST_ADDRESS // alignment) * alignment
        )

    def release(self, allocation: Allocation) -> list[Lifetime]:
        """Arguments that overlap are parts of one allocation."""
        shared = [other for other in self.given if other.store is allocation.store.root]
        freed = next((other for other in shared if other.lifetime is allocation.lifetime), None)
        if freed is None or len(shared) == 1:
            return super().release(allocation)
        return [
            other.lifetime
            for other in shared
            if other is freed
            or (other.start < freed.start + freed.size) & (freed.start < other.start + other.size)
        ]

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

    def apply(self, rule: Rule, operands: Sequence[Int]) -> Int:
        for operand in operands:
            if isinstance(operand, Term):
                break
        else:
            return self._apply_to_numbers(rule, operands)
        if rule.is_opaque:
            return self._apply_opaque(rule, operands)

        def compute() -> Int:
            try:
                return rule.function(*operands)
            except (TypeError, AttributeError):  # terms have no `pow`, and no count of bits
                return self._apply_opaque(rule, operands)

        cases = all_cases(self.table, compute, {})
        if not self.holds(negation(cases.is_undefined)):
            raise Undefined("these operands are not allowed")
        if cases.is_poison or cases.value is None:
            raise Poison
        return cases.value

    def _apply_to_numbers(self, rule: Rule, operands: Sequence[Int]) -> Int:
        """An open result may be pyopt's choice in BEFORE, and in AFTER only if BEFORE made it."""
        if rule.is_opaque and rule.is_open(operands):
            choice = rule.label, *(sorted(operands) if rule.commutes else operands)
            if not self.program.is_rewritten:
                self.unknowns.open_results.add(choice)
            elif choice not in self.unknowns.open_results:
                return self._apply_opaque(rule, operands)
        return super().apply(rule, operands)

    def _apply_opaque(self, rule: Rule, operands: Sequence[Int]) -> Int:
        low, high = scalar_range(rule.result)
        ordered = t.in_order(*operands) if rule.commutes else tuple(operands)
        result = self.table.make(t.CALL, ordered, low, high + rule.is_partial, rule.label)
        if rule.is_partial and result > high:
            raise Poison
        if rule.breaks_promise and rule.breaks_promise([*operands, result]):
            raise Poison
        return result
