"""One input of a function, and the domain of plain numbers that runs on it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import cycle, islice
from operator import mul
from typing import Any, Final, NamedTuple
from zlib import crc32

from pyopt.execute.interpreter.domain import Domain, whole_view
from pyopt.execute.interpreter.machine import Budget, Machine
from pyopt.execute.interpreter.memory import (
    OUTSIDE,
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
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.terms import Int
from pyopt.execute.interpreter.values import (
    Datum,
    Grid,
    Shape,
    positions,
    row_major,
    scalar_range,
    shape_of,
)
from pyopt.ir.layouts import strides_and_offset
from pyopt.ir.types import DYNAMIC, MemRefType, ShapedType, Type, element_type

_PERIOD: Final = 4093


class Window(NamedTuple):
    """A memref argument: where its elements lie in a buffer. The numbers count elements."""

    buffer: str
    offset: int
    sizes: Shape
    strides: Shape

    @property
    def end(self) -> int:
        end: Any = extent(self.offset, self.sizes, self.strides)
        return max(int(end), self.offset)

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


class Inputs(NamedTuple):
    """Each memref among the `arguments` is a `Window`. A global that is not among the `buffers`
    holds its initial value. With a `seed`, external code returns noise and overwrites all that it
    can reach; without, it returns zeros and writes nothing.
    """

    arguments: Sequence[Datum]
    buffers: Mapping[str, Store]
    seed: int = 0

    def key(self) -> tuple[object, ...]:
        arguments = [
            (a.shape, *a.items[:_PERIOD]) if isinstance(a, Grid) else a for a in self.arguments
        ]
        buffers = [
            (n, s.shape, s.default, s.seed, *s.cells.items()) for n, s in self.buffers.items()
        ]
        return self.seed, *arguments, *buffers

    def with_argument(self, position: int, datum: Datum) -> Inputs:
        arguments = [*self.arguments[:position], datum, *self.arguments[position + 1 :]]
        used = {argument.buffer for argument in arguments if isinstance(argument, Window)}
        kept = {n: store for n, store in self.buffers.items() if n in used or n.startswith("@")}
        return Inputs(arguments, kept, self.seed)

    def with_buffer(self, name: str, store: Store) -> Inputs:
        return Inputs(self.arguments, {**self.buffers, name: store}, self.seed)


def window_of(view: View) -> Window:
    """For a view whose numbers are known."""
    numbers: list[Any] = [
        view.offset + view.allocation.start // view.lanes,
        view.sizes,
        view.strides,
    ]
    return Window(view.allocation.store.root.name, numbers[0], *map(tuple, numbers[1:]))


def own_buffer(position: int) -> str:
    return f"%arg{position}"


def static_layout(type: MemRefType, rank: int) -> tuple[Sequence[int], int]:
    """The strides and offset that a type states. An unranked one states none."""
    if not type.has_rank:
        return [DYNAMIC] * rank, DYNAMIC
    layout = strides_and_offset(type)
    if layout is None or any(DYNAMIC < number < 0 for number in (*layout[0], layout[1])):
        raise Unsupported(f"the layout of '{type}'")
    return layout


def tight_layout(type: MemRefType, sizes: Sequence[Int], gap: int = 0) -> tuple[list[Any], int]:
    """Strides and an offset for a memref of that type. Those it leaves open get `gap` to spare."""
    if type.has_rank and type.layout is None:
        return row_major(sizes), 0
    static, offset = static_layout(type, len(sizes))
    strides: list[Int] = [0 if stride == DYNAMIC else stride for stride in static]
    for dimension in reversed(range(len(sizes))):
        if static[dimension] == DYNAMIC:
            strides[dimension] = sum([(n - 1) * s for n, s in zip(sizes, strides) if n], 1 + gap)
    return strides, gap if offset == DYNAMIC else offset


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
    def __init__(self, program: Program, inputs: Inputs) -> None:
        super().__init__(program)
        self.inputs = inputs

    def arguments(self) -> list[Datum]:
        for name, store in self.inputs.buffers.items():
            self.expose(store.copy(), name)
        for name, variable in self.program.scope.variables.items():
            if name not in self.outside:
                self.expose(self.program.scope.initial_store(name).copy(), name)
            store = self.outside[name]
            allocation = Allocation(store, 0, store.size, Lifetime(OUTSIDE))
            self.globals[name] = whole_view(allocation, variable.type)
        pairs = zip(self.inputs.arguments, self.program.function.function_type.inputs)
        return [self._view(a, type) if isinstance(a, Window) else a for a, type in pairs]

    def _view(self, window: Window, type: Type) -> View:
        assert isinstance(type, MemRefType)
        offset = static_layout(type, len(window.sizes))[1]
        offset = window.offset if offset == DYNAMIC else offset
        store, start = (
            self.outside[window.buffer],
            (window.offset - offset) * lanes_of(type.element),
        )
        allocation = Allocation(store, start, store.size - start, Lifetime(OUTSIDE))
        return View(allocation, type.element, offset, window.sizes, window.strides, True)

    def adopt(self, store: Store) -> Store:
        return store.copy()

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
    """The noise in a large one repeats, which is much quicker to make."""
    grid = Grid.filled(store.shape, store.default)
    if store.seed:
        block = [noise(store.seed, i, store.element) for i in range(min(store.size, _PERIOD))]
        grid.items = list(islice(cycle(block), store.size))
    for address, scalar in store.cells.items():
        grid.items[address] = scalar
    return grid


def execute(program: Program, inputs: Inputs, budget: Budget, backward: bool = False) -> Outcome:
    """Run on one input. Parallel loops run `backward` on request."""
    return Machine(Concrete(program, inputs), budget, backward).run()
