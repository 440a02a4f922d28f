"""Which elements of a buffer an access touches, so that two accesses can be shown disjoint."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product
from math import prod
from typing import NamedTuple

from pyopt.analysis.bounds import Bounds, Linear
from pyopt.dialects import affine, arith, memref, vector
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation, Value

_SMALL_STEP = 2**32
_MOST_ADDITIONS = 64


class Box(NamedTuple):
    """A start and an extent for each dimension of `base`; an extent of None has no known end."""

    base: Value
    sides: tuple[tuple[Linear, int | None], ...]


def box_of(op: Operation, bounds: Bounds) -> Box | None:
    """For a transfer or a scalar access, in the coordinates of the memref behind any subviews."""
    if isinstance(op, vector.TransferOp):
        starts = [_position(index, bounds) for index in op.indices]
        box = Box(op.base, tuple(zip(starts, _extents(op))))
    elif isinstance(op, (memref.LoadOp, memref.StoreOp)):
        box = Box(op.memref, tuple((_position(index, bounds), 1) for index in op.indices))
    elif op.definition in (affine.LOAD, affine.STORE) and isinstance(op, affine.AccessOp):
        box = Box(op.memref, tuple((start, 1) for start in bounds.of_map(*op.subscripts)))
    else:
        return None
    while (view := box.base.defined_by(memref.SUBVIEW)) and _is_dense(view):
        inner, dropped = iter(box.sides), view.dropped_dims
        offsets = [bounds.of(offset) for offset in view.mixed_offsets]
        sides = [(Linear.of(0), 1) if k in dropped else next(inner) for k in range(len(offsets))]
        box = Box(view.source, tuple((at + start, n) for at, (start, n) in zip(offsets, sides)))
    return box


def are_disjoint(a: Box, b: Box, bounds: Bounds) -> bool:
    def ends_before(side: tuple[Linear, int | None], start: Linear) -> bool:
        return side[1] is not None and bounds.proves(side[0] + side[1] <= start)

    return a.base is b.base and any(
        ends_before(x, y[0]) or ends_before(y, x[0]) for x, y in zip(a.sides, b.sides)
    )


class BoxIndex:
    """Finds the accesses that may meet a box, without a look at each of an unrolled tile."""

    def __init__(self, bounds: Bounds) -> None:
        self.bounds = bounds
        self._unplaced: list[Operation] = []
        # Boxes that differ only by constants, each in the cell of a grid where it starts.
        self._grids: dict[Box, dict[tuple[int, ...], list[tuple[Operation, Box]]]] = {}

    def add(self, op: Operation) -> None:
        box = box_of(op, self.bounds)
        if box is None:
            self._unplaced.append(op)
        else:
            cell = tuple(start.constant // (extent or 1) for start, extent in box.sides)
            self._grids.setdefault(_at_origin(box), {}).setdefault(cell, []).append((op, box))

    def meeting(self, box: Box) -> Iterator[Operation]:
        yield from self._unplaced
        for origin, grid in self._grids.items():
            spans = _cells_meeting(box, origin)
            cells: Iterable[tuple[int, ...]] = grid
            if spans is not None and prod(map(len, spans)) < len(grid):
                cells = product(*spans)
            for cell in cells:
                for op, other in grid.get(cell, ()):
                    if not are_disjoint(box, other, self.bounds):
                        yield op


def _at_origin(box: Box) -> Box:
    return Box(box.base, tuple((start - start.constant, extent) for start, extent in box.sides))


def _cells_meeting(box: Box, origin: Box) -> list[range] | None:
    """For each dimension, if `box` lies at a constant distance from the grid's `origin`."""
    spans: list[range] = []
    for (start, extent), (zero, size) in zip(box.sides, origin.sides):
        at = (start - zero).value
        if at is None or extent is None or size is None:
            return None
        spans.append(range((at - size + 1) // size, (at + extent - 1) // size + 1))
    return spans if box.base is origin.base else None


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


def _position(index: Value, bounds: Bounds) -> Linear:
    """`i + 4` counts as exact: if so small a step wraps, it lands beyond the end of any buffer."""
    offset = 0
    for _ in range(_MOST_ADDITIONS):
        sum = index.defined_by(arith.ADDI)
        if sum is None:
            break
        base, other = sum.operands if constant_int(sum.lhs) is None else (sum.rhs, sum.lhs)
        step = constant_int(other)
        if step is None or abs(step) > _SMALL_STEP:
            break
        index, offset = base, offset + step
    return bounds.of(index) + offset


def _extents(op: vector.TransferOp) -> list[int | None]:
    return [None if is_scalable else extent for extent, is_scalable in op.extents()]


def _is_dense(view: memref.SubViewOp) -> bool:
    return all(constant_int(stride) == 1 for stride in view.mixed_strides)
