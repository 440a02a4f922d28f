"""Which elements of a buffer an access touches, so that two accesses can be shown disjoint."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.analysis.bounds import Bounds, Linear
from pyopt.dialects import affine, memref, vector
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation, Value


class Box(NamedTuple):
    """A start and an extent for each dimension of `base`; an extent of None has no known end."""

    base: Value
    sides: list[tuple[Linear, int | None]]


def box_of(op: Operation, bounds: Bounds) -> Box | None:
    """For a transfer or a scalar access, in the coordinates of the memref behind any subviews."""
    if isinstance(op, vector.TransferOp):
        starts = [bounds.of(index) for index in op.indices]
        box = Box(op.base, list(zip(starts, _extents(op))))
    elif isinstance(op, (memref.LoadOp, memref.StoreOp)):
        box = Box(op.memref, [(bounds.of(index), 1) for index in op.indices])
    elif op.definition in (affine.LOAD, affine.STORE) and isinstance(op, affine.AccessOp):
        box = Box(op.memref, [(start, 1) for start in bounds.of_map(*op.subscripts)])
    else:
        return None
    while (view := box.base.defined_by(memref.SUBVIEW)) and _is_dense(view):
        inner, dropped = iter(box.sides), view.dropped_dims
        offsets = [bounds.of(offset) for offset in view.mixed_offsets]
        sides = [(Linear.of(0), 1) if k in dropped else next(inner) for k in range(len(offsets))]
        box = Box(view.source, [(offset + start, n) for offset, (start, n) in zip(offsets, sides)])
    return box


def are_disjoint(a: Box, b: Box, bounds: Bounds) -> bool:
    def ends_before(side: tuple[Linear, int | None], start: Linear) -> bool:
        return side[1] is not None and bounds.proves(side[0] + side[1] <= start)

    return a.base is b.base and any(
        ends_before(x, y[0]) or ends_before(y, x[0]) for x, y in zip(a.sides, b.sides)
    )


def stays_inside(op: vector.TransferOp, bounds: Bounds) -> bool:
    """Whether no lane of a transfer hangs over the edge."""
    extents = _extents(op)
    for dimension, is_promised in zip(op.permutation_map.dim_positions(), op.in_bounds_flags):
        if dimension is not None and not is_promised:
            start, extent = bounds.of(op.indices[dimension]), extents[dimension]
            if extent is None or not bounds.proves(start >= 0):
                return False
            if not bounds.proves(start + extent <= bounds.dim(op.base, dimension)):
                return False
    return True


def _extents(op: vector.TransferOp) -> list[int | None]:
    return [None if is_scalable else extent for extent, is_scalable in op.extents()]


def _is_dense(view: memref.SubViewOp) -> bool:
    return all(constant_int(stride) == 1 for stride in view.mixed_strides)
