"""Accesses that a promise rules out: races in a parallel loop, and those against the attributes
`llvm.noalias` and `llvm.readonly`.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, Final, NamedTuple, Protocol

from pyopt.execute.interpreter.memory import Store
from pyopt.execute.interpreter.terms import Int, Term, negation
from pyopt.ir.core import Operation

if TYPE_CHECKING:
    from pyopt.execute.interpreter.machine import Machine

READ: Final = "reads"
WRITE: Final = "writes"
ATOMIC: Final = "atomically updates"


class Access(NamedTuple):
    """`kind` is `READ`, `WRITE` or `ATOMIC`. `through` is as in `Allocation`."""

    store: Store
    address: Int
    kind: str
    through: tuple[object, ...] = ()


class Watcher(Protocol):
    def note(self, access: Access, machine: Machine) -> None: ...


class Race(NamedTuple):
    """If `condition` holds, two iterations of a parallel loop conflict on a cell."""

    condition: Int
    loop: Operation
    store: Store
    address: Int
    iterations: tuple[Sequence[Int], Sequence[Int]]
    kinds: tuple[str, str]


class AccessLog:
    """Which parties (iterations, or arguments) accessed each cell. Two of each kind suffice."""

    def __init__(self) -> None:
        self.cells: dict[Store, dict[Int, list[tuple[str, Hashable]]]] = {}
        self.has_terms = False

    def add(self, access: Access, party: Hashable) -> Iterator[tuple[Int, str, Hashable]]:
        """The accesses of other parties that conflict with this one, each under a condition."""
        store, address, kind, _ = access
        cells = self.cells.setdefault(store, {})
        self.has_terms = self.has_terms or isinstance(address, Term)
        here = cells.setdefault(address, [])
        for other, earlier in cells.items() if self.has_terms else [(address, here)]:
            for its_kind, its_party in earlier:
                if its_party != party and (kind == WRITE or kind != its_kind):
                    yield other == address, its_kind, its_party
        parties = [its_party for its_kind, its_party in here if its_kind == kind]
        if len(parties) < 2 and party not in parties:
            here.append((kind, party))


class RaceWatcher:
    """Watches one run of a parallel loop, and adds its races to the outcome."""

    def __init__(self, loop: Operation) -> None:
        self.loop = loop
        self.log = AccessLog()
        self.iterations: list[Sequence[Int]] = []

    def note(self, access: Access, machine: Machine) -> None:
        races = machine.outcome.races
        if races and races[-1].condition is True:
            return
        for condition, kind, number in self.log.add(access, len(self.iterations) - 1):
            assert isinstance(number, int)
            if condition is not False:
                machine.spend(1)
                pair, kinds = (self.iterations[number], self.iterations[-1]), (kind, access.kind)
                races.append(Race(condition, self.loop, access.store, access.address, pair, kinds))


class NoAliasWatcher:
    """During a call, a cell that is written is reached through the argument alone, or never."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.log = AccessLog()

    def note(self, access: Access, machine: Machine) -> None:
        if access.store is self.store:
            plain = access._replace(kind=READ if access.kind == READ else WRITE)
            for condition, _, _ in self.log.add(plain, self in access.through):
                problem = "the memory of a 'llvm.noalias' argument is reached in another way too"
                machine.require(negation(condition), problem)


class ReadOnlyWatcher:
    def note(self, access: Access, machine: Machine) -> None:
        is_broken = access.kind != READ and self in access.through
        machine.require(not is_broken, "a write through a 'llvm.readonly' argument")
