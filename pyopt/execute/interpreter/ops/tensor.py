"""Running the tensor dialect.

`empty` and the reshapes may be speculated, so sizes that cannot be right give poison.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import prod

from pyopt.dialects import arith, tensor
from pyopt.dialects.common.shapes import Sized, tensor_type
from pyopt.dialects.common.slices import Sliced, without
from pyopt.execute.interpreter import access
from pyopt.execute.interpreter.access import grid_of, known_shape
from pyopt.execute.interpreter.conflicts import WRITE, Access
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.program import ELEMENTWISE, RUN
from pyopt.execute.interpreter.rules import Rule, rule_like
from pyopt.execute.interpreter.terms import Int
from pyopt.execute.interpreter.values import (
    POISON,
    Datum,
    Grid,
    Scalar,
    Shape,
    as_grid,
    as_int,
    as_scalar,
    defined,
    flat_index,
    poison_of,
    positions,
    row_major,
)
from pyopt.ir.core import Operation, Value

RUN.register(tensor.DIM)(access.dimension)
RUN.register(tensor.RANK)(access.rank)


def _shape(sizes: Sequence[Value | int], machine: Machine) -> Shape:
    shape = known_shape(machine, machine.numbers(sizes, "a size"))
    machine.spend(prod(shape) // access.COPIES_A_STEP)
    return shape


def _are_sizes(sizes: Iterable[Value | Scalar], machine: Machine) -> bool:
    numbers = [machine.scalar(size) if isinstance(size, Value) else size for size in sizes]
    return all(number is not POISON and number >= 0 for number in numbers)


# Elements


@RUN.register(tensor.EMPTY)
def empty(op: Sized, machine: Machine) -> Datum:
    if not _are_sizes(op.result_sizes, machine):
        return POISON
    element = tensor_type(op.result).element
    return machine.domain.uninitialized_grid(element, _shape(op.result_sizes, machine))


@RUN.register(tensor.SPLAT)
def splat(op: tensor.SplatOp, machine: Machine) -> Datum:
    return Grid.filled(_shape(op.result_sizes, machine), machine.scalar(op.input))


@RUN.register(tensor.GENERATE)
def generate(op: tensor.GenerateOp, machine: Machine) -> Datum:
    shape = _shape(op.result_sizes, machine)
    return Grid.of(shape, lambda at: as_scalar(machine.run_region(op.body, at)[0]))


@RUN.register(tensor.FROM_ELEMENTS)
def from_elements(op: tensor.FromElementsOp, machine: Machine) -> Datum:
    return Grid(tensor_type(op.result).shape, machine.scalars(op.elements))


@RUN.register(tensor.EXTRACT)
def extract(op: tensor.ExtractOp, machine: Machine) -> Datum:
    return access.load(
        machine, access.container_of(machine, op.tensor), machine.numbers(op.indices)
    )


@RUN.register(tensor.INSERT)
def insert(op: tensor.InsertOp, machine: Machine) -> Datum:
    result = machine.changeable(op.dest, op)
    access.store(machine, result, machine.numbers(op.indices), machine[op.scalar])
    return result


@ELEMENTWISE.register(tensor.BITCAST)
def bitcast(op: tensor.BitcastOp) -> Rule:
    return rule_like(arith.BITCAST, op.source.type, op.dest.type)


# Shapes


def _reshaped(op: Operation, source: Grid, shape: Shape) -> Datum:
    type = tensor_type(op.result)
    if prod(shape) != len(source.items) or (type.has_rank and not access.fits(shape, type.shape)):
        return poison_of(type)
    return Grid(shape, source.items)


def _as_stated(op: Operation, result: Grid, machine: Machine) -> Grid:
    type = tensor_type(op.result)
    is_stated = not type.has_rank or access.fits(result.shape, type.shape)
    machine.require(is_stated, "the result does not have the sizes of its type")
    return result


@RUN.register(tensor.CAST)
def cast(op: tensor.CastOp, machine: Machine) -> Datum:
    source = machine[op.source]
    return poison_of(op.dest.type) if source is POISON else _as_stated(op, as_grid(source), machine)


@RUN.register(tensor.RESHAPE)
def reshape(op: tensor.ReshapeOp, machine: Machine) -> Datum:
    if access.is_poisoned(op, machine) or not _are_sizes(machine.grid(op.shape).items, machine):
        return poison_of(op.result.type)
    sizes = [defined(size, "a size") for size in machine.grid(op.shape).items]
    return _reshaped(op, machine.grid(op.source), known_shape(machine, sizes))


@RUN.register(tensor.EXPAND_SHAPE)
def expand_shape(op: tensor.ExpandShapeOp, machine: Machine) -> Datum:
    if access.is_poisoned(op, machine) or not _are_sizes(op.result_sizes, machine):
        return poison_of(op.result.type)
    source, shape = grid_of(machine, op.src), _shape(op.result_sizes, machine)
    if _collapsed(shape, op.groups) != source.shape:
        return poison_of(op.result.type)
    return _reshaped(op, source, shape)


@RUN.register(tensor.COLLAPSE_SHAPE)
def collapse_shape(op: tensor.CollapseShapeOp, machine: Machine) -> Datum:
    source = machine[op.src]
    if not isinstance(source, Grid):
        return poison_of(op.result.type)
    return _reshaped(op, source, _collapsed(source.shape, op.groups))


def _collapsed(shape: Shape, groups: Sequence[Sequence[int]]) -> Shape:
    return tuple([prod([shape[dimension] for dimension in group]) for group in groups])


@RUN.register(tensor.PAD)
def pad(op: tensor.PadOp, machine: Machine) -> Datum:
    if machine[op.source] is POISON:
        return poison_of(op.result.type)
    source = grid_of(machine, op.source)
    low, high = (known_shape(machine, machine.numbers(n)) for n in (op.mixed_low, op.mixed_high))

    def element(position: Shape) -> Scalar:
        machine.spend(1)
        inner = [index - before for index, before in zip(position, low)]
        if all(0 <= index < size for index, size in zip(inner, source.shape)):
            return source[inner]
        return as_scalar(machine.run_region(op.region, position)[0])

    result = Grid.of(_shape(list(map(sum, zip(low, source.shape, high))), machine), element)
    return _as_stated(op, result, machine)


@RUN.register(tensor.CONCAT)
def concat(op: tensor.ConcatOp, machine: Machine) -> Datum:
    if access.is_poisoned(op, machine):
        return poison_of(op.result.type)
    parts, dim = list(map(machine.grid, op.inputs)), op.dim.value
    others = {tuple(without(part.shape, [dim])) for part in parts}
    machine.require(len(others) == 1, "the shapes differ")
    shape = list(parts[0].shape)
    shape[dim] = sum([part.shape[dim] for part in parts])
    result, start = Grid.filled(_shape(shape, machine), POISON), 0
    for part in parts:
        for position, scalar in machine.paced(zip(positions(part.shape), part.items)):
            result[[*position[:dim], position[dim] + start, *position[dim + 1 :]]] = scalar
        start += part.shape[dim]
    return _as_stated(op, result, machine)


# Slices


def _slice_indices(op: Sliced, shape: Shape, machine: Machine) -> Iterator[list[Int]]:
    offsets, strides = machine.numbers(op.mixed_offsets), machine.numbers(op.mixed_strides)
    for position in machine.paced(positions(shape)):
        yield [offset + index * stride for offset, index, stride in zip(offsets, position, strides)]


@RUN.register(tensor.EXTRACT_SLICE)
def extract_slice(op: tensor.ExtractSliceOp, machine: Machine) -> Datum:
    source, shape = grid_of(machine, op.source), _shape(op.mixed_sizes, machine)
    items = [
        source[access.position_in(machine, source, at)] for at in _slice_indices(op, shape, machine)
    ]
    return Grid(without(shape, op.dropped_dims), items)


@RUN.register(tensor.INSERT_SLICE)
def insert_slice(op: tensor.SliceInsertion, machine: Machine) -> Datum:
    return _inserted(op, machine)


def _inserted(op: tensor.SliceInsertion, machine: Machine) -> Grid:
    source, shape = grid_of(machine, op.source), _shape(op.mixed_sizes, machine)
    is_same = list(source.shape) == without(shape, op.dropped_dims)
    machine.require(is_same, "the source does not have the sizes of the slice")
    result = access.copy_of(machine, op.dest)
    for at, scalar in zip(_slice_indices(op, shape, machine), source.items):
        access.store(machine, result, at, scalar)
    return result


@RUN.register(tensor.PARALLEL_INSERT_SLICE)
def parallel_insert_slice(op: tensor.ParallelInsertSliceOp, machine: Machine) -> None:
    machine.values[op.dest] = _inserted(op, machine)
    shape = machine.grid(op.dest).shape
    shared = machine.heap.stand_in(op.dest, shape)
    for at in _slice_indices(op, _shape(op.mixed_sizes, machine), machine):
        address = sum([index * stride for index, stride in zip(at, row_major(shape))])
        machine.heap.watchers[-1].note(Access(shared, address, WRITE), machine)


# Gathering


def _gathered_positions(
    op: tensor.GatherOp | tensor.ScatterOp, dims: Sequence[int], whole: Grid, machine: Machine
) -> Grid:
    """For each element of the stacked slices, its row-major index in `whole`."""
    coordinates = grid_of(machine, op.indices)
    batch, rest = coordinates.shape[:-1], without(whole.shape, dims)

    def position(at: Shape) -> int:
        machine.spend(1)
        index: list[Int] = list(at[len(batch) :])
        for number, dim in enumerate(dims):
            index.insert(dim, defined(coordinates[[*at[: len(batch)], number]], "an index"))
        return flat_index(access.position_in(machine, whole, index), whole.shape)

    found = Grid.of([*batch, *rest], position)
    is_unique = len(set(found.items)) == len(found.items)
    machine.require(is_unique or not op.unique, "the coordinates are not unique")
    stack = op.result if op.definition is tensor.GATHER else op.source
    if tensor_type(stack).rank == len(found.shape):
        return found
    one_slice = [1 if dim in dims else size for dim, size in enumerate(whole.shape)]
    return Grid([*batch, *one_slice], found.items)


@RUN.register(tensor.GATHER)
def gather(op: tensor.GatherOp, machine: Machine) -> Datum:
    source = grid_of(machine, op.source)
    places = _gathered_positions(op, op.gather_dims.values, source, machine)
    return Grid(places.shape, [source.items[as_int(at)] for at in places.items])


@RUN.register(tensor.SCATTER)
def scatter(op: tensor.ScatterOp, machine: Machine) -> Datum:
    source, result = grid_of(machine, op.source), access.copy_of(machine, op.dest)
    places = _gathered_positions(op, op.scatter_dims.values, result, machine)
    access.require_same_shape(machine, source.shape, places.shape)
    for at, scalar in zip(places.items, source.items):
        result.items[as_int(at)] = scalar
    return _as_stated(op, result, machine)
