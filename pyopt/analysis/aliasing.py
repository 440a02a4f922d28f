"""Whether two memrefs may overlap, and whether an op may read or write one.

    aliasing = Aliasing(context)
    aliasing.may_alias(a, b)
    aliasing.may_write(loop, a)  # by any op in it, or in a function that it calls

Each memref is traced back to its *origins*: the allocations, globals and function arguments that
it may be a view of. Ask only about memrefs of one function. Results stay valid when ops are
moved; make a new `Aliasing` after changing where any memref comes from.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import Final, NamedTuple, TypeVar

from pyopt.analysis.memref_flow import MemRefFlow, memrefs_in
from pyopt.dialects.common.region_flow import exits
from pyopt.dialects.memref import GetGlobalOp
from pyopt.ir import traits
from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.dialects import is_foreign
from pyopt.ir.effects import Effect, may_synchronize, own_effects
from pyopt.ir.fields import ALLOCATE, FREE, READ, WRITE
from pyopt.ir.interfaces import CallLike, FunctionLike
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.types import MemRefType
from pyopt.rewrite.context import NO_ALIAS, Context

T = TypeVar("T")

_MAX_CALL_DEPTH: Final = 16


class Kind(Enum):
    FRESH = auto()  # allocated by the op
    GLOBAL = auto()
    ARGUMENT = auto()
    REACHABLE = auto()  # any memory that external or unknown code can reach
    ANY = auto()


class Origin(NamedTuple):
    kind: Kind
    root: Operation | Value | None = None


class Place(NamedTuple):
    """Where a memref may point, and the results of `memref.distinct_objects` that it views."""

    origins: frozenset[Origin]
    promises: frozenset[Value] = frozenset()


class Footprint(NamedTuple):
    reads: set[Place]
    writes: set[Place]


_UNKNOWN: Final = Origin(Kind.REACHABLE)
_REACHABLE: Final = Place(frozenset([_UNKNOWN]))
_ANYWHERE: Final = Place(frozenset([Origin(Kind.ANY)]))
_BUFFERS: Final = (Kind.FRESH, Kind.GLOBAL)  # two different ones never overlap


class PlaceIndex:
    """Finds the places that may overlap another, without scanning every buffer."""

    def __init__(self, places: Iterable[Place]) -> None:
        self._places = set(places)
        self._by_buffer: dict[Origin | None, list[Place]] = {}
        for place in self._places:
            for origin in place.origins:
                buffer = origin if origin.kind in _BUFFERS else None
                self._by_buffer.setdefault(buffer, []).append(place)

    def near(self, place: Place) -> set[Place]:
        """The candidates to ask `Aliasing.overlaps` about."""
        if any(origin.kind not in _BUFFERS for origin in place.origins):
            return self._places
        return {p for buffer in (None, *place.origins) for p in self._by_buffer.get(buffer, ())}


class Aliasing:
    """`memref.distinct_objects` speaks only of the results of one execution. To compare memrefs
    across iterations, pass `is_invariant`, which says whether a result is the same in all of them.
    """

    def __init__(
        self, context: Context | None = None, is_invariant: Callable[[Value], bool] | None = None
    ) -> None:
        self._is_invariant = is_invariant
        self.assumes_no_alias = context is not None and context.assumes(NO_ALIAS)
        self._flow = MemRefFlow()
        self._symbols = SymbolTables()
        self._origins: dict[Value, frozenset[Origin]] = {}
        self._escaping: dict[Origin, bool] = {}
        self._footprints: dict[FunctionLike, Footprint] = {}
        self._call_stack: list[FunctionLike] = []

    def may_alias(self, a: Value, b: Value) -> bool:
        return self.overlaps([self.place(a)], b)

    def may_read(self, op: Operation, memref: Value) -> bool:
        return self.overlaps(self.footprint(op).reads, memref)

    def may_write(self, op: Operation, memref: Value) -> bool:
        return self.overlaps(self.footprint(op).writes, memref)

    def may_access(self, op: Operation, memref: Value) -> bool:
        reads, writes = self.footprint(op)
        return self.overlaps(reads | writes, memref)

    def overlaps(self, places: Iterable[Place], memref: Value) -> bool:
        """Whether `memref` may alias any of `places`, such as the reads of a `footprint`."""
        own = self.place(memref)
        return any(
            not _declared_distinct(place, own)
            and any(self._origins_may_alias(a, b) for a in place.origins for b in own.origins)
            for place in places
        )

    # Where memrefs come from

    def place(self, memref: Value) -> Place:
        promises = self._flow.promises(memref)
        if self._is_invariant is not None:
            promises = frozenset(filter(self._is_invariant, promises))
        return Place(self._origins_of(memref), promises)

    def _origins_of(self, memref: Value) -> frozenset[Origin]:
        origins: set[Origin] = set()
        pending, seen = [memref], {memref}
        while pending:
            value = pending.pop()
            if value in self._origins:
                origins |= self._origins[value]
                continue
            found, sources = self._step_back(value)
            origins.update(found)
            pending += [source for source in sources if source not in seen]
            seen.update(sources)
        self._origins[memref] = frozenset(origins)
        return self._origins[memref]

    def _step_back(self, value: Value) -> tuple[list[Origin], list[Value]]:
        """The origins that `value` has by itself, and the memrefs whose origins it shares."""
        sources, op = self._flow.sources(value), value.op
        if sources is not None:
            return [], sources
        if op is None:
            is_argument = isinstance(value.block.parent_op, FunctionLike)
            return [Origin(Kind.ARGUMENT, value) if is_argument else _UNKNOWN], []
        if isinstance(op, GetGlobalOp):
            return [Origin(Kind.GLOBAL, self._symbols.lookup(op, op.symbol))], []
        if isinstance(op, CallLike):
            returned = self._in_callee(op, lambda callee: self._returned(callee, op, value.index))
            return returned or ([_UNKNOWN], [])
        is_fresh = Effect(ALLOCATE, value) in (own_effects(op) or ())
        return [Origin(Kind.FRESH, op) if is_fresh else _UNKNOWN], []

    def _returned(
        self, callee: FunctionLike, call: CallLike, position: int
    ) -> tuple[list[Origin], list[Value]]:
        origins: list[Origin] = []
        sources: list[Value] = []
        ends = [block.terminator for block in callee.body.blocks]
        if any(not end.definition.is_registered for end in ends):
            origins.append(_UNKNOWN)
        for end in exits(callee.body):
            for origin in self._origins_of(end.operands[position]):
                if isinstance(origin.root, Value):
                    sources.append(call.arguments[origin.root.index])
                else:
                    origins.append(self._origin_in_caller(call, origin))
        return origins, sources

    def _origin_in_caller(self, call: CallLike, origin: Origin) -> Origin:
        """Translate an origin in the callee, other than an argument, to one in the caller."""
        if origin.kind is not Kind.FRESH:
            return origin
        return _UNKNOWN if self._escapes(origin) else Origin(Kind.FRESH, call)

    def _origins_may_alias(self, a: Origin, b: Origin) -> bool:
        if a == b or Kind.ANY in (a.kind, b.kind):
            return True
        for this, other in [(a, b), (b, a)]:
            if _is_exclusive(this):
                return other == _UNKNOWN and self._escapes(this)
        if a.kind is b.kind:
            return a.kind is Kind.ARGUMENT and not self.assumes_no_alias
        return True

    def _escapes(self, origin: Origin) -> bool:
        """Whether external code or another thread may obtain a reference to this memory."""
        if origin not in self._escaping:
            root = origin.root
            assert root is not None
            starts = [root] if isinstance(root, Value) else memrefs_in(root.results)
            leaks = self._flow.leaks(starts)
            self._escaping[origin] = (
                origin.kind is Kind.FRESH and any(map(_is_shared, starts))
            ) or not all(self._callee_does_not_capture(*leak) for leak in leaks)
        return self._escaping[origin]

    def _callee_does_not_capture(self, user: Operation, memref: Value) -> bool:
        def does_not_capture(callee: FunctionLike) -> bool:
            assert isinstance(user, CallLike)
            return not any(
                given is memref and self._escapes(Origin(Kind.ARGUMENT, argument))
                for given, argument in zip(user.arguments, callee.body.entry.args)
            )

        return isinstance(user, CallLike) and bool(self._in_callee(user, does_not_capture))

    # What ops touch

    def footprint(self, *ops: Operation) -> Footprint:
        """All that the ops, and those in them, may read and write. Freeing counts as both."""
        footprint = Footprint(set(), set())
        pending = list(ops)
        while pending:
            op = pending.pop()
            if op.definition.has_no_effects:
                continue
            self._add_own_accesses(op, footprint)
            if op.regions and not op.has(traits.ISOLATED):
                pending += op.children()
        return footprint

    def _add_own_accesses(self, op: Operation, footprint: Footprint) -> None:
        effects = own_effects(op)
        if may_synchronize(op) and not _is_external_code(op):
            footprint.reads.add(_ANYWHERE)
            footprint.writes.add(_ANYWHERE)
        elif effects is not None:
            for kind, on in effects:
                place = _ANYWHERE if on is None else self.place(on)
                if kind in (READ, FREE):
                    footprint.reads.add(place)
                if kind in (WRITE, FREE):
                    footprint.writes.add(place)
        elif isinstance(op, CallLike) and (called := self._in_callee(op, self._footprint_of)):
            for ours, theirs in zip(footprint, called):
                ours.update(self._places_in_caller(op, theirs))
        else:
            places = {self.place(operand) for operand in memrefs_in(op.operands)}
            if op.definition.is_registered or not self.assumes_no_alias:
                places.add(_REACHABLE)
            footprint.reads.update(places)
            footprint.writes.update(places)

    def _footprint_of(self, function: FunctionLike) -> Footprint:
        if function not in self._footprints:
            ops = [op for block in function.body.blocks for op in block.ops]
            self._footprints[function] = self.footprint(*ops)
        return self._footprints[function]

    def _places_in_caller(self, call: CallLike, places: set[Place]) -> list[Place]:
        """Translate places in the callee to places in the caller."""
        origins = {origin for place in places for origin in place.origins}
        seen: list[Place] = []
        for origin in origins:
            if isinstance(origin.root, Value):
                seen.append(self.place(call.arguments[origin.root.index]))
            else:
                seen.append(Place(frozenset([self._origin_in_caller(call, origin)])))
        return seen

    def _in_callee(self, call: CallLike, ask: Callable[[FunctionLike], T]) -> T | None:
        """`ask(callee)`, or None if that is unknown, external, weak, recursive or too deep."""
        target = call.target
        callee = self._symbols.lookup(call, target) if isinstance(target, SymbolRefAttr) else None
        if not isinstance(callee, FunctionLike) or callee.is_external or callee.is_interposable:
            return None
        if callee in self._call_stack or len(self._call_stack) == _MAX_CALL_DEPTH:
            return None
        self._call_stack.append(callee)
        answer = ask(callee)
        self._call_stack.pop()
        return answer


def _is_external_code(op: Operation) -> bool:
    """Such code, and the threads that it waits for, can touch only memory that has escaped."""
    return isinstance(op, CallLike) or is_foreign(op)


def _is_shared(allocation: Value) -> bool:
    """Outside the default memory space, all threads that allocate may get the same buffer."""
    return isinstance(allocation.type, MemRefType) and allocation.type.space is not None


def _is_exclusive(origin: Origin) -> bool:
    """Whether the memory can be reached only by way of this origin."""
    root = origin.root
    if not isinstance(root, Value):
        return origin.kind is Kind.FRESH
    function = root.block.parent_op
    assert isinstance(function, FunctionLike)
    return "llvm.noalias" in function.attrs_of_argument(root.index)


def _declared_distinct(a: Place, b: Place) -> bool:
    return any(x.op is y.op and x is not y for x in a.promises for y in b.promises)
