"""A function's inputs as terms, and the way back from a model to inputs that can be run.

All the memory of one element type that the caller passes in or keeps in globals is one array.
Each memref argument starts at an unknown address in it, so any overlap is covered.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from math import prod
from typing import Final, NamedTuple

from pyopt.execute.checker.comparison import Comparison
from pyopt.execute.checker.symbolic.paths import Explorer
from pyopt.execute.checker.symbolic.solver import Model
from pyopt.execute.interpreter.inputs import Argument, Inputs, Window, grid_from, misfit, own_buffer
from pyopt.execute.interpreter.layouts import static_layout
from pyopt.execute.interpreter.memory import Store, blank_store, extent, lanes_of
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.terms import Int, Table
from pyopt.execute.interpreter.values import Grid, defined, row_major, scalar_range, shape_of
from pyopt.ir.types import (
    DYNAMIC,
    INDEX,
    MemRefType,
    ShapedType,
    TensorType,
    Type,
    VectorType,
    element_type,
)
from pyopt.rewrite.context import NO_ALIAS

_GREATEST: Final = scalar_range(INDEX)[1]
_SMALL: Final = 16
_MOST_UNKNOWNS: Final = 1 << 16


class Placement(NamedTuple):
    """A memref in the array `heap`. Its allocation is `size` scalars from the address `start`."""

    name: str
    type: MemRefType
    heap: str
    start: Int
    size: Int
    offset: Int
    sizes: Sequence[Int]
    strides: Sequence[Int]

    def is_apart_from(self, other: Placement) -> Int:
        return (self.start + self.size <= other.start) | (other.start + other.size <= self.start)

    def is_inside(self, other: Placement) -> Int:
        return (other.start <= self.start) & (self.start + self.size <= other.start + other.size)


class Unknowns:
    """`needs` hold for every real input, `wishes` for a small one. Only model search uses them."""

    def __init__(self, comparison: Comparison, explorer: Explorer) -> None:
        self.comparison = comparison
        self.explorer = explorer
        self.table = explorer.table
        self.needs: list[Int] = []
        self.wishes: list[Int] = []
        self.open_results: set[Hashable] = set()  # the ops on numbers that BEFORE left open
        self.globals: list[Placement] = []
        self.memrefs: list[Placement] = []
        for name in comparison.variables:
            self.globals.append(
                self._place_global(name, comparison.before.scope.variables[name].type)
            )
        types = comparison.before.signature.inputs
        self.arguments = [self._argument(position, type) for position, type in enumerate(types)]

    def _argument(self, position: int, type: Type) -> Int | Grid | Placement:
        name = own_buffer(position)
        if isinstance(type, ShapedType) and not type.has_rank:
            raise Unsupported(f"an argument of type '{type}' on unknown inputs")
        if isinstance(type, MemRefType):
            self.memrefs.append(self._place_argument(name, type))
            return self.memrefs[-1]
        if isinstance(type, ShapedType) and not isinstance(type, VectorType):
            sizes = self._numbers(f"size of {name}", type.shape)
            type = TensorType.get([self._count_out(size) for size in sizes], type.element)
        return unknown(self.table, name, type)

    def _count_out(self, size: Int) -> int:
        """A tensor needs real sizes, so they are bounded like the iterations of a loop."""
        count = size if isinstance(size, int) else 0
        while count < size:
            count += 1
            self.explorer.limit_iterations(count)
        return count

    def _numbers(self, what: str, static: Sequence[int], least: int = 0) -> list[Int]:
        numbers: list[Int] = list(static)
        for position, number in enumerate(static):
            if number == DYNAMIC:
                numbers[position] = self.table.variable(f"{what} {position}", least, _GREATEST)
                self.wishes.append(numbers[position] <= _SMALL)
        return numbers

    def _place_global(self, name: str, type: MemRefType) -> Placement:
        start = sum([other.size for other in self.globals])
        size, heap = blank_store(type, type.shape).size, _heap_of(type)
        return Placement(name, type, heap, start, size, 0, type.shape, row_major(type.shape))

    def _place_argument(self, name: str, type: MemRefType) -> Placement:
        static_strides, static_offset = static_layout(type, type.rank)
        sizes = self._numbers(f"size of {name}", type.shape)
        is_dense = type.layout is None
        strides = (
            row_major(sizes) if is_dense else self._numbers(f"stride of {name}", static_strides, 1)
        )
        offset, start, spare = self._numbers(f"place of {name}", [static_offset, DYNAMIC, DYNAMIC])
        self.wishes.append(spare == 0)
        lanes = lanes_of(type.element)
        size = (extent(offset, sizes, strides) + spare) * lanes

        heap = _heap_of(type)
        neighbours = [other for other in self.globals if other.heap == heap]
        is_distinct = NO_ALIAS in self.comparison.before.assumptions
        is_exclusive = name in map(own_buffer, self.comparison.before.exclusive)
        if is_exclusive or (is_distinct and not neighbours):
            return Placement(name, type, name, 0, size, offset, sizes, strides)
        placed = Placement(name, type, heap, start * lanes, size, offset, sizes, strides)
        self.needs += [
            placed.is_inside(other) | placed.is_apart_from(other) for other in neighbours
        ]
        for other in self.memrefs:
            if is_distinct and other.heap == heap:
                self.explorer.assume(placed.is_apart_from(other))
        return placed

    def inputs(self, model: Model) -> Inputs | None:
        """None if the model describes memrefs that no caller could pass."""
        buffers: dict[str, Store] = {}
        windows: dict[str, Window] = {}
        for group in _overlapping([*self.globals, *self.memrefs], model):
            self._share_buffer(group, model, buffers, windows)
        for placed in self.memrefs:
            window = windows[placed.name]
            if window.repeats_elements or misfit(window, placed.type, buffers[window.buffer]):
                return None
        for name in self.comparison.external_constants:
            store = self.comparison.before.scope.initial_store(name).copy()
            cells = model.cells(self.table.array(name, *scalar_range(store.element)))
            store.cells = {at: raw for at, raw in cells.items() if 0 <= at < store.size}
            buffers[name] = store
        arguments = [
            windows[a.name] if isinstance(a, Placement) else _evaluated(a, type, model)
            for a, type in zip(self.arguments, self.comparison.before.signature.inputs)
        ]
        return Inputs(arguments, buffers)

    def _share_buffer(
        self,
        group: list[Placement],
        model: Model,
        buffers: dict[str, Store],
        windows: dict[str, Window],
    ) -> None:
        """The buffer is the first member's, so a global's if there is one."""
        owner, lanes = group[0], lanes_of(group[0].type.element)
        spans = [
            _span(placed, model) for placed in (group[:1] if owner.name.startswith("@") else group)
        ]
        first, end = min(span.start for span in spans), max(span.stop for span in spans)
        for placed in group:
            skipped = (model.value(placed.start) - first) // lanes_of(placed.type.element)
            sizes, strides = (tuple(map(model.value, n)) for n in (placed.sizes, placed.strides))
            offset = skipped + model.value(placed.offset)
            windows[placed.name] = Window(owner.name, offset, sizes, strides)
        window = windows[owner.name]
        is_whole = window.is_whole and prod(window.sizes) * lanes == end - first
        store = blank_store(owner.type, window.sizes if is_whole else [-((first - end) // lanes)])
        array = self.table.array(owner.heap, *scalar_range(store.element))
        store.cells = {a - first: raw for a, raw in model.cells(array).items() if first <= a < end}
        buffers[owner.name] = store


def unknown(table: Table, name: str, type: Type) -> Int | Grid:
    """A scalar, vector or static tensor."""
    if isinstance(type, MemRefType):
        raise Unsupported("external code that returns a memref on unknown inputs")
    low, high = scalar_range(element_type(type))
    if not isinstance(type, ShapedType):
        return table.variable(name, low, high)
    if type.is_static and type.size > _MOST_UNKNOWNS:
        raise Unsupported(f"so large a value as a '{type}' on unknown inputs")
    return Grid.of(shape_of(type), lambda at: table.variable(f"{name}{at}", low, high))


def _heap_of(type: MemRefType) -> str:
    return f"memory of {element_type(type.element)}"


def _evaluated(datum: Int | Grid, type: Type, model: Model) -> Argument:
    if not isinstance(datum, Grid):
        return model.value(datum)
    values = enumerate([model.value(defined(item, "an input")) for item in datum.items])
    return grid_from(Store(element_type(type), datum.shape, {at: raw for at, raw in values if raw}))


def _span(placed: Placement, model: Model) -> range:
    start = model.value(placed.start)
    return range(start, start + model.value(placed.size))


def _overlapping(placements: list[Placement], model: Model) -> list[list[Placement]]:
    """Groups that overlap, directly or through each other, with their members in order."""
    spans = [_span(placed, model) for placed in placements]
    leaders = list(range(len(placements)))
    for i, (placed, span) in enumerate(zip(placements, spans)):
        for j in range(i):
            overlaps = max(span.start, spans[j].start) < min(span.stop, spans[j].stop)
            if overlaps and placements[j].heap == placed.heap:
                kept, merged = sorted([leaders[i], leaders[j]])
                leaders = [kept if leader == merged else leader for leader in leaders]
    return [
        [p for p, led in zip(placements, leaders) if led == leader]
        for leader in sorted(set(leaders))
    ]
