"""The ops on memrefs, and the external events, that a proof by dataflow runs in its own way."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Final

from pyopt.dialects import bufferization, memref, scf
from pyopt.dialects.common.shapes import memref_type
from pyopt.execute.checker.dataflow import tensors
from pyopt.execute.checker.dataflow.heap import ArrayView, ToCell
from pyopt.execute.checker.dataflow.tensors import Override, overrides
from pyopt.execute.interpreter import access
from pyopt.execute.interpreter.access import view_of
from pyopt.execute.interpreter.memory import HEAP, View
from pyopt.execute.interpreter.outcomes import Event
from pyopt.execute.interpreter.outside import Outside, event_name
from pyopt.execute.interpreter.program import Results, Runner
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.terms import Int
from pyopt.execute.interpreter.values import Datum, scalars_of
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef

if TYPE_CHECKING:
    from pyopt.execute.checker.dataflow.machine import DataflowMachine

OUTSIDE_CHAIN: Final = "the outside"

OVERRIDES: Final[dict[OpDef[Any], Override]] = {}


def _derived(
    op: Operation, machine: DataflowMachine, run: Runner, to_source: ToCell | None
) -> Results:
    """The op's view, which knows its cells if its source does. Other views go by their strides."""
    source, view = machine[op.operands[0]], run(op, machine)
    if not (isinstance(source, ArrayView) and isinstance(view, View)):
        return view
    outer = source.to_cell
    if outer is None or to_source is None:
        return ArrayView(view, outer or to_source)
    return ArrayView(view, lambda at: outer(to_source(at)))


@overrides(OVERRIDES, memref.CAST, memref.MEMORY_SPACE_CAST)
def cast(op: Operation, machine: DataflowMachine, run: Runner) -> Results:
    return _derived(op, machine, run, None)


@overrides(OVERRIDES, memref.SUBVIEW)
def subview(op: memref.SubViewOp, machine: DataflowMachine, run: Runner) -> Results:
    offsets, strides = machine.numbers(op.mixed_offsets), machine.numbers(op.mixed_strides)
    return _derived(
        op, machine, run, lambda at: tensors.sliced(offsets, strides, op.dropped_dims, at)
    )


@overrides(OVERRIDES, memref.TRANSPOSE)
def transpose(op: memref.TransposeOp, machine: DataflowMachine, run: Runner) -> Results:
    order = list(op.source_dims)
    return _derived(op, machine, run, lambda at: [at[order.index(d)] for d in range(len(order))])


@overrides(OVERRIDES, memref.COPY)
def copy(op: memref.CopyOp, machine: DataflowMachine, run: Runner) -> None:
    source, target = view_of(machine, op.source), view_of(machine, op.target)
    access.require_same_shape(machine, source.sizes, target.sizes)
    tensors.copy(machine, tensors.copied(machine, source), target)


@overrides(OVERRIDES, bufferization.CLONE)
def clone(op: bufferization.CloneOp, machine: DataflowMachine, run: Runner) -> Results:
    source = view_of(machine, op.input)
    result = machine.heap.allocate(memref_type(op.output), source.sizes, HEAP)
    machine.require(access.fits(source.sizes, memref_type(op.output).shape), "the shapes differ")
    tensors.copy(machine, source, result)
    return result


@overrides(OVERRIDES, memref.DISTINCT_OBJECTS, bufferization.DEALLOC, scf.WHILE)
def refuse(op: Operation, machine: DataflowMachine, run: Runner) -> Results:
    raise Unsupported(f"'{op.name}' in a proof by dataflow")


class ChainedOutside(Outside):
    """Each event is a step in one chain, which holds all the memory that external code reaches."""

    machine: DataflowMachine

    def _extend(self, what: str, operands: Sequence[Value]) -> Int:
        machine = self.machine
        if any(isinstance(machine[operand], View) for operand in operands):
            raise Unsupported("external code that is given a buffer, in a proof by dataflow")
        scalars = [machine.as_term(x) for operand in operands for x in scalars_of(machine[operand])]
        return machine.domain.extend(OUTSIDE_CHAIN, (what, *[x.type for x in operands]), scalars)

    def record(self, op: Operation, what: str, operands: Sequence[Value] = ()) -> Event:
        self._extend(what, operands)
        return Event(op, what, [], {})

    def call(self, op: Operation, name: str, operands: Sequence[Value]) -> list[Datum]:
        state = self._extend(event_name(op, name), operands)
        if not all(map(tensors.is_number, op.result_types)):
            raise Unsupported(
                "external code that returns more than numbers, in a proof by dataflow"
            )
        return [
            self.machine.domain.compute(("result", r.index, r.type), [state], r.type)
            for r in op.results
        ]
