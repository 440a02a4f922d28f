"""Tensors as arrays, so that their sizes may be large or unknown.

Each tensor is a whole array. An op changes its operand's array in place if that is its last use,
and else a copy.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, Any, Final

from pyopt.analysis.uses import ancestor_in
from pyopt.dialects import arith, bufferization, tensor
from pyopt.dialects.common.shapes import Sized, tensor_type
from pyopt.dialects.common.slices import without
from pyopt.execute.checker.dataflow.graph import Input
from pyopt.execute.checker.dataflow.heap import ArrayView, array_of
from pyopt.execute.checker.dataflow.integer_sets import Site
from pyopt.execute.interpreter import access
from pyopt.execute.interpreter.access import as_view, view_of
from pyopt.execute.interpreter.machine import Loop
from pyopt.execute.interpreter.memory import HEAP, View
from pyopt.execute.interpreter.program import Results, Runner
from pyopt.execute.interpreter.rules import Rule
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.terms import Int, Term, all_of, is_within
from pyopt.execute.interpreter.values import (
    Datum,
    Grid,
    as_scalar,
    constant_cells,
    positions,
    product_of,
    row_major,
)
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.interfaces import DestinationStyle, LoopLike
from pyopt.ir.types import DYNAMIC, FloatType, IntegralType, MemRefType, TensorType, Type

if TYPE_CHECKING:
    from pyopt.execute.checker.dataflow.machine import DataflowMachine

# `(op, machine, what the op otherwise does)` runs an op in a proof by dataflow.
Override = Callable[[Any, "DataflowMachine", Runner], Results]

OVERRIDES: Final[dict[OpDef[Any], Override]] = {}

_LARGEST_GRID: Final = 64


def overrides(
    table: dict[OpDef[Any], Override], *definitions: OpDef[Any]
) -> Callable[[Override], Override]:
    def register(override: Override) -> Override:
        table.update(dict.fromkeys(definitions, override))
        return override

    return register


def is_number(type: Type) -> bool:
    return isinstance(type, (IntegralType, FloatType))


def generated(
    machine: DataflowMachine, element: Type, sizes: Sequence[Int], at: Callable[[list[Int]], Datum]
) -> ArrayView:
    result = machine.heap.tensor(element, sizes)
    machine.for_each(None, sizes, lambda point: machine.heap.store(result, point, at(point)))
    array_of(result).is_generated = True
    return result


def copy(machine: DataflowMachine, source: View, target: View) -> None:
    heap = machine.heap
    machine.for_each(None, source.sizes, lambda at: heap.store(target, at, heap.load(source, at)))


def copied(machine: DataflowMachine, datum: Datum) -> ArrayView:
    source = as_view(datum)
    return generated(
        machine, source.element, source.sizes, lambda at: machine.heap.load(source, at)
    )


def initial_contents(attr: Attribute) -> Input | Int:
    if isinstance(attr, DenseElementsAttr) and attr.is_splat:
        scalar = constant_cells(attr)[1]
        assert isinstance(scalar, int)
        return scalar
    return Input(attr)


def to_buffer(machine: DataflowMachine, datum: Datum, type: MemRefType, origin: str) -> View:
    source = as_view(datum)
    _require_stated(machine, source.sizes, type.shape)
    buffer = machine.heap.allocate(type, source.sizes, HEAP, access.BUFFER_ALIGNMENT)
    copy(machine, source, buffer)
    buffer.allocation.lifetime.origin = origin
    return buffer


def elementwise(machine: DataflowMachine, rule: Rule, operands: Sequence[Datum]) -> Datum:
    first, *others = views = list(map(as_view, operands))
    if any(not array_of(view).is_tensor for view in views):
        raise Unsupported("this op on memrefs")
    for other in others:
        access.require_same_shape(machine, first.sizes, other.sizes)

    def element(at: list[Int]) -> Datum:
        return machine.apply(rule, *[as_scalar(machine.heap.load(view, at)) for view in views])

    return generated(machine, rule.result, first.sizes, element)


def merged(machine: DataflowMachine, condition: Term, sites: list[Site], a: View, b: View) -> View:
    """The tensor that is `a` at the first site and `b` at the second."""
    if not (array_of(a).is_tensor and array_of(b).is_tensor):
        raise Unsupported("a choice between memrefs, in a proof by dataflow")
    if array_of(a) is array_of(b):
        return a
    sizes = [
        x if (x == y) is True else machine.domain.select(condition, x, y)
        for x, y in zip(a.sizes, b.sizes, strict=True)
    ]
    result = machine.heap.tensor(a.element, sizes)
    for site, source in zip(sites, (a, b)):
        with machine.at(site):
            copy(machine, source, result)
    return result


# Who may change an array


def bound(machine: DataflowMachine, datum: Datum, value: Value) -> View:
    """The tensor as the value of a result. It owns its array if the op cannot have passed it on."""
    if isinstance(datum, Grid) and len(datum.items) <= _LARGEST_GRID:
        grid, datum = datum, machine.heap.tensor(tensor_type(value).element, datum.shape)
        for position, scalar in zip(positions(grid.shape), grid.items):
            machine.heap.store(datum, position, scalar)
    if not isinstance(datum, View):
        raise Unsupported("such a tensor in a proof by dataflow")
    op = value.op
    is_made = op is not None and (
        op.definition in OVERRIDES or isinstance(op, (DestinationStyle, LoopLike))
    )
    array_of(datum).owner = value if is_made else None
    return datum


def changeable(machine: DataflowMachine, value: Value, op: Operation) -> View:
    view = view_of(machine, value)
    return (
        view if array_of(view).owner is value and _is_last_use(value, op) else copied(machine, view)
    )


def _is_last_use(value: Value, op: Operation) -> bool:
    if value.block is not op.block or op.operands.count(value) != 1:
        return False
    for user in value.users:
        outer = ancestor_in(op.block, user)
        if user is not op and (outer is None or not outer.is_before(op)):
            return False
    return True


def taken_by(machine: DataflowMachine, datum: Datum, loop: Operation) -> View:
    """A loop's own array for a tensor that it carries."""
    inits = [value for value in loop.operands if machine[value] is datum]
    return changeable(machine, inits[0], loop) if len(inits) == 1 else copied(machine, datum)


