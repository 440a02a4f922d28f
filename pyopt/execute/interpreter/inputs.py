"""One input of a function, and the domain of plain numbers that runs on it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import cycle, islice
from operator import mul
from typing import Final, NamedTuple, TypeAlias
from zlib import crc32

from pyopt.execute.interpreter.budget import Budget
from pyopt.execute.interpreter.domain import Domain, whole_view
from pyopt.execute.interpreter.layouts import static_layout, tight_layout
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.memory import (
    OUTSIDE,
    VARIABLE,
    Allocation,
    Lifetime,
    Store,
    View,
    blank_store,
    extent,
    lanes_of,
)
from pyopt.execute.interpreter.noise import noise
from pyopt.execute.interpreter.outcomes import Outcome
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.terms import Int
from pyopt.execute.interpreter.values import (
    POISON,
    Datum,
    Grid,
    Scalar,
    Shape,
    as_int,
    checked_size,
    flat_index,
    positions,
    row_major,
    scalar_range,
    shape_of,
)
from pyopt.ir.types import DYNAMIC, MemRefType, ShapedType, Type, element_type

_PERIOD: Final = 4093
_BUFFER_SPACING: Final = 1 << 44  # between the addresses of two buffers
_PAGE: Final = 4096


class Window(NamedTuple):
    """A memref argument: where its elements lie in a buffer. The numbers count elements."""

    buffer: str
    offset: int
    sizes: Shape
    strides: Shape

    @property
    def end(self) -> int:
        return max(as_int(extent(self.offset, self.sizes, self.strides)), self.offset)

    @property
    def is_whole(self) -> bool:
        return self.offset == 0 and list(self.strides) == row_major(self.sizes)

    def addresses(self) -> list[int]:
        """Of its elements, in row-major order."""
        return [self.offset + sum(map(mul, at, self.strides)) for at in positions(self.sizes)]

    @property
    def repeats_elements(self) -> bool:
        """Whether two indices might share an element, which MLIR's layouts rule out."""
        reach = 0
        for stride, size in sorted(zip(self.strides, self.sizes)):
            if size > 1 and stride <= reach:
                return 0 not in self.sizes
            reach += (size - 1) * stride
        return False


class StoredGrid(Grid):
    """A tensor or vector among the inputs. Its items are made only if they are all needed.

    The noise in a large one repeats, which is much quicker to make.
    """

    __slots__ = ("store",)

    def __init__(self, store: Store) -> None:
        self.shape = store.shape
        self.store = store

    def __getitem__(self, position: Sequence[int]) -> Scalar:
        address = flat_index(position, self.shape)
        if address in self.store.cells or not self.store.seed:
            return self.store.load(address)
        return noise(self.store.seed, address % _PERIOD, self.store.element)

    def __getattr__(self, name: str) -> list[Scalar]:
        if name != "items":
            raise AttributeError(name)
        store, size = self.store, checked_size(self.shape)
        block = [store.default]
        if store.seed:
            block = [noise(store.seed, i, store.element) for i in range(min(size, _PERIOD))]
        self.items = list(islice(cycle(block), size))
        for address, scalar in store.cells.items():
            self.items[address] = scalar
        return self.items


Argument: TypeAlias = int | Grid | Window


class Inputs(NamedTuple):
    """Each memref among the `arguments` is a `Window`. A global that is not among the `buffers`
    holds its initial value. With a `seed`, external code returns noise and overwrites all that it
    can reach; without, it returns zeros and writes nothing.
    """

    arguments: Sequence[Argument]
    buffers: Mapping[str, Store]
    seed: int = 0

    def key(self) -> tuple[object, ...]:
        buffers = [(name, _store_key(store)) for name, store in self.buffers.items()]
        return self.seed, *map(_argument_key, self.arguments), *buffers

    def with_argument(self, position: int, datum: Argument) -> Inputs:
        arguments = [*self.arguments[:position], datum, *self.arguments[position + 1 :]]
        used = {argument.buffer for argument in arguments if isinstance(argument, Window)}
        kept = {n: store for n, store in self.buffers.items() if n in used or n.startswith("@")}
        return Inputs(arguments, kept, self.seed)

    def with_buffer(self, name: str, store: Store) -> Inputs:
        return Inputs(self.arguments, {**self.buffers, name: store}, self.seed)


def _store_key(store: Store) -> object:
    return store.shape, store.default, store.seed, *store.cells.items()


def _argument_key(argument: Argument) -> object:
    if isinstance(argument, StoredGrid) and argument.store.size > _PERIOD:
        return _store_key(argument.store)
    return (argument.shape, *argument.items[:_PERIOD]) if isinstance(argument, Grid) else argument


