"""Making and applying masks. A masked op asks for its mask itself, with `enabled_lanes`."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.dialects import vector
from pyopt.dialects.vector.common import vector_type
from pyopt.execute.interpreter import access
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.program import RUN, Results
from pyopt.execute.interpreter.terms import Int, all_of
from pyopt.execute.interpreter.values import (
    VSCALE,
    Datum,
    Grid,
    as_grid,
    defined,
    poison_of,
    shape_of,
)
from pyopt.ir.core import Operation, Value

LaneTest = Callable[[Sequence[int]], bool]


def enabled_lanes(machine: Machine, op: Operation, own_mask: Value | None = None) -> LaneTest:
    """Which positions both an op's own mask and a `vector.mask` around it leave on."""
    around = op.masking_op if isinstance(op, vector.MaskableOp) else None
    masks = [machine.grid(mask) for mask in (own_mask, around.mask if around else None) if mask]
    return lambda position: all(defined(mask[position], "a lane of the mask") for mask in masks)


def _box(op: Operation, sizes: Sequence[Int]) -> Grid:
    def lane(position: Sequence[int]) -> Int:
        return -all_of([index < size for index, size in zip(position or [0], sizes)])

    return Grid.of(shape_of(op.result.type), lane)


@RUN.register(vector.CONSTANT_MASK)
def constant_mask(op: vector.ConstantMaskOp, machine: Machine) -> Datum:
    scalable = vector_type(op.result).scalable or [False]
    sizes = zip(op.mask_dim_sizes.values, scalable)
    return _box(op, [size * VSCALE if scales else size for size, scales in sizes])


@RUN.register(vector.CREATE_MASK)
def create_mask(op: vector.CreateMaskOp, machine: Machine) -> Datum:
    if access.is_poisoned(op, machine):
        return poison_of(op.result.type)
    return _box(op, machine.numbers(op.sizes))


@RUN.register(vector.MASK)
def mask(op: vector.MaskOp, machine: Machine) -> Results:
    results = machine.run_region(op.mask_region)
    if op.masked_op is not None or op.passthru is None:
        return results
    is_enabled, passthru = enabled_lanes(machine, op, op.mask), machine.grid(op.passthru)
    return Grid.of(
        passthru.shape, lambda at: (as_grid(results[0]) if is_enabled(at) else passthru)[at]
    )
