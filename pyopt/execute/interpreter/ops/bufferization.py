"""Running the bufferization dialect.

`to_buffer` gives a copy. Which memory it really gives, and so who would see a write, is settled
only later, so a write to it cannot be executed.
"""

from __future__ import annotations

from pyopt.dialects import bufferization
from pyopt.dialects.common.shapes import memref_type
from pyopt.execute.interpreter import access
from pyopt.execute.interpreter.access import grid_of, view_of
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.memory import HEAP, TENSOR, Allocation
from pyopt.execute.interpreter.ops import memref, tensor
from pyopt.execute.interpreter.program import RUN, Results
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.values import Datum, positions
from pyopt.ir.core import Operation

# Tensors


@RUN.register(bufferization.ALLOC_TENSOR)
def alloc_tensor(op: bufferization.AllocTensorOp, machine: Machine) -> Results:
    return machine[op.copy] if op.copy else tensor.empty(op, machine)


@RUN.register(bufferization.DEALLOC_TENSOR)
def dealloc_tensor(op: Operation, machine: Machine) -> None:
    """A tensor is a value, which has no memory to free."""


@RUN.register(bufferization.TO_TENSOR)
def to_tensor(op: bufferization.ToTensorOp, machine: Machine) -> Datum:
    return machine.to_tensor(machine[op.buffer])


@RUN.register(bufferization.TO_BUFFER)
def to_buffer(op: Operation, machine: Machine) -> Datum:
    type = memref_type(op.result)
    if not type.has_rank:
        raise Unsupported("an unranked buffer of a tensor")
    return machine.to_buffer(machine[op.operands[0]], type, TENSOR)


@RUN.register(bufferization.MATERIALIZE_IN_DESTINATION)
def materialize(op: bufferization.MaterializeInDestinationOp, machine: Machine) -> Results:
    source, dest = grid_of(machine, op.source), access.container_of(machine, op.dest)
    access.require_same_shape(machine, source.shape, access.sizes_of(dest))
    if op.results:
        return source
    for position, scalar in machine.paced(zip(positions(source.shape), source.items)):
        access.store(machine, dest, position, scalar)
    return None


# Memrefs


@RUN.register(bufferization.CLONE)
def clone(op: bufferization.CloneOp, machine: Machine) -> Datum:
    source, type = view_of(machine, op.input), memref_type(op.output)
    if not type.has_rank:
        raise Unsupported("an unranked clone")
    machine.require(access.fits(source.sizes, type.shape), "the shapes differ")
    copy = machine.heap.allocate(type, source.sizes, HEAP)
    memref.copy_elements(machine, source, copy, source.sizes)
    return copy


@RUN.register(bufferization.DEALLOC)
def dealloc(op: bufferization.DeallocOp, machine: Machine) -> Results:
    """Frees, once, what is owned and not retained. The results say which retained are owned."""
    pairs = zip(op.memrefs, machine.numbers(op.conditions, "a condition"))
    owned = [view_of(machine, value).allocation for value, condition in pairs if condition]
    retained = [view_of(machine, value).allocation for value in op.retained]
    for position, allocation in enumerate(owned):
        if not _is_among(allocation, retained + owned[:position]):
            machine.heap.free(allocation)
    return [-int(_is_among(allocation, owned)) for allocation in retained]


def _is_among(a: Allocation, others: list[Allocation]) -> bool:
    """On unknown inputs two arguments have a lifetime each, even if they are one buffer."""
    return any(
        a.lifetime is b.lifetime or (a.store is b.store and a.start == b.start) for b in others
    )
