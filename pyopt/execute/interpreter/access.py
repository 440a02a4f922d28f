"""Reading and writing elements of memrefs and tensors, with their bounds checked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod

from pyopt.dialects.common.shapes import DimLike, shaped_type
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.memory import CONSTANT, View
from pyopt.execute.interpreter.stops import UndefinedBehavior, Unsupported
from pyopt.execute.interpreter.terms import Int, is_within
from pyopt.execute.interpreter.values import POISON, Datum, Grid, Shape, positions, settle, shape_of
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import DYNAMIC, VectorType


def view_of(machine: Machine, value: Value) -> View:
    view = machine[value]
    if not isinstance(view, View):
        raise UndefinedBehavior("the memref is poison")
    return view


def grid_of(machine: Machine, value: Value) -> Grid:
    grid = machine[value]
    if not isinstance(grid, Grid):
        raise UndefinedBehavior("the tensor is poison")
    return grid


def container_of(machine: Machine, value: Value) -> View | Grid:
    return machine[value] if isinstance(machine[value], Grid) else view_of(machine, value)


def sizes_of(container: View | Grid) -> Sequence[Int]:
    return container.sizes if isinstance(container, View) else container.shape


def load(machine: Machine, container: View | Grid, indices: Sequence[Int]) -> Datum:
    if isinstance(container, Grid):
        return container[position_in(machine, container, indices)]
    first, memory = _address(machine, container, indices), container.allocation.store
    if not isinstance(container.element, VectorType):
        return memory.load(first)
    lanes = [memory.load(first + lane) for lane in range(container.lanes)]
    return Grid(shape_of(container.element), lanes)


def store(machine: Machine, container: View | Grid, indices: Sequence[Int], datum: Datum) -> None:
    """A grid is changed in place, so it must be a copy."""
    if isinstance(container, Grid):
        container[position_in(machine, container, indices)] = datum
        return
    first, memory = _address(machine, container, indices), container.allocation.store
    if container.allocation.lifetime.origin == CONSTANT:
        raise UndefinedBehavior("a write to a constant global")
    if isinstance(datum, Grid):
        for lane, scalar in enumerate(datum.items):
            memory.store(first + lane, scalar)
    else:
        memory.store(first, datum)


def _check_bounds(machine: Machine, indices: Sequence[Int], sizes: Sequence[Int]) -> None:
    for index, size in zip(indices, sizes):
        is_inside = is_within(index, size)
        if is_inside is not True:
            machine.require(is_inside, f"index {list(indices)} is out of bounds of {list(sizes)}")


def _address(machine: Machine, view: View, indices: Sequence[Int]) -> Int:
    _check_bounds(machine, indices, view.sizes)
    allocation, place = view.allocation, view.place(indices)
    if allocation.lifetime.is_over:
        raise UndefinedBehavior("the memory has been freed")
    if not view.is_contained:
        is_inside = is_within(place, allocation.size - view.lanes + 1)
        machine.require(is_inside, "the view reaches out of bounds of its allocation")
    return allocation.start + place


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
    """A tensor needs real sizes, so one that is a term is counted out, like a loop."""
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
    return POISON if is_poisoned(op, machine) else len(sizes_of(machine[op.operands[0]]))


def is_poisoned(op: Operation, machine: Machine) -> bool:
    """Whether an operand is poison as a whole."""
    return any(machine[operand] is POISON for operand in op.operands)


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
    return Grid.of(shape, lambda position: load(machine, view, shifted(corner, position)))


def store_block(machine: Machine, view: View, corner: Sequence[Int], vector: Grid) -> None:
    if isinstance(view.element, VectorType):
        store(machine, view, corner, vector)
        return
    machine.spend(len(vector.items))
    for position, scalar in zip(positions(vector.shape), vector.items):
        store(machine, view, shifted(corner, position), scalar)
