"""The vector ops that only move lanes about, and `vector.print`."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Final

from pyopt.dialects import vector
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.outcomes import PRINT
from pyopt.execute.interpreter.program import RUN, Results
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.values import (
    POISON,
    VSCALE,
    Datum,
    Grid,
    Scalar,
    Shape,
    as_scalar,
    flat_index,
    poison_of,
    positions,
    scalars_of,
    settle,
    shape_of,
    wrapped,
)
from pyopt.ir.core import Operation
from pyopt.ir.types import FloatType, IntegralType, VectorType, bit_width, element_type

_PUNCTUATION: Final = {"newline": "\n", "comma": ", ", "open": "( ", "close": " )"}


def _result(op: Operation, items: list[Scalar], position: int = 0) -> Datum:
    type = op.results[position].type
    return Grid(shape_of(type), items) if isinstance(type, VectorType) else items[0]


@RUN.register(vector.BROADCAST)
def broadcast(op: vector.BroadcastOp, machine: Machine) -> Datum:
    source, shape = machine[op.source], shape_of(op.vector.type)
    if not isinstance(source, Grid):
        return Grid.filled(shape, as_scalar(source))
    new = len(shape) - len(source.shape)
    return Grid.of(shape, lambda at: source[[i % n for i, n in zip(at[new:], source.shape)]])


@RUN.register(vector.SHAPE_CAST)
def shape_cast(op: vector.ShapeCastOp, machine: Machine) -> Datum:
    return _result(op, machine.grid(op.source).items)


@RUN.register(vector.TRANSPOSE)
def transpose(op: vector.TransposeOp, machine: Machine) -> Datum:
    source, order = machine.grid(op.vector), op.permutation.values
    axes = [order.index(dimension) for dimension in range(len(order))]
    return Grid.of(shape_of(op.result.type), lambda at: source[[at[axis] for axis in axes]])


@RUN.register(vector.BITCAST)
def bitcast(op: Operation, machine: Machine) -> Datum:
    """Little-endian. A lane that takes any bit from poison is poison."""
    (operand,), type = op.operands, element_type(op.result.type)
    if not isinstance(type, (IntegralType, FloatType)):
        raise Unsupported(f"a bitcast to '{type}'")
    source, old, new = scalars_of(machine[operand]), bit_width(operand.type), type.width

    def lane(start: int) -> Scalar:
        parts = source[start // old : (start + new - 1) // old + 1]
        known = [part for part in parts if part is not POISON]
        if len(known) < len(parts):
            machine.outcome.uses_poison = True
            return POISON
        bits = sum([part % (1 << old) << old * number for number, part in enumerate(known)])
        return wrapped(bits >> start % old, type)

    return _result(op, [lane(start) for start in range(0, len(source) * old, new)])


@RUN.register(vector.SHUFFLE)
def shuffle(op: vector.ShuffleOp, machine: Machine) -> Datum:
    items, row = (
        machine.grid(op.v1).items + machine.grid(op.v2).items,
        prod(machine.grid(op.v1).shape[1:]),
    )
    rows = [items[i * row : (i + 1) * row] if i >= 0 else [POISON] * row for i in op.mask.values]
    return _result(op, [scalar for scalars in rows for scalar in scalars])


@RUN.register(vector.INTERLEAVE)
def interleave(op: vector.InterleaveOp, machine: Machine) -> Datum:
    pairs = zip(machine.grid(op.lhs).items, machine.grid(op.rhs).items)
    return _result(op, [scalar for pair in pairs for scalar in pair])


@RUN.register(vector.DEINTERLEAVE)
def deinterleave(op: vector.DeinterleaveOp, machine: Machine) -> Results:
    return [_result(op, machine.grid(op.source).items[parity::2], parity) for parity in (0, 1)]


@RUN.register(vector.STEP)
def step(op: vector.StepOp, machine: Machine) -> Datum:
    return Grid.of(shape_of(op.result.type), lambda at: at[0])


@RUN.register(vector.VSCALE)
def vscale(op: vector.VectorScaleOp, machine: Machine) -> Datum:
    return VSCALE


@RUN.register(vector.FROM_ELEMENTS)
def from_elements(op: vector.FromElementsOp, machine: Machine) -> Datum:
    return _result(op, machine.scalars(op.elements))


@RUN.register(vector.TO_ELEMENTS)
def to_elements(op: vector.ToElementsOp, machine: Machine) -> Results:
    return list(machine.grid(op.source).items)


def _part(op: vector.ExtractOp | vector.InsertOp, shape: Shape, machine: Machine) -> slice | None:
    """The lanes that a position selects; None if it is poison or out of range."""
    position: list[int] = []
    for given, size in zip(op.position, shape):
        index = given if isinstance(given, int) else machine.scalar(given)
        if index is POISON or (settled := settle(index, size)) is None:
            return None
        position.append(settled)
    first, count = flat_index(position, shape), prod(shape[len(position) :])
    return slice(first * count, (first + 1) * count)


@RUN.register(vector.EXTRACT)
def extract(op: vector.ExtractOp, machine: Machine) -> Datum:
    source = machine.grid(op.source)
    part = _part(op, source.shape, machine)
    return _result(op, source.items[part]) if part else poison_of(op.result.type)


@RUN.register(vector.INSERT)
def insert(op: vector.InsertOp, machine: Machine) -> Datum:
    result = machine.grid(op.dest).copy()
    part = _part(op, result.shape, machine)
    if part is None:
        return poison_of(op.result.type)
    result.items[part] = scalars_of(machine[op.value_to_store])
    return result


def _moved(position: Sequence[int], corner: Sequence[int]) -> list[int]:
    """A corner may leave out the last dimensions."""
    return [a + b for a, b in zip(position, corner)] + list(position[len(corner) :])


@RUN.register(vector.EXTRACT_STRIDED_SLICE)
def extract_strided_slice(op: vector.ExtractStridedSliceOp, machine: Machine) -> Datum:
    source, corner = machine.grid(op.source), op.corner
    return Grid.of(shape_of(op.result.type), lambda at: source[_moved(at, corner)])


@RUN.register(vector.INSERT_STRIDED_SLICE)
def insert_strided_slice(op: vector.InsertStridedSliceOp, machine: Machine) -> Datum:
    result, corner = machine.grid(op.dest).copy(), op.corner
    part = machine.grid(op.value_to_store)
    extents = (1,) * (len(result.shape) - len(part.shape)) + part.shape
    for position, scalar in zip(positions(extents), part.items):
        result[_moved(position, corner)] = scalar
    return result


@RUN.register(vector.PRINT)
def run_print(op: vector.PrintOp, machine: Machine) -> None:
    text = (
        op.string_literal.value
        if op.string_literal
        else _PUNCTUATION.get(op.punctuation.keyword, "")
    )
    machine.outside.record(op, PRINT + text, op.operands)