def window_of(view: View) -> Window:
    """For a view whose numbers are known."""
    offset = as_int(view.offset + view.allocation.start // view.lanes)
    sizes, strides = tuple(map(as_int, view.sizes)), tuple(map(as_int, view.strides))
    return Window(view.allocation.store.root.name, offset, sizes, strides)


def own_buffer(position: int) -> str:
    return f"%arg{position}"


def lay_out(type: MemRefType, sizes: Shape, buffer: str, gap: int = 0) -> tuple[Window, Store]:
    """A memref in a buffer of zeros that is just large enough."""
    strides, offset = tight_layout(type, sizes, gap)
    window = Window(buffer, offset, sizes, tuple(strides))
    return window, blank_store(type, sizes if window.is_whole else [window.end])


def misfit(window: Window, type: MemRefType, store: Store) -> str:
    """Why the window cannot be an argument of that type; "" if it can."""
    rank = len(window.sizes)
    if store.element is not element_type(type.element):
        return f"{window.buffer} holds '{store.element}'"
    if len(window.strides) != rank or (type.has_rank and rank != type.rank):
        return "the rank differs"
    if min([window.offset, *window.sizes, *window.strides]) < 0:
        return "an offset, size or stride is negative"
    if any(stated not in (size, DYNAMIC) for size, stated in zip(window.sizes, type.shape)):
        return "the sizes differ"
    strides, offset = static_layout(type, rank)
    expected = row_major(window.sizes) if type.has_rank and type.layout is None else strides
    if window.offset < offset or any(
        s not in (n, DYNAMIC) for n, s in zip(window.strides, expected)
    ):
        return "the layout differs"
    return (
        "it reaches out of its buffer" if window.end * lanes_of(type.element) > store.size else ""
    )


class Concrete(Domain):
    """Uninitialized memory holds poison, or with a `filling`, noise of that seed."""

    def __init__(self, program: Program, inputs: Inputs, filling: int | None = None) -> None:
        super().__init__(program)
        self.inputs = inputs
        self.is_adverse = inputs.seed != 0
        self.filling = filling
        self.lifetimes: dict[str, Lifetime] = {}  # arguments in one buffer are freed together
        self.addresses: dict[Store, int] = {}

    def arguments(self) -> list[Datum]:
        scope = self.program.scope
        for name, store in self.inputs.buffers.items():
            if name not in scope.constants:
                self.expose(store.copy(), name)
        for name, variable in scope.variables.items():
            if name not in self.outside:
                self.expose(scope.initial_store(name).copy(), name)
            store, lifetime = self.outside[name], Lifetime(VARIABLE)
            self.lifetimes[name] = lifetime
            self.globals[name] = whole_view(
                Allocation(store, 0, store.size, lifetime), variable.type
            )
        for number, name in enumerate(sorted(self.outside), 1):
            self.addresses[self.outside[name]] = number * _BUFFER_SPACING
        return list(map(self._argument, self.inputs.arguments, self.program.signature.inputs))

    def _argument(self, argument: Argument, type: Type) -> Datum:
        if isinstance(argument, StoredGrid):
            return StoredGrid(argument.store)  # so that its items go when the run ends
        return self._view(argument, type) if isinstance(argument, Window) else argument

    def _view(self, window: Window, type: Type) -> View:
        assert isinstance(type, MemRefType)
        offset = static_layout(type, len(window.sizes))[1]
        offset = window.offset if offset == DYNAMIC else offset
        store, start = (
            self.outside[window.buffer],
            (window.offset - offset) * lanes_of(type.element),
        )
        lifetime = self.lifetimes.setdefault(window.buffer, Lifetime(OUTSIDE))
        allocation = Allocation(store, start, store.size - start, lifetime)
        return View(allocation, type.element, offset, window.sizes, window.strides, True)

    def adopt(self, store: Store) -> Store:
        return store.copy()

    def uninitialized(self, blank: Store) -> Store:
        self.has_uninitialized = True
        blank.default, blank.seed = (POISON, 0) if self.filling is None else (0, self.filling)
        return blank

    def external_constant(self, name: str) -> Store:
        return (self.inputs.buffers.get(name) or self.program.scope.initial_store(name)).copy()

    def base_address(self, store: Store) -> Int:
        """The function's own memory is no better aligned than it has to be."""
        if store not in self.addresses:
            skew = _PAGE if store.alignment == 1 and store.name else store.alignment
            self.addresses[store] = (len(self.addresses) + 1) * _BUFFER_SPACING + skew
        return self.addresses[store]

    def external_result(self, type: Type, event: int, position: int) -> Datum:
        seed = self._seed_for(f"{event}.{position}")
        if not isinstance(type, ShapedType):
            scalar_range(type)
            return noise(seed, 0, type) if seed else 0
        sizes = tuple([4 if size == DYNAMIC else size for size in type.shape])
        if isinstance(type, MemRefType):
            window, store = lay_out(type, sizes, f"%result{event}_{position}")
            self.expose(store, window.buffer).seed = seed
            return self._view(window, type)
        store = Store(type.element, shape_of(type) if type.is_static else sizes, seed=seed)
        return grid_from(store)

    def scramble(self, store: Store, event: int) -> None:
        if self.inputs.seed:
            store.cells, store.seed = {}, self._seed_for(f"{event}{store.name}")

    def _seed_for(self, label: str) -> int:
        seed = self.inputs.seed
        return seed and seed + 4 * crc32(label.encode(errors="replace"))  # as wild as `seed`


def grid_from(store: Store) -> Grid:
    return StoredGrid(store)


def execute(
    program: Program,
    inputs: Inputs,
    budget: Budget,
    backward: bool = False,
    filling: int | None = None,
) -> Outcome:
    """Run on one input. Parallel loops run `backward` on request."""
    return Machine(Concrete(program, inputs, filling), budget, backward).run()
