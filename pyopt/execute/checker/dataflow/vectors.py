"""A vector that is loaded, computed with and stored as a whole is an array, like a tensor.

Its lanes are then one more dimension of one statement, where each would otherwise be a statement.
Any other op gets the lanes one by one.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from pyopt.dialects import vector
from pyopt.execute.checker.dataflow.tensors import OVERRIDES, generated, overrides
from pyopt.execute.interpreter import access
from pyopt.execute.interpreter.access import shifted, view_of
from pyopt.execute.interpreter.memory import View
from pyopt.execute.interpreter.program import Results, Runner
from pyopt.execute.interpreter.values import Datum, Grid, as_scalar, positions, shape_of
from pyopt.ir.core import Operation
from pyopt.ir.types import Type, VectorType

if TYPE_CHECKING:
    from pyopt.execute.checker.dataflow.machine import DataflowMachine


def as_lanes(machine: DataflowMachine, datum: Datum, type: Type) -> Datum:
    if not (isinstance(datum, View) and isinstance(type, VectorType)):
        return datum
    view = datum
    return Grid.of(shape_of(type), lambda at: as_scalar(machine.heap.load(view, at)))


def as_array(machine: DataflowMachine, datum: Datum, element: Type) -> Datum:
    if not isinstance(datum, Grid):
        return datum
    first = datum.items[0] if datum.items else 0
    if all(
        item is first or (type(item) is type(first) is int and item == first)
        for item in datum.items
    ):
        return generated(machine, element, datum.shape, lambda _: first)
    view = machine.heap.tensor(element, datum.shape)
    for position, scalar in zip(positions(datum.shape), datum.items):
        machine.heap.store(view, position, scalar)
    return view


@contextmanager
def lanes_for(machine: DataflowMachine, op: Operation) -> Iterator[None]:
    held = {value: machine[value] for value in op.operands if isinstance(value.type, VectorType)}
    values = machine.values
    values.update({value: as_lanes(machine, datum, value.type) for value, datum in held.items()})
    yield
    values.update(held)


@overrides(OVERRIDES, vector.LOAD)
def load(op: vector.LoadOp, machine: DataflowMachine, run: Runner) -> Results:
    view, corner = view_of(machine, op.base), machine.numbers(op.indices)
    access.require_aligned(machine, op, op.base, corner)
    shape = shape_of(op.result.type)
    if len(shape) > len(corner):
        return run(op, machine)
    return generated(
        machine, view.element, shape, lambda at: access.load(machine, view, shifted(corner, at))
    )


@overrides(OVERRIDES, vector.STORE)
def store(op: vector.StoreOp, machine: DataflowMachine, run: Runner) -> Results:
    view, source = view_of(machine, op.base), machine[op.value_to_store]
    if not isinstance(source, View) or len(source.sizes) > len(op.indices):
        with lanes_for(machine, op):
            return run(op, machine)
    corner = machine.numbers(op.indices)
    access.require_aligned(machine, op, op.base, corner)
    machine.for_each(
        op,
        source.sizes,
        lambda at: access.store(machine, view, shifted(corner, at), machine.heap.load(source, at)),
    )
    return None
