"""Runs each loop's body once, on an arbitrary iteration, so that its trip count does not matter.

Entering a loop and ending an iteration are events in the trace, which show the bounds, the carried
values and all memory. After one, all of those are unknowns again. If two versions have equal traces
on every path, they are in equal states at each iteration, by induction. That is so when a rewrite
has kept the loops and changed only what is in and between them.

A rewrite that unrolls or peels has kept only the outer loops, so the inner ones can be run in full.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from pyopt.execute.checker.symbolic.domain import Symbolic
from pyopt.execute.checker.symbolic.stores import SymbolicStore
from pyopt.execute.checker.symbolic.unknowns import unknown
from pyopt.execute.interpreter.budget import Budget
from pyopt.execute.interpreter.conflicts import WRITE, Access, RaceWatcher
from pyopt.execute.interpreter.machine import Loop, Machine
from pyopt.execute.interpreter.outcomes import Event, Typed
from pyopt.execute.interpreter.stops import Stop, Unsupported
from pyopt.execute.interpreter.terms import Int, all_of, any_of
from pyopt.execute.interpreter.values import POISON, Datum, Grid, scalars_of
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import LoopLike
from pyopt.ir.types import INDEX, MemRefType, Type


class EndOfIteration(Stop):
    """A path that goes into a loop's body ends with it. Another goes on after the loop."""


def loop_heights(ops: Sequence[Operation]) -> dict[Operation, int]:
    """How many levels of loops each loop holds. `ops` has each op before those inside it."""
    below: dict[Operation | None, int] = {}
    for op in reversed(ops):
        levels = below.setdefault(op, 0) + isinstance(op, LoopLike)
        below[op.parent_op] = max(below.get(op.parent_op, 0), levels)
    return {op: below[op] for op in ops if isinstance(op, LoopLike)}


class Footprint:
    """What a path accesses within parallel loops. AFTER can have no race that BEFORE has not, if
    each of its accesses is one of BEFORE's, within the same parallel loops.
    """

    def __init__(self) -> None:
        self.loops: list[str] = []
        self.accesses: list[tuple[frozenset[str], str, Int, str]] = []

    def note(self, access: Access, machine: Machine) -> None:
        if access.store.name:  # or else this iteration has allocated it
            self.accesses.append(
                (frozenset(self.loops), access.store.name, access.address, access.kind)
            )

    def may_add_races_to(self, before: Footprint) -> Int:
        def is_new(loops: frozenset[str], name: str, address: Int, kind: str) -> Int:
            return all_of(
                address != its_address
                for its_loops, its_name, its_address, its_kind in before.accesses
                if loops <= its_loops and name == its_name and its_kind in (kind, WRITE)
            )

        return any_of([is_new(*access) for access in self.accesses])


class InductiveMachine(Machine):
    """The loops in `unrolled` run in full."""

    domain: Symbolic

    def __init__(self, unrolled: Collection[Operation], domain: Symbolic, budget: Budget) -> None:
        super().__init__(domain, budget)
        self.table = domain.table
        self.unrolled = unrolled
        self.footprint = Footprint()

    def run_loop(self, loop: Loop, carried: list[Datum]) -> list[Datum]:
        # A rewrite may well drop a loop of one iteration.
        is_short = all((upper - lower <= step) is True for lower, upper, step in loop.ranges)
        if is_short or loop.op in self.unrolled:
            return super().run_loop(loop, carried)
        if any(isinstance(watcher, RaceWatcher) for watcher in self.heap.watchers):
            raise Unsupported("a loop within a parallel loop that runs in full, by induction")
        for _, _, step in loop.ranges:
            self.require(step > 0, "the step of the loop is not positive")
        bounds = [Typed(number, INDEX) for numbers in loop.ranges for number in numbers]
        self._cut(loop, f"loop up to {loop.greatest}", bounds, carried)
        label, stores = f"loop {len(self.outcome.trace)}", self._stores()
        # The arbitrary state must include poison if the real one may, as fresh memory does.
        has_poison = _may_hold_poison(carried, stores)
        for store in stores:
            store.forget(f"{store.name} in {label}", has_poison)
        types = enumerate(loop.types)
        state = [self._arbitrary(f"value {i} of {label}", type, has_poison) for i, type in types]
        if not self.table.variable(f"{label} is entered", 0, 1):
            return state
        point = [self._index(f"index {i} of {label}", loop, i) for i in range(len(loop.ranges))]
        frees = self.heap.frees
        if loop.is_parallel:
            self.footprint.loops.append(label)
            self.heap.watchers = [
                *self.heap.watchers,
                *[self.footprint] * (self.footprint not in self.heap.watchers),
            ]
        state = loop.body(point, state)
        self._cut(loop, "end of iteration", [], state)
        if _may_hold_poison(state, stores) and not has_poison:
            raise Unsupported("a loop that makes poison, by induction")
        if self.heap.frees != frees:
            raise Unsupported("a loop that frees memory, by induction")
        raise EndOfIteration

    def _stores(self) -> list[SymbolicStore]:
        """All memory that may change. The function's own is paired up in order of allocation."""
        for number, store in enumerate(self.domain.stores):
            if not store.name:
                self.domain.expose(store, f"%own{number}")
        return [store for store in self.domain.stores if store.name in self.domain.outside]

    def _cut(self, loop: Loop, what: str, bounds: list[Typed], carried: Sequence[Datum]) -> None:
        """Records the state."""
        stores, operands = self._stores(), list(map(Typed, carried, loop.types))
        self.outcome.trace.append(
            Event(loop.op, what, bounds + operands, self.outside.snapshot(stores))
        )

    def _arbitrary(self, name: str, type: Type, has_poison: bool) -> Datum:
        if isinstance(type, MemRefType):
            raise Unsupported("a loop that carries a memref, by induction")
        datum = unknown(self.table, name, type)
        scalars = scalars_of(datum)
        self.spend(len(scalars))
        if has_poison:
            tests = [
                self.table.variable(f"{name} {i} is poison", 0, 1) for i in range(len(scalars))
            ]
            scalars = [POISON if test else scalar for test, scalar in zip(tests, scalars)]
        return Grid(datum.shape, scalars) if isinstance(datum, Grid) else scalars[0]

    def _index(self, name: str, loop: Loop, dimension: int) -> Int:
        lower, upper, step = loop.ranges[dimension]
        if isinstance(lower, int) and isinstance(upper, int) and lower < upper:
            index = self.table.variable(name, lower, upper - 1)
        else:
            index = self.table.variable(name, -loop.greatest - 1, loop.greatest)
        if not self.program.is_rewritten:
            self.require((lower <= index) & (index < upper), "the loop is empty")
            if isinstance(step, int):
                self.require((index - lower) % step == 0, "the loop skips this index")
        return index


def _may_hold_poison(carried: Sequence[Datum], stores: Sequence[SymbolicStore]) -> bool:
    is_carried = any(scalar is POISON for datum in carried for scalar in scalars_of(datum))
    return is_carried or any(store.may_hold_poison for store in stores)