def hand_to_body(loop: Loop, state: Sequence[Datum]) -> None:
    """The carried values are the last arguments of the loop's body. A shared output has no last
    use there, since it lives on without being yielded.
    """
    regions = () if loop.is_parallel else loop.op.regions
    arguments = regions[0].entry.args[::-1] if regions else []
    for position, datum in enumerate(reversed(state)):
        if isinstance(datum, View) and array_of(datum).is_tensor:
            array_of(datum).owner = arguments[position] if position < len(arguments) else None


# Ops


def _require_stated(machine: DataflowMachine, sizes: Sequence[Int], stated: Sequence[int]) -> None:
    for size, number in zip(sizes, stated, strict=True):
        machine.require(number == DYNAMIC or size == number, "the sizes are not those of the type")


def _sizes(machine: DataflowMachine, given: Sequence[Value | int]) -> list[Int]:
    sizes = machine.numbers(given, "a size")
    machine.domain.prove(all_of([size >= 0 for size in sizes]), "a size may be negative")
    return sizes


@overrides(OVERRIDES, arith.CONSTANT)
def constant(op: Operation, machine: DataflowMachine, run: Runner) -> Results:
    type = op.result.type
    if not isinstance(type, TensorType):
        return run(op, machine)
    return machine.heap.tensor(type.element, type.shape, initial_contents(op.attrs["value"]))


@overrides(OVERRIDES, tensor.EMPTY, bufferization.ALLOC_TENSOR)
def empty(op: Sized, machine: DataflowMachine, run: Runner) -> Results:
    if isinstance(op, bufferization.AllocTensorOp) and op.copy:
        return copied(machine, machine[op.copy])
    return machine.heap.tensor(tensor_type(op.result).element, _sizes(machine, op.result_sizes))


@overrides(OVERRIDES, tensor.SPLAT, tensor.GENERATE)
def generate(
    op: tensor.SplatOp | tensor.GenerateOp, machine: DataflowMachine, run: Runner
) -> Results:
    def element(at: list[Int]) -> Datum:
        return (
            machine[op.input]
            if isinstance(op, tensor.SplatOp)
            else machine.run_region(op.body, at)[0]
        )

    return generated(
        machine, tensor_type(op.result).element, _sizes(machine, op.result_sizes), element
    )


@overrides(OVERRIDES, tensor.CAST)
def cast(op: tensor.CastOp, machine: DataflowMachine, run: Runner) -> Results:
    result, type = changeable(machine, op.source, op), tensor_type(op.dest)
    if not type.has_rank:
        raise Unsupported("an unranked tensor in a proof by dataflow")
    _require_stated(machine, result.sizes, type.shape)
    return result


