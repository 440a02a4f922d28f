"""What a run did, as far as anyone outside can tell, and how two runs differ."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import Final, NamedTuple

from pyopt.execute.interpreter.conflicts import Race
from pyopt.execute.interpreter.descriptors import lowered_scalar
from pyopt.execute.interpreter.heap import MALLOC_ALIGNMENT
from pyopt.execute.interpreter.memory import CONSTANT, Pointer, Store, View
from pyopt.execute.interpreter.stops import Abort, OutOfBudget, Stop, UndefinedBehavior, Unsupported
from pyopt.execute.interpreter.terms import Int, Term, any_of, negation
from pyopt.execute.interpreter.values import (
    POISON,
    Aggregate,
    Datum,
    Grid,
    Scalar,
    differs,
    position_of,
    scalars_of,
)
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.types import I64, INDEX, IntegralType, ShapedType, Type, element_type

RACE: Final = "a race in a parallel loop"
PRINT: Final = "print "  # an event whose name starts so is shown as its text alone


class Typed(NamedTuple):
    datum: Datum
    type: Type
    is_dangling: bool = False  # a memref of memory that has been freed, or has left the stack


def observed(datum: Datum, type: Type) -> Typed:
    """A value that the outside gets to see."""
    is_opaque = isinstance(datum, Grid) and not isinstance(type, ShapedType)
    if is_opaque or isinstance(datum, (Pointer, Aggregate)):
        raise Unsupported(f"a function that gives away a '{type}'")
    return Typed(datum, type, isinstance(datum, View) and datum.allocation.lifetime.is_over)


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
        self.races: list[Race] = []
        self.shows_races = False  # when it is printed
        self.repeated: set[Operation] = set()  # the loops that ran twice
        self.uses_poison = False  # whether it computed with poison, beyond moving it about
        self.has_uninitialized = False
        self.has_open_result = False  # whether an op gave a result that MLIR leaves open

    @property
    def may_use_uninitialized(self) -> bool:
        """Uninitialized memory runs as poison, though it only holds some value or other."""
        return self.uses_poison and self.has_uninitialized

    @property
    def has_ended(self) -> bool:
        """Whether it returned or aborted."""
        return self.stop is None or isinstance(self.stop, Abort)

    @property
    def is_undefined(self) -> bool:
        return isinstance(self.stop, UndefinedBehavior)


class Difference(NamedTuple):
    """Two runs differ in `place` if `condition` holds. If that is in a scalar, `scalars` has it
    before and after, and `position` is its place in a vector or tensor.
    """

    condition: Int
    place: str
    type: Type | None = None
    scalars: tuple[Scalar, Scalar] | None = None
    position: Sequence[int] = ()


def differences(before: Outcome, after: Outcome) -> Iterator[Difference]:
    """Where `after` fails to refine `before`, a finished run, up to the point `after` reached."""
    candidates = _candidates(before, after)
    return (found for found in candidates if found.condition is not False)


def first_difference(before: Outcome, after: Outcome) -> Difference | None:
    """For runs on numbers."""
    return next((found for found in differences(before, after) if found.condition), None)


def _candidates(before: Outcome, after: Outcome) -> Iterator[Difference]:
    if after.is_undefined:
        yield Difference(True, "whether the behaviour is defined")
        return
    races = [any_of([race.condition for race in run.races]) for run in (before, after)]
    yield Difference(negation(races[0]) & races[1], RACE)
    traces = [before.trace, after.trace]
    if after.has_ended and [event.what for event in traces[0]] != [
        event.what for event in traces[1]
    ]:
        traces = list(map(_by_text, traces))
    for number, (old, new) in enumerate(zip(*traces)):
        if old.what != new.what or len(old.operands) != len(new.operands):
            yield Difference(True, f"external event #{number}")
            return
        yield from _in_values(old.operands, new.operands, f"external event #{number}, operand")
        yield from _in_memory(old.memory, new.memory, f" at external event #{number}")
    if isinstance(after.stop, (OutOfBudget, Unsupported)):
        yield Difference(len(after.trace) > len(before.trace), "the number of external events")
        return
    aborts = [str(run.stop) if isinstance(run.stop, Abort) else "" for run in (before, after)]
    yield Difference(aborts[0] != aborts[1], "whether an assertion fails")
    yield Difference(len(traces[0]) != len(traces[1]), "the number of external events")
    if any(aborts):
        return
    yield Difference(not after.freed <= before.freed, "which arguments are freed")
    yield from _in_values(before.results, after.results, "result")
    yield from _in_memory(before.memory, after.memory, "")


def _by_text(trace: list[Event]) -> list[Event]:
    """With a print for each number and the text after it, however the prints were divided."""
    events: list[Event] = []
    for event in trace:
        if not event.what.startswith(PRINT):
            events.append(event)
            continue
        for piece in [
            *[p for typed in event.operands for p in _pieces(typed)],
            event.what[len(PRINT) :],
        ]:
            if isinstance(piece, Typed):
                events.append(Event(event.op, PRINT, [piece], {}))
            elif events and events[-1].what.startswith(PRINT):
                events[-1] = events[-1]._replace(what=events[-1].what + piece)
            elif piece:
                events.append(Event(event.op, PRINT + piece, [], {}))
    return events


def _pieces(typed: Typed) -> list[str | Typed]:
    datum, type = typed.datum, element_type(typed.type)
    if isinstance(datum, Grid):
        rows, size = (datum.shape or (1,))[0], prod(datum.shape[1:])
        parts = [datum.items[k * size : (k + 1) * size] for k in range(rows)]
        inner = [
            Typed(Grid(datum.shape[1:], part) if datum.shape[1:] else part[0], type)
            for part in parts
        ]
        return ["( ", *[piece for each in inner for piece in [", ", *_pieces(each)]][1:], " )"]
    if not isinstance(type, IntegralType):
        return [Typed(datum, type)]
    if isinstance(datum, (int, Term)) and not prints_signed(type):
        datum = datum % (1 << type.width)
    return [Typed(datum, I64)]


def prints_signed(type: IntegralType) -> bool:
    return type.width > 1 and type.signedness != "u" and type is not INDEX


def _in_values(before: Sequence[Typed], after: Sequence[Typed], noun: str) -> Iterator[Difference]:
    for number, (first, second) in enumerate(zip(before, after)):
        place, old, new, element = f"{noun} #{number}", first.datum, second.datum, _element(first)
        if old is POISON or first.is_dangling:
            continue
        if new is POISON or second.is_dangling or element is not _element(second):
            yield Difference(True, place)
        elif isinstance(old, FunctionLike):
            is_same = isinstance(new, FunctionLike) and old.sym_name is new.sym_name
            yield Difference(not is_same, place)
        elif isinstance(old, View):
            yield Difference(not isinstance(new, View) or _views_differ(old, new), place)
        elif isinstance(new, View) or _shape(old) != _shape(new):
            yield Difference(True, place)
        else:
            for flat, (a, b) in enumerate(zip(scalars_of(old), scalars_of(new))):
                if a is not b and (condition := differs(a, b, element)) is not False:
                    index = position_of(flat, _shape(old) or ())
                    yield Difference(condition, place, element, (a, b), index)


def _element(typed: Typed) -> Type:
    return lowered_scalar(element_type(typed.type))


def _shape(datum: Datum) -> tuple[int, ...] | None:
    return datum.shape if isinstance(datum, Grid) else None


def _views_differ(before: View, after: View) -> Int:
    """What is in them is compared with the rest of memory. Constants have only their contents."""
    old, new = before.allocation.store.root, after.allocation.store.root
    are_constant = before.allocation.lifetime.origin == after.allocation.lifetime.origin == CONSTANT
    is_same_store = old.size == new.size if are_constant else old.name == new.name
    if not is_same_store or len(before.sizes) != len(after.sizes):
        return True
    if old.alignment > max(new.alignment, MALLOC_ALIGNMENT) and old.name.startswith("%"):
        return True  # the caller may rely on an alignment that was asked for
    conditions = [a != b for a, b in zip(before.identity(), after.identity())]
    if CONSTANT in (before.allocation.lifetime.origin, after.allocation.lifetime.origin):
        conditions += [condition for _, condition in old.differences(new)]
    return any_of(conditions)


def _in_memory(
    before: Mapping[str, Store], after: Mapping[str, Store], when: str
) -> Iterator[Difference]:
    for name, store in before.items():
        if name not in after or store.is_freed:
            continue
        if lowered_scalar(store.element) is not lowered_scalar(after[name].element):
            yield Difference(True, name + when)
            continue
        for address, condition in store.differences(after[name]):
            if isinstance(address, int) and condition is not False:
                scalars = (
                    (store.load(address), after[name].load(address)) if condition is True else None
                )
                yield Difference(
                    condition, cell_name(store, address) + when, store.element, scalars
                )
            elif condition is not False:
                yield Difference(condition, name + when, store.element)


def cell_name(store: Store, address: int) -> str:
    """Such as `%arg0[1, 2]`."""
    index = list(position_of(address, store.shape)) if address < store.size else ""
    return f"{store.name or 'a local buffer'}{index}"
