"""Makes a counterexample small: numbers near zero, plain buffers, and no needless aliasing."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import Final

from pyopt.execute.checker.comparison import Comparison, Finding, Trial
from pyopt.execute.interpreter.budget import Budget, clock
from pyopt.execute.interpreter.inputs import (
    Inputs,
    StoredGrid,
    Window,
    grid_from,
    lay_out,
    own_buffer,
)
from pyopt.execute.interpreter.memory import Store
from pyopt.execute.interpreter.values import (
    Grid,
    as_int,
    complex_of,
    floats_in,
    is_floating,
    scalar_range,
    wrapped,
)
from pyopt.ir.types import DYNAMIC, ComplexType, FloatType, MemRefType, ShapedType, Type

_SMALL_NUMBERS: Final = sorted(range(8, -9, -1), key=abs)
_MOST_CELLS: Final = 64  # of a buffer whose cells are made small one by one


def shrink(comparison: Comparison, trial: Trial, deadline: float) -> Trial:
    """Takes any simpler input that still shows a difference, until there is none."""
    types = comparison.before.signature.inputs
    budget = Budget(2 * trial.before.steps + 1000, deadline, is_impatient=True)
    tried = {trial.inputs.key()}
    has_shrunk = True
    while has_shrunk:
        has_shrunk = False
        for inputs in _simpler_inputs(trial.inputs, types):
            if clock() > deadline:
                break
            if inputs.key() not in tried:
                tried.add(inputs.key())
                candidate = comparison.try_input(inputs, budget)
                if candidate.finding is Finding.DIFFERENT:
                    trial, has_shrunk = candidate, True
                    break
    return trial


def _simpler_inputs(inputs: Inputs, types: tuple[Type, ...]) -> Iterator[Inputs]:
    if inputs.seed > 1:
        yield from (inputs._replace(seed=seed) for seed in (0, 1))
    for position, type in enumerate(types):
        if isinstance(type, MemRefType):
            yield from _simpler_memrefs(inputs, position, type)
    yield from _shifted_together(inputs, types)
    for position, (datum, type) in enumerate(zip(inputs.arguments, types)):
        if isinstance(datum, Grid) and isinstance(type, ShapedType):
            store = datum.store if isinstance(datum, StoredGrid) else _stored(datum, type.element)
            for simpler in _simpler_stores(store):
                yield inputs.with_argument(position, grid_from(simpler))
        elif isinstance(datum, int):
            yield from (inputs.with_argument(position, n) for n in _simpler_scalars(datum, type))
    for name, store in inputs.buffers.items():
        if name.startswith("@"):
            yield inputs._replace(buffers={n: s for n, s in inputs.buffers.items() if n != name})
        yield from (inputs.with_buffer(name, simpler) for simpler in _simpler_stores(store))


def _stored(grid: Grid, element: Type) -> Store:
    return Store(element, grid.shape, dict(enumerate(grid.items)))


def _simpler_scalars(raw: int, type: Type) -> list[int]:
    if isinstance(type, ComplexType):
        (real, part), (imaginary, _) = floats_in(raw, type)
        simpler = [(x, imaginary) for x in _simpler_scalars(real, part)]
        simpler += [(real, y) for y in _simpler_scalars(imaginary, part)]
        return [complex_of(x, y, type) for x, y in simpler]
    if isinstance(type, FloatType):
        simplest = [type.format.from_float(number) for number in (0.0, 1.0, 2.0)]
        return simplest[: simplest.index(raw)] if raw in simplest else simplest
    rank = abs(raw), raw < 0
    small = [number for number in (*_SMALL_NUMBERS, -raw) if (abs(number), number < 0) < rank]
    # A number right beside a limit of its type is there for a reason.
    limit = scalar_range(type)[raw > 0]
    distance = raw - limit if (raw - limit) ** 2 < abs(raw) else raw
    steps = [abs(distance) >> shift for shift in range(distance.bit_length())]
    nearer = [raw - step if distance > 0 else raw + step for step in steps]
    return [number for number in small + nearer if number == wrapped(number, type)]


def _shifted_together(inputs: Inputs, types: tuple[Type, ...]) -> Iterator[Inputs]:
    """Two bounds of a loop can often move only together."""
    integers = [
        (position, datum, type)
        for position, (datum, type) in enumerate(zip(inputs.arguments, types))
        if isinstance(datum, int) and not is_floating(type)
    ]
    for (first, a, type), (second, b, other) in pairwise(integers):
        for simpler in _simpler_scalars(a, type):
            moved = wrapped(b + simpler - a, other)
            if abs(moved) < abs(b):
                yield inputs.with_argument(first, simpler).with_argument(second, moved)


def _simpler_memrefs(inputs: Inputs, position: int, type: MemRefType) -> Iterator[Inputs]:
    window, name = inputs.arguments[position], own_buffer(position)
    assert isinstance(window, Window)
    others = [a for i, a in enumerate(inputs.arguments) if i != position and isinstance(a, Window)]
    if any(other.buffer == name for other in others):
        return
    shapes = [window.sizes]
    for dimension, size in enumerate(window.sizes):
        if not type.has_rank or type.shape[dimension] == DYNAMIC:
            smaller = sorted({n for n in (1, 2, size // 2, size - 1) if 0 < n < size})
            shapes += [
                (*window.sizes[:dimension], n, *window.sizes[dimension + 1 :]) for n in smaller
            ]
    old = inputs.buffers.get(window.buffer)
    for sizes in shapes:
        alone, store = lay_out(type, sizes, name)
        if alone == window and old is not None and old.shape == store.shape:
            continue
        store.seed = 1
        if old is not None:
            store.cells = {at: raw for at, raw in old.cells.items() if at < store.size}
            store.default, store.seed = old.default, old.seed
        yield inputs.with_argument(position, alone).with_buffer(name, store)


def _simpler_stores(store: Store) -> Iterator[Store]:
    element, shape = store.element, store.shape
    if store.seed or store.cells:
        one = (
            element.format.from_float(1.0)
            if isinstance(element, FloatType)
            else wrapped(1, element)
        )
        yield from (Store(element, shape, default=default) for default in (0, one))
    if store.size <= _MOST_CELLS:
        cells = {address: store.load(address) for address in range(store.size)}
        for address, raw in cells.items() if len(set(cells.values())) > 1 else ():
            for simpler in _simpler_scalars(as_int(raw), element)[:8]:
                yield Store(element, shape, {**cells, address: simpler})
