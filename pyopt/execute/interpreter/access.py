"""Reading and writing elements of memrefs and tensors, with their bounds checked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod
from typing import TYPE_CHECKING, Final

from pyopt.dialects.common.shapes import DimLike, shaped_type
from pyopt.execute.interpreter.memory import HEAP, View
from pyopt.execute.interpreter.stops import PoisonUsed, UndefinedBehavior, Unsupported
from pyopt.execute.interpreter.terms import Int, is_within
from pyopt.execute.interpreter.values import (
    POISON,
    Datum,
    Grid,
    Shape,
    as_grid,
    as_scalar,
    checked_size,
    poison_of,
    positions,
    settle,
)
from pyopt.ir.core import Operation, Value
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import DYNAMIC, MemRefType, VectorType

if TYPE_CHECKING:
    from pyopt.execute.interpreter.machine import Machine

COPIES_A_STEP: Final = 256
BUFFER_ALIGNMENT: Final = 64  # what bufferization gives its allocations


def as_view(datum: Datum) -> View:
    if not isinstance(datum, View):
        raise PoisonUsed("the memref is poison")
    return datum


def view_of(machine: Machine, value: Value) -> View:
    return as_view(machine[value])


def grid_of(machine: Machine, value: Value) -> Grid:
    return machine.grid(value)


def container_of(machine: Machine, value: Value) -> View | Grid:
    datum = machine[value]
    if isinstance(datum, View) or isinstance(value.type, MemRefType):
        return as_view(datum)
    return as_grid(datum)


def sizes_of(container: View | Grid) -> Sequence[Int]:
    return container.sizes if isinstance(container, View) else container.shape


def load(machine: Machine, container: View | Grid, indices: Sequence[Int]) -> Datum:
    if isinstance(container, Grid):
        return container[position_in(machine, container, indices)]
    _check_bounds(machine, indices, container.sizes)
    return machine.heap.load(container, indices)


def store(machine: Machine, container: View | Grid, indices: Sequence[Int], datum: Datum) -> None:
    """A grid is changed in place, so it must be a copy."""
    if isinstance(container, Grid):
        container[position_in(machine, container, indices)] = as_scalar(datum)
        return
    _check_bounds(machine, indices, container.sizes)
    machine.heap.store(container, indices, datum)


def alignment_of(op: Operation) -> int:
    alignment = op.attrs.get("alignment")
    return max(alignment.value, 1) if isinstance(alignment, IntegerAttr) else 1


def require_aligned(machine: Machine, op: Operation, base: Value, indices: Sequence[Int]) -> None:
    """The `alignment` of an access is a promise about the address at which it starts."""
    alignment, view = op.attrs.get("alignment"), machine[base]
    if isinstance(alignment, IntegerAttr) and isinstance(view, View):
        machine.heap.require_aligned(view, indices, alignment.value)


def copy_of(machine: Machine, tensor: Value) -> Grid:
    grid = machine.grid(tensor).copy()
    machine.spend(len(grid.items) // COPIES_A_STEP)
    return grid


def buffer_with(machine: Machine, tensor: Grid, type: MemRefType, origin: str) -> View:
    """A new buffer with the tensor's elements, and with gaps wherever its type allows them."""
    machine.require(fits(tensor.shape, type.shape), "the shapes differ")
    view = machine.heap.allocate(type, tensor.shape, HEAP, BUFFER_ALIGNMENT, gap=1)
    for position, scalar in machine.paced(zip(positions(tensor.shape), tensor.items)):
        machine.heap.store(view, position, scalar)
    view.allocation.lifetime.origin = origin
    return view


def contents_of(machine: Machine, view: View) -> Grid:
    shape = known_shape(machine, view.sizes)
    checked_size(shape)
    scalars = [machine.heap.load(view, at) for at in machine.paced(positions(shape))]
    return Grid(shape, list(map(as_scalar, scalars)))


def _check_bounds(machine: Machine, indices: Sequence[Int], sizes: Sequence[Int]) -> None:
    for index, size in zip(indices, sizes):
        is_inside = is_within(index, size)
        if is_inside is not True:
            machine.require(is_inside, f"index {list(indices)} is out of bounds of {list(sizes)}")