def _slice(
    op: tensor.ExtractSliceOp | tensor.SliceInsertion, machine: DataflowMachine
) -> tuple[list[Int], Callable[[Sequence[Int]], list[Int]]]:
    """A slice's sizes without the dropped ones, and where each of its indices is in the whole."""
    offsets, strides = machine.numbers(op.mixed_offsets), machine.numbers(op.mixed_strides)
    sizes, dropped = machine.numbers(op.mixed_sizes, "a size"), op.dropped_dims
    for size in sizes:
        machine.require(size >= 0, "a size is negative")
    return without(sizes, dropped), lambda at: sliced(offsets, strides, dropped, at)


def sliced(
    offsets: Sequence[Int], strides: Sequence[Int], dropped: Collection[int], at: Sequence[Int]
) -> list[Int]:
    indices = iter(at)
    pairs = enumerate(zip(offsets, strides))
    return [
        offset if k in dropped else offset + next(indices) * stride for k, (offset, stride) in pairs
    ]


@overrides(OVERRIDES, tensor.EXTRACT_SLICE)
def extract_slice(op: tensor.ExtractSliceOp, machine: DataflowMachine, run: Runner) -> Results:
    source, (sizes, place) = view_of(machine, op.source), _slice(op, machine)
    return generated(
        machine, source.element, sizes, lambda at: access.load(machine, source, place(at))
    )


@overrides(OVERRIDES, tensor.INSERT_SLICE, tensor.PARALLEL_INSERT_SLICE)
def insert_slice(op: tensor.SliceInsertion, machine: DataflowMachine, run: Runner) -> Results:
    source, (sizes, place) = copied(machine, machine[op.source]), _slice(op, machine)
    access.require_same_shape(machine, source.sizes, sizes)
    target = changeable(machine, op.dest, op) if op.results else view_of(machine, op.dest)
    machine.for_each(
        op,
        sizes,
        lambda at: access.store(machine, target, place(at), machine.heap.load(source, at)),
    )
    return target if op.results else None


@overrides(OVERRIDES, tensor.PAD)
def pad(op: tensor.PadOp, machine: DataflowMachine, run: Runner) -> Results:
    source = view_of(machine, op.source)
    low, high = _sizes(machine, op.mixed_low), _sizes(machine, op.mixed_high)
    sizes = [a + size + b for a, size, b in zip(low, source.sizes, high)]
    _require_stated(machine, sizes, tensor_type(op.result).shape)

    def element(at: list[Int]) -> Results:
        inner = [index - before for index, before in zip(at, low)]
        if all_of(map(is_within, inner, source.sizes)):
            return machine.heap.load(source, inner)
        return machine.run_region(op.region, at)

    return generated(
        machine,
        source.element,
        sizes,
        lambda at: machine.in_all_cases(lambda: element(at), False)[0],
    )


@overrides(OVERRIDES, tensor.EXPAND_SHAPE, tensor.COLLAPSE_SHAPE)
def reshape(
    op: tensor.ExpandShapeOp | tensor.CollapseShapeOp, machine: DataflowMachine, run: Runner
) -> Results:
    source, expands = view_of(machine, op.src), isinstance(op, tensor.ExpandShapeOp)
    fine = (
        _sizes(machine, op.result_sizes) if isinstance(op, tensor.ExpandShapeOp) else source.sizes
    )
    groups = [[fine[dimension] for dimension in group] for group in op.groups]
    coarse = list(map(product_of, groups))
    sizes = fine if expands else coarse
    stated = [*zip(coarse, source.sizes)] if expands else []
    stated += [pair for pair in zip(sizes, tensor_type(op.result).shape) if pair[1] != DYNAMIC]
    machine.domain.prove(all_of([a == b for a, b in stated]), "the sizes of a reshape may not fit")

    def place(at: list[Int]) -> list[Int]:
        if expands:
            return [
                sum([at[d] * n for d, n in zip(group, row_major(parts))])
                for group, parts in zip(op.groups, groups)
            ]
        if not groups:
            return [0] * len(fine)
        return [
            index // stride % size if k else index // stride
            for index, parts in zip(at, groups)
            for k, (size, stride) in enumerate(zip(parts, row_major(parts)))
        ]

    return generated(
        machine, source.element, sizes, lambda at: machine.heap.load(source, place(at))
    )


@overrides(OVERRIDES, bufferization.MATERIALIZE_IN_DESTINATION)
def materialize(
    op: bufferization.MaterializeInDestinationOp, machine: DataflowMachine, run: Runner
) -> Results:
    source, target = copied(machine, machine[op.source]), view_of(machine, op.dest)
    access.require_same_shape(machine, source.sizes, target.sizes)
    if op.results:
        return source
    copy(machine, source, target)
    return None
