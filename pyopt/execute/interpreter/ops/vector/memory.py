"""Moving vectors to and from memrefs and tensors. A masked-off lane touches nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod

from pyopt.dialects import vector
from pyopt.dialects.common.shapes import memref_type
from pyopt.execute.interpreter import access
from pyopt.execute.interpreter.access import container_of, shifted, view_of
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.memory import View
from pyopt.execute.interpreter.ops.vector.masks import enabled_lanes
from pyopt.execute.interpreter.program import RUN, Results
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.terms import Int
from pyopt.execute.interpreter.values import (
    POISON,
    Datum,
    Grid,
    poison_of,
    positions,
    row_major,
    scalars_of,
    shape_of,
)
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import TensorType
from pyopt.rewrite.context import IN_BOUNDS

# For each lane in row-major order, the indices that it accesses, or None if it is off.
Lanes = Iterator[Sequence[Int] | None]


def _read(machine: Machine, base: Value, lanes: Lanes, otherwise: Grid) -> Grid:
    source = container_of(machine, base)
    width = source.lanes if isinstance(source, View) else 1
    result = otherwise.copy()
    for lane, at in enumerate(machine.paced(lanes)):
        if at is not None:
            element = access.load(machine, source, at)
            result.items[lane * width : (lane + 1) * width] = scalars_of(element)
    return result


def _write(machine: Machine, op: Operation, base: Value, lanes: Lanes, written: Grid) -> Results:
    """Returns the new tensor, if `base` is one."""
    is_tensor = isinstance(base.type, TensorType)
    target = machine.changeable(base, op) if is_tensor else view_of(machine, base)
    width = target.lanes if isinstance(target, View) else 1
    for lane, at in enumerate(machine.paced(lanes)):
        if at is not None:
            items = written.items[lane * width : (lane + 1) * width]
            access.store(machine, target, at, items[0] if width == 1 else Grid([width], items))
    return target if is_tensor else None


# Transfers


def _transfer_lanes(op: vector.TransferOp, machine: Machine) -> Lanes:
    along = op.permutation_map.dim_positions()
    shape = shape_of(op.vector_type)[: len(along)]
    sizes, corner = access.sizes_of(container_of(machine, op.base)), machine.numbers(op.indices)
    axes = sorted([(d, axis) for axis, d in enumerate(along) if d is not None])
    in_bounds = op.in_bounds_flags
    checked_dims = [] if machine.assumes(IN_BOUNDS) else [d for d, a in axes if not in_bounds[a]]
    is_enabled = enabled_lanes(machine, op, op.mask)
    for position in positions(shape):
        at = corner.copy()
        for dimension, axis in axes:
            at[dimension] = at[dimension] + position[axis]
        is_on = is_enabled([position[axis] for _, axis in axes])
        yield at if is_on and all(at[d] < sizes[d] for d in checked_dims) else None


def _has_poison_tensor(op: vector.TransferOp, machine: Machine) -> bool:
    """A transfer on a tensor may be speculated, so poison gives only poison."""
    return isinstance(op.base.type, TensorType) and machine[op.base] is POISON


@RUN.register(vector.TRANSFER_READ)
def transfer_read(op: vector.TransferReadOp, machine: Machine) -> Datum:
    if _has_poison_tensor(op, machine):
        return poison_of(op.vector_type)
    shape, padding = shape_of(op.vector_type), scalars_of(machine[op.padding])
    otherwise = Grid(shape, padding * (prod(shape) // len(padding)))
    around = op.masking_op
    if isinstance(around, vector.MaskOp) and around.passthru is not None:
        if not op.permutation_map.is_minor_identity:
            raise Unsupported("a permuted transfer with a pass-through value")
        is_enabled, padded, passthru = (
            enabled_lanes(machine, op),
            otherwise,
            machine.grid(around.passthru),
        )
        otherwise = Grid.of(shape, lambda at: (padded if is_enabled(at) else passthru)[at])
    return _read(machine, op.base, _transfer_lanes(op, machine), otherwise)


@RUN.register(vector.TRANSFER_WRITE)
def transfer_write(op: vector.TransferWriteOp, machine: Machine) -> Results:
    if _has_poison_tensor(op, machine):
        return POISON
    return _write(machine, op, op.base, _transfer_lanes(op, machine), machine.grid(op.vector))


# Loads and stores


@RUN.register(vector.LOAD)
def load(op: vector.LoadOp, machine: Machine) -> Datum:
    view, corner = view_of(machine, op.base), machine.numbers(op.indices)
    access.require_aligned(machine, op, op.base, corner)
    return access.load_block(machine, view, corner, shape_of(op.result.type))


@RUN.register(vector.STORE)
def store(op: vector.StoreOp, machine: Machine) -> None:
    view, corner = view_of(machine, op.base), machine.numbers(op.indices)
    access.require_aligned(machine, op, op.base, corner)
    access.store_block(machine, view, corner, machine.grid(op.value_to_store))


def _masked_lanes(op: vector.MaskedLoadOp | vector.MaskedStoreOp, machine: Machine) -> Lanes:
    """`expandload` and `compressstore` move along a row of memory only for a lane that is on."""
    corner, is_enabled = machine.numbers(op.indices), enabled_lanes(machine, op, op.mask)
    is_packed, count = op.definition in (vector.EXPANDLOAD, vector.COMPRESSSTORE), 0
    for position in positions(shape_of(op.mask.type)):
        *row, column = position
        if column == 0:
            count = 0
        is_on = is_enabled(position)
        if is_on:
            access.require_aligned(machine, op, op.base, corner)
        yield shifted(corner, [*row, count if is_packed else column]) if is_on else None
        count += is_on


@RUN.register(vector.MASKEDLOAD, vector.EXPANDLOAD)
def masked_load(op: vector.MaskedLoadOp, machine: Machine) -> Datum:
    return _read(machine, op.base, _masked_lanes(op, machine), machine.grid(op.pass_thru))


@RUN.register(vector.MASKEDSTORE, vector.COMPRESSSTORE)
def masked_store(op: vector.MaskedStoreOp, machine: Machine) -> Results:
    return _write(machine, op, op.base, _masked_lanes(op, machine), machine.grid(op.value_to_store))


def _indexed_lanes(op: vector.GatherOp | vector.ScatterOp, machine: Machine) -> Lanes:
    corner, is_enabled = machine.numbers(op.offsets), enabled_lanes(machine, op, op.mask)
    indices = machine.grid(op.indices)
    for position, index in zip(positions(indices.shape), indices.items):
        at = shifted(corner, [machine.defined(index, "an index")]) if is_enabled(position) else None
        if at is not None:
            access.require_aligned(machine, op, op.base, at)
        yield at


@RUN.register(vector.GATHER)
def gather(op: vector.GatherOp, machine: Machine) -> Datum:
    return _read(machine, op.base, _indexed_lanes(op, machine), machine.grid(op.pass_thru))


@RUN.register(vector.SCATTER)
def scatter(op: vector.ScatterOp, machine: Machine) -> Results:
    return _write(
        machine, op, op.base, _indexed_lanes(op, machine), machine.grid(op.value_to_store)
    )


@RUN.register(vector.TYPE_CAST)
def type_cast(op: vector.TypeCastOp, machine: Machine) -> Datum:
    source, type = machine[op.memref], memref_type(op.result)
    if not isinstance(source, View):
        return POISON
    whole, skipped = source.allocation, source.offset * source.lanes
    allocation = whole.part(whole.store, whole.start + skipped, whole.size - skipped)
    return View(allocation, type.element, 0, type.shape, row_major(type.shape))