def position_in(machine: Machine, grid: Grid, indices: Sequence[Int]) -> Shape:
    _check_bounds(machine, indices, grid.shape)
    position = [settle(index, size) for index, size in zip(indices, grid.shape)]
    machine.require(None not in position, "the tensor is empty")  # on terms, only now is that plain
    return tuple([index or 0 for index in position])


def points(machine: Machine, sizes: Sequence[Int]) -> Iterator[list[Int]]:
    """Every index of a shape, in row-major order."""
    if not sizes:
        yield []
        return
    for first in machine.count(0, sizes[0]):
        for rest in points(machine, sizes[1:]):
            yield [first, *rest]


def known_shape(machine: Machine, sizes: Sequence[Int]) -> Shape:
    """A tensor needs real sizes, so a symbolic one is enumerated, like a trip count."""
    for size in sizes:
        machine.require(size >= 0, "a size is negative")
    return tuple([n if isinstance(n, int) else len(list(machine.count(0, n))) for n in sizes])


def require_same_shape(machine: Machine, a: Sequence[Int], b: Sequence[Int]) -> None:
    machine.require(len(a) == len(b), "the ranks differ")
    for size, other in zip(a, b):
        machine.require(size == other, "the shapes differ")


def fits(actual: Sequence[Int], static: Sequence[int]) -> bool:
    """Whether the numbers are the ones that a type states."""
    pairs = zip(actual, static)
    return len(actual) == len(static) and all(s == DYNAMIC or number == s for number, s in pairs)


def dimension(op: DimLike, machine: Machine) -> Datum:
    """Asking for a dimension that the type has may be speculated, so poison gives only poison."""
    type = shaped_type(op.source)
    if machine[op.source] is POISON and type.has_rank:
        sizes: Sequence[Datum] = [POISON] * type.rank
    else:
        sizes = sizes_of(container_of(machine, op.source))
    position = settle(machine.number(op.index), len(sizes))
    if position is None:
        raise UndefinedBehavior("there is no such dimension")
    return sizes[position]


def rank(op: Operation, machine: Machine) -> Datum:
    return (
        POISON if is_poisoned(op, machine) else len(sizes_of(container_of(machine, op.operands[0])))
    )


def is_poisoned(op: Operation, machine: Machine) -> bool:
    """Whether an operand is poison as a whole."""
    found = any(map(machine.is_poison, op.operands))
    machine.outcome.uses_poison |= found
    return found


def shifted(corner: Sequence[Int], position: Sequence[Int]) -> list[Int]:
    """`corner`, moved along its last dimensions."""
    outer = len(corner) - len(position)
    if outer < 0:
        if any(position[:-outer]):
            raise Unsupported("an access with more dimensions than its memref")
        return shifted(corner, position[-outer:])
    return [*corner[:outer], *[start + step for start, step in zip(corner[outer:], position)]]


def load_block(machine: Machine, view: View, corner: Sequence[Int], shape: Shape) -> Datum:
    """A vector that lies along the last dimensions, or is one element."""
    if isinstance(view.element, VectorType):
        return load(machine, view, corner)
    machine.spend(prod(shape))
    return Grid.of(shape, lambda at: as_scalar(load(machine, view, shifted(corner, at))))


def store_block(machine: Machine, view: View, corner: Sequence[Int], vector: Grid) -> None:
    if isinstance(view.element, VectorType):
        store(machine, view, corner, vector)
        return
    machine.spend(len(vector.items))
    for position, scalar in zip(positions(vector.shape), vector.items):
        store(machine, view, shifted(corner, position), scalar)


def _lane(machine: Machine, vector: Value, position: Value) -> int | None:
    """A position that is poison or out of bounds names no lane, and gives poison."""
    index = machine.scalar(position)
    return None if index is POISON else settle(index, len(machine.grid(vector).items))


def extract_lane(machine: Machine, vector: Value, position: Value) -> Datum:
    lane = _lane(machine, vector, position)
    return POISON if lane is None else machine.grid(vector).items[lane]


def insert_lane(machine: Machine, vector: Value, position: Value, element: Value) -> Datum:
    lane, result = _lane(machine, vector, position), machine.grid(vector).copy()
    if lane is None:
        return poison_of(vector.type)
    result.items[lane] = machine.scalar(element)
    return result
