"""Running the linalg dialect.

A structured op is its nest of loops, run in order, as `--convert-linalg-to-loops` writes it. Sizes
that disagree are undefined.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce

from pyopt.dialects import arith, linalg, math
from pyopt.dialects.common.slices import without
from pyopt.dialects.linalg.relayout import has_partial_tile
from pyopt.dialects.linalg.structured import scalar_type
from pyopt.execute.interpreter import access
from pyopt.execute.interpreter.access import grid_of
from pyopt.execute.interpreter.combining import combiner
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.memory import View
from pyopt.execute.interpreter.ops.affine import results_of
from pyopt.execute.interpreter.program import RUN, Results
from pyopt.execute.interpreter.rules import rule_like
from pyopt.execute.interpreter.stops import UndefinedBehavior, Unsupported
from pyopt.execute.interpreter.terms import Int
from pyopt.execute.interpreter.values import (
    POISON,
    Datum,
    Grid,
    Scalar,
    Shape,
    as_scalar,
    positions,
)
from pyopt.ir.core import Value
from pyopt.ir.types import FloatType, ShapedType, TensorType, Type


def _containers(op: linalg.DestinationOp, machine: Machine) -> list[View | Grid]:
    """One for each operand. A scalar is a tensor without dimensions; an output may be written."""

    def container(value: Value, is_output: bool) -> View | Grid:
        if scalar_type(value) is value.type and not is_output:
            return Grid((), [machine.scalar(value)])
        if isinstance(value.type, ShapedType) and not value.type.has_rank:
            raise Unsupported(f"'{op.name}' into an unranked output")
        if is_output and isinstance(value.type, TensorType):
            return machine.changeable(value, op)
        return access.container_of(machine, value)

    return [container(value, i >= len(op.ins)) for i, value in enumerate(op.operands)]


def _common_size(sizes: Sequence[Int], machine: Machine) -> Int:
    for size in sizes[1:]:
        machine.require(size == sizes[0], f"the sizes {list(sizes)} of one loop differ")
    return next((size for size in sizes if isinstance(size, int)), sizes[0])


# Structured ops


@RUN.register(*linalg.STRUCTURED_OPS)
def run_structured(op: linalg.StructuredOp, machine: Machine) -> Results:
    if op.definition is linalg.FILL and op.results and machine[op.operands[-1]] is POISON:
        return POISON  # like a reshape, with which it may swap places
    containers, body, first_output = _containers(op, machine), op.region.entry, len(op.ins)
    shapes = [access.sizes_of(container) for container in containers]
    extents = [_common_size(sizes, machine) for sizes in op.sizes_by_loop(shapes)]
    index_ops = [inner for inner in body.ops if isinstance(inner, linalg.IndexOp)]
    maps = op.maps()

    def iterate(point: list[Int]) -> None:
        for index_op in index_ops:
            machine.values[index_op.result] = point[index_op.dim.value]
        places = [(whole, results_of(map, point, machine)) for whole, map in zip(containers, maps)]
        elements = [access.load(machine, *place) for place in places]
        for place, element in zip(places[first_output:], machine.run_block(body, elements)):
            access.store(machine, *place, element)

    machine.for_each(op, extents, iterate)
    return containers[first_output:] if op.results else None


@RUN.register(linalg.INDEX)
def index(op: linalg.IndexOp, machine: Machine) -> Datum:
    """The enclosing structured op has already bound its result."""
    return machine[op.result]


# Softmax


@RUN.register(linalg.SOFTMAX)
def softmax(op: linalg.SoftmaxOp, machine: Machine) -> Results:
    (input, output), axis = _containers(op, machine), op.dimension.value
    sizes = access.sizes_of(input)
    access.require_same_shape(machine, sizes, access.sizes_of(output))
    for at in access.points(machine, without(sizes, [axis])):
        line = [[*at[:axis], i, *at[axis:]] for i in machine.count(0, sizes[axis])]
        scalars = [as_scalar(access.load(machine, input, place)) for place in line]
        for place, share in zip(line, _softmax_line(scalars, scalar_type(op.input), machine)):
            access.store(machine, output, place, share)
    return output if op.results else None


def _softmax_line(line: list[Scalar], type: Type, machine: Machine) -> list[Scalar]:
    """exp(x - max) / sum(exp(x - max))"""
    if not isinstance(type, FloatType):
        raise Unsupported(f"a softmax of '{type}'")

    def total(kind: str, scalars: list[Scalar]) -> Scalar:
        rule, identity = combiner(kind, type)
        start: Scalar = identity
        return reduce(partial(machine.apply, rule), scalars, start)

    subtract, divide = (rule_like(op, type, type, type) for op in (arith.SUBF, arith.DIVF))
    exp, greatest = rule_like(math.FLOAT_UNARY["exp"], type, type), total("maxnumf", line)
    powers = [machine.apply(exp, machine.apply(subtract, x, greatest)) for x in line]
    divisor = total("addf", powers)
    return [machine.apply(divide, power, divisor) for power in powers]


# Packing


def _tiling(op: linalg.RelayoutOp, machine: Machine) -> Callable[[Shape], list[int]]:
    """From a position in the plain tensor to that in the packed one."""
    plain, packed = grid_of(machine, op.plain).shape, grid_of(machine, op.packed).shape
    tiles, order = packed[len(plain) :], op.outer_order
    for given, tile in zip(machine.numbers(op.tiles, "a tile size"), tiles):
        machine.require(given == tile, "the tiles do not have the size that is given")
    machine.require(0 not in tiles, "a tile is empty")
    machine.require(packed == op.packed_shape(plain, tiles), "the number of tiles is wrong")

    def packed_position(position: Shape) -> list[int]:
        machine.spend(1)
        outer, inner = list(position), [0] * len(tiles)
        for number, (axis, tile) in enumerate(zip(op.tiled_dims, tiles)):
            outer[axis], inner[number] = divmod(position[axis], tile)
        return [outer[axis] for axis in order] + inner

    return packed_position


@RUN.register(linalg.PACK)
def pack(op: linalg.PackOp, machine: Machine) -> Datum:
    packed_position, source = _tiling(op, machine), grid_of(machine, op.source)
    result = access.copy_of(machine, op.dest)
    if has_partial_tile(op, source.shape, result.shape):
        if op.padding_value is None:
            raise UndefinedBehavior("a tile is partial, and there is no padding value")
        result = Grid.filled(result.shape, machine.scalar(op.padding_value))
    for position, scalar in zip(positions(source.shape), source.items):
        result[packed_position(position)] = scalar
    return result


@RUN.register(linalg.UNPACK)
def unpack(op: linalg.UnPackOp, machine: Machine) -> Datum:
    packed_position, source = _tiling(op, machine), grid_of(machine, op.source)
    return Grid.of(grid_of(machine, op.dest).shape, lambda at: source[packed_position(at)])
