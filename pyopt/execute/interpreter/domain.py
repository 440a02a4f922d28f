"""All that differs between running on numbers and running on terms."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence

from pyopt.execute.interpreter.memory import CONSTANT, Allocation, Lifetime, Store, View
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.rules import Rule
from pyopt.execute.interpreter.terms import Int, choose
from pyopt.execute.interpreter.values import POISON, Datum, Grid, Shape, checked_size, row_major
from pyopt.ir.types import MemRefType, Type


class Domain(ABC):
    """The values and the surroundings of one run.

    `outside` holds, by name, the stores that the caller and external code can reach.
    """

    def __init__(self, program: Program) -> None:
        self.program = program
        self.outside: dict[str, Store] = {}
        self.globals: dict[str, View] = {}
        self.is_adverse = True  # whether external code overwrites all that it can reach
        self.has_uninitialized = False  # whether the run has made any such memory
        self.has_open_result = False

    @abstractmethod
    def arguments(self) -> list[Datum]:
        """Lays out the arguments, and the globals that may change."""

    @abstractmethod
    def adopt(self, store: Store) -> Store:
        """A private copy of `store` that takes this domain's addresses."""

    @abstractmethod
    def uninitialized(self, blank: Store) -> Store:
        """A new store like `blank`, whose contents MLIR leaves open."""

    @abstractmethod
    def external_constant(self, name: str) -> Store:
        """The contents of a constant global that is defined elsewhere."""

    @abstractmethod
    def base_address(self, store: Store) -> Int:
        """Where the store starts, in bytes."""

    @abstractmethod
    def external_result(self, type: Type, event: int, position: int) -> Datum:
        """What external code returns. It is the same in every run that gets as far."""

    @abstractmethod
    def scramble(self, store: Store, event: int) -> None:
        """External code writes to a store."""

    def holds(self, condition: Int) -> bool:
        """Checks a condition whose failure is undefined behaviour."""
        return bool(condition)

    def assume(self, condition: Int) -> bool:
        """Checks a condition whose failure means that the input is skipped."""
        return bool(condition)

    def knows(self, condition: Int) -> bool:
        """Whether a condition is sure to hold, without deciding it."""
        return condition is True

    def apply(self, rule: Rule, operands: Sequence[Int]) -> Int:
        self.has_open_result = self.has_open_result or rule.is_open(operands)
        return rule.function(*operands)

    def select(self, condition: Int, a: Int, b: Int) -> Int:
        return choose(condition, a, b)

    def uninitialized_grid(self, element: Type, shape: Shape) -> Grid:
        store = self.uninitialized(Store(element, shape))
        if store.default is POISON:
            return Grid.filled(shape, POISON)
        return Grid(shape, [store.load(address) for address in range(checked_size(shape))])

    def release(self, allocation: Allocation) -> list[Lifetime]:
        """The lifetimes that end when the allocation is freed."""
        allocation.store.root.is_freed = True
        return [allocation.lifetime]

    def note_iteration(self, count: int) -> None:  # noqa: B027
        """A loop whose end depends on a term has just decided to run `count` iterations or more."""

    def global_view(self, name: str) -> View:
        if name not in self.globals:
            scope = self.program.scope
            if name in scope.external_constants:
                store = self.external_constant(name)
            else:
                store = self.adopt(scope.initial_store(name))
            store.name, store.alignment = name, scope.globals[name].alignment
            allocation = Allocation(store, 0, store.size, Lifetime(CONSTANT))
            self.globals[name] = whole_view(allocation, self.program.scope.globals[name].type)
        return self.globals[name]

    def expose(self, store: Store, name: str) -> Store:
        store.name = name
        self.outside[name] = store
        return store


def whole_view(allocation: Allocation, type: MemRefType) -> View:
    return View(allocation, type.element, 0, type.shape, row_major(type.shape), True)
