"""Running the bufferization dialect.

`to_buffer` is left out: which memory it gives, and so who sees a write, is settled only later.
"""

from __future__ import annotations

from pyopt.dialects import bufferization
from pyopt.dialects.common.shapes import memref_type
from pyopt.execute.interpreter import access
from pyopt.execute.interpreter.access import grid_of, known_shape, view_of
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.memory import HEAP, Allocation
from pyopt.execute.interpreter.ops import memref, tensor
from pyopt.execute.interpreter.program import RUN
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.values import Datum, Grid, positions
from pyopt.ir.core import Operation

# Tensors


@RUN.register(bufferization.ALLOC_TENSOR)
def alloc_tensor(op: bufferization.AllocTensorOp, machine: Machine) -> Datum:
    return machine[op.copy] if op.copy else tensor.empty(op, machine)


@RUN.register(bufferization.DEALLOC_TENSOR)
def dealloc_tensor(op: Operation, machine: Machine) -> None:
    """A tensor is a value, which has no memory to free."""


@RUN.register(bufferization.TO_TENSOR)
def to_tensor(op: bufferization.ToTensorOp, machine: Machine) -> Datum:
    view = view_of(machine, op.buffer)

    def element(position: tuple[int, ...]) -> Datum:
        machine.spend(1)
        return access.load(machine, view, position)

    return Grid.of(known_shape(machine, view.sizes), element)


@RUN.register(bufferization.MATERIALIZE_IN_DESTINATION)
def materialize(op: bufferization.MaterializeInDestinationOp, machine: Machine) -> Datum:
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
    copy = memref.allocate(machine, type, source.sizes, HEAP)
    memref.copy_elements(machine, source, copy, source.sizes)
    return copy


@RUN.register(bufferization.DEALLOC)
def dealloc(op: bufferization.DeallocOp, machine: Machine) -> Datum:
    """Frees, once, what is owned and not retained. The results say which retained are owned."""
    pairs = zip(op.memrefs, machine.numbers(op.conditions, "a condition"))
    owned = [view_of(machine, value).allocation for value, condition in pairs if condition]
    retained = [view_of(machine, value).allocation for value in op.retained]
    for position, allocation in enumerate(owned):
        if not _is_among(allocation, retained + owned[:position]):
            machine.free(allocation.lifetime)
    return [-int(_is_among(allocation, owned)) for allocation in retained]


def _is_among(a: Allocation, others: list[Allocation]) -> bool:
    """Two arguments have a lifetime each, even if they are one buffer."""
    return any(
        a.lifetime is b.lifetime or (a.store is b.store and a.start == b.start) for b in others
    )
