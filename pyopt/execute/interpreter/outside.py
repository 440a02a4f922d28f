"""A run's externally observable effects: external calls, and the memory that they can reach."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Final

from pyopt.execute.interpreter.conflicts import WRITE, Access
from pyopt.execute.interpreter.memory import CONSTANT, Store, TableOfMemRefs, View
from pyopt.execute.interpreter.outcomes import Event, observed
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.values import Datum
from pyopt.ir.attributes import format_entries
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import CallLike
from pyopt.ir.types import INDEX
from pyopt.rewrite.context import NO_ALIAS

if TYPE_CHECKING:
    from pyopt.execute.interpreter.machine import Machine

_CELLS_A_STEP: Final = 8  # of a snapshot


def event_name(op: Operation, name: str) -> str:
    """The attributes of an op that is no call are part of what it does."""
    if isinstance(op, CallLike) or not op.attrs:
        return name
    return name + format_entries(sorted(op.attrs.items()), str)


class Outside:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.hidden: set[str] = set()  # `llvm.noalias` arguments that external code was not given
        self.events = Store(INDEX, ())  # each event writes its one cell, so that events can race
        self.events.name = "the order of external events"

    def record(self, op: Operation, what: str, operands: Sequence[Value] = ()) -> Event:
        """Add to the trace something that the outside sees."""
        machine = self.machine
        event = Event(op, what, [observed(machine[value], value.type) for value in operands], {})
        machine.outcome.trace.append(event)
        self.note_event()
        return event

    def note_event(self) -> None:
        self.machine.heap.note(Access(self.events, 0, WRITE))

    def call(self, op: Operation, name: str, operands: Sequence[Value]) -> list[Datum]:
        """External code reads all the memory that it can reach, and then writes to all of it."""
        machine, domain = self.machine, self.machine.domain
        is_call = isinstance(op, CallLike)
        given = self.escape(machine.all(operands))
        is_confined = not is_call and machine.assumes(NO_ALIAS)
        reachable = [store for name, store in domain.outside.items() if name not in self.hidden]
        stores = given if is_confined else reachable
        self.record(op, event_name(op, name), operands).memory.update(self.snapshot(stores))
        event = len(machine.outcome.trace)
        for store in stores:
            domain.scramble(store, event)
        return [domain.external_result(result.type, event, result.index) for result in op.results]

    def escape(self, data: Sequence[Datum]) -> list[Store]:
        """The outside now knows these values. Returns the stores that it may write through them."""
        outcome = self.machine.outcome
        allocations = [datum.allocation for datum in data if isinstance(datum, View)]
        stores = [a.store.root for a in allocations if a.lifetime.origin != CONSTANT]
        for store in stores:
            if store.is_untyped:
                raise Unsupported("a function that gives away memory from malloc")
            if isinstance(store, TableOfMemRefs):
                raise Unsupported("a function that gives away a memref of memrefs")
            self.hidden.discard(store.name)
            if not store.name:
                self.machine.domain.expose(store, f"%new{outcome.escapes}")
                outcome.escapes += 1
        return stores

    def snapshot(self, stores: Iterable[Store]) -> dict[str, Store]:
        copies = {store.name: store.copy() for store in stores}
        self.machine.spend(sum([len(store.cells) for store in copies.values()]) // _CELLS_A_STEP)
        return copies
