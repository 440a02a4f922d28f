"""Where a vector's elements lie in row-major order, and where rearranging it puts them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, product
from math import prod
from typing import Final

from pyopt.dialects.vector.common import UNIT_DIM, Dim, dims_of
from pyopt.dialects.vector.shapes import TransposeOp
from pyopt.ir.types import Type, VectorType

# No rule lists more elements than this one by one.
MAX_LISTED_LANES: Final = 1 << 16


def lane_of(position: Sequence[int], shape: Sequence[int]) -> int:
    """The first lane of what a position selects; it may leave out the last dimensions."""
    return sum(index * prod(shape[axis + 1 :]) for axis, index in enumerate(position))


def position_of(lane: int, shape: Sequence[int]) -> list[int]:
    return [lane // prod(shape[axis + 1 :]) % size for axis, size in enumerate(shape)]


def lanes_at(position: Sequence[int], shape: Sequence[int]) -> range:
    first = lane_of(position, shape)
    return range(first, first + prod(shape[len(position) :]))


def lanes_of_slice(
    corner: Sequence[int], extents: Sequence[int], shape: Sequence[int]
) -> list[int]:
    spans = [range(start, start + extent) for start, extent in zip(corner, extents)]
    return [lane_of(position, shape) for position in product(*spans)]


def transposed_lanes(shape: Sequence[int], permutation: Sequence[int]) -> list[int]:
    """For each lane of the transpose, the lane that it comes from."""
    steps = [range(0, prod(shape[axis:]), prod(shape[axis + 1 :])) for axis in permutation]
    return [sum(offsets) for offsets in product(*steps)]


def broadcast_lanes(source: Sequence[int], result: Sequence[int]) -> list[int]:
    """For each lane of the broadcast, the lane that it comes from."""
    padded = [1] * (len(result) - len(source)) + list(source)
    spans = [range(new) if old == new else [0] * new for old, new in zip(padded, result)]
    return [lane_of(position, padded) for position in product(*spans)]


def repetitions(source: Type, result: VectorType) -> list[tuple[bool, int, int]]:
    """A broadcast as runs of dimensions that repeat or do not: (repeats, size, power of vscale).

    Two broadcasts of one source list the same elements in the same order if their runs are equal.
    """
    padded = [UNIT_DIM] * result.rank + dims_of(source)
    pairs = zip(padded[len(padded) - result.rank :], dims_of(result))
    steps = [(old != new, new) for old, new in pairs if new != UNIT_DIM]
    return [
        (repeats, *_volume([dim for _, dim in run]))
        for repeats, run in groupby(steps, key=lambda step: step[0])
    ]


def _volume(dims: Sequence[Dim]) -> tuple[int, int]:
    return prod(size for size, _ in dims), sum(is_scalable for _, is_scalable in dims)


def have_same_size(a: Type, b: Type) -> bool:
    """Whether they hold as many elements, whatever `vscale` is."""
    return _volume(dims_of(a)) == _volume(dims_of(b))


def has_fixed_strides(dims: Sequence[Dim]) -> bool:
    """Whether a position has the same lane whatever `vscale` is."""
    return not any(is_scalable for _, is_scalable in [d for d in dims if d != UNIT_DIM][1:])


def keeps_order(transpose: TransposeOp) -> bool:
    """Whether it moves only unit dimensions, and so no element."""
    dims = dims_of(transpose.vector.type)
    moved = [axis for axis in transpose.permutation.values if dims[axis] != UNIT_DIM]
    return moved == sorted(moved)
