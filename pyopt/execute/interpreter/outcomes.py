"""What a run did, as far as anyone outside can tell, and how two runs differ."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Final, NamedTuple

from pyopt.execute.interpreter.memory import CONSTANT, Store, View
from pyopt.execute.interpreter.stops import OutOfBudget, Stop, UndefinedBehavior, Unsupported
from pyopt.execute.interpreter.terms import Int, any_of
from pyopt.execute.interpreter.values import POISON, Datum, Grid, differs, position_of, scalars_of
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.types import ShapedType, Type, element_type

PRINT: Final = "print "  # an event whose name starts so is shown as its text alone


class Typed(NamedTuple):
    datum: Datum
    type: Type


def observed(datum: Datum, type: Type) -> Typed:
    """A value that the outside gets to see."""
    if isinstance(datum, Grid) and not isinstance(type, ShapedType):
        raise Unsupported(f"a function that gives away a '{type}'")
    return Typed(datum, type)


class Event(NamedTuple):
    """An external call, an unknown op or a print. `memory` is what it could read."""

    op: Operation
    what: str
    operands: list[Typed]
    memory: dict[str, Store]


class Outcome:
    def __init__(self, memory: dict[str, Store]) -> None:
        self.results: list[Typed] = []
        self.trace: list[Event] = []
        self.initial: dict[str, Store] = {}
        self.memory = memory
        self.freed: set[int] = set()  # the positions of arguments
        self.stop: Stop | None = None
        self.steps = 0
        self.escapes = 0  # how many of its own allocations the function has given away
        self.depends_on_order = False  # whether it ran a parallel loop

    @property
    def is_undefined(self) -> bool:
        return isinstance(self.stop, UndefinedBehavior)


class Difference(NamedTuple):
    """Two runs differ in `place` if `condition` holds. `type` is that of the scalars there."""

    condition: Int
    place: str
    type: Type | None = None


def differences(before: Outcome, after: Outcome) -> Iterator[Difference]:
    """Where `after` may not stand for `before`, which ran to its end, as far as `after` got."""
    candidates = _candidates(before, after)
    return (found for found in candidates if found.condition is not False)


def first_difference(before: Outcome, after: Outcome) -> Difference | None:
    """For runs on numbers."""
    return next((found for found in differences(before, after) if found.condition), None)


def _candidates(before: Outcome, after: Outcome) -> Iterator[Difference]:
    if after.is_undefined:
        yield Difference(True, "whether the behaviour is defined")
        return
    for number, (old, new) in enumerate(zip(before.trace, after.trace)):
        if old.what != new.what or len(old.operands) != len(new.operands):
            yield Difference(True, f"external event #{number}")
            return
        yield from _in_values(old.operands, new.operands, f"external event #{number}, operand")
        yield from _in_memory(old.memory, new.memory, f" at external event #{number}")
    if isinstance(after.stop, (OutOfBudget, Unsupported)):
        yield Difference(len(after.trace) > len(before.trace), "the number of external events")
        return
    yield Difference(len(after.trace) != len(before.trace), "the number of external events")
    yield Difference(not after.freed <= before.freed, "which arguments are freed")
    yield from _in_values(before.results, after.results, "result")
    yield from _in_memory(before.memory, after.memory, "")


def _in_values(before: Sequence[Typed], after: Sequence[Typed], noun: str) -> Iterator[Difference]:
    for number, ((old, type), (new, new_type)) in enumerate(zip(before, after)):
        place = f"{noun} #{number}"
        if old is POISON:
            continue
        if new is POISON or element_type(type) is not element_type(new_type):
            yield Difference(True, place)
        elif isinstance(old, FunctionLike):
            yield Difference(old.sym_name is not new.sym_name, place)
        elif isinstance(old, View):
            yield Difference(not isinstance(new, View) or _views_differ(old, new), place)
        elif isinstance(new, View) or _shape(old) != _shape(new):
            yield Difference(True, place)
        else:
            element = element_type(type)
            for a, b in zip(scalars_of(old), scalars_of(new)):
                if a is not b:
                    yield Difference(differs(a, b, element), place, element)


def _shape(datum: Datum) -> tuple[int, ...] | None:
    return datum.shape if isinstance(datum, Grid) else None


def _views_differ(before: View, after: View) -> Int:
    """What is in them is compared with the rest of memory, unless it is constant."""
    old, new = before.allocation.store.root, after.allocation.store.root
    if old.name != new.name or len(before.sizes) != len(after.sizes):
        return True
    conditions = [a != b for a, b in zip(before.identity(), after.identity())]
    if before.allocation.lifetime.origin == CONSTANT:
        conditions += [condition for _, condition in old.differences(new)]
    return any_of(conditions)


def _in_memory(
    before: Mapping[str, Store], after: Mapping[str, Store], when: str
) -> Iterator[Difference]:
    for name, store in before.items():
        if name not in after:
            continue
        if store.element is not after[name].element:
            yield Difference(True, name + when)
            continue
        for address, condition in store.differences(after[name]):
            if condition is not False:
                is_placed = isinstance(address, int) and address < store.size
                index = list(position_of(address, store.shape)) if is_placed else ""  # type: ignore[arg-type]
                yield Difference(condition, f"{name}{index}{when}", store.element)
