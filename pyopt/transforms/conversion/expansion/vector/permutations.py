"""Takes the transposes and broadcasts out of a transfer's permutation map.

    vector.transfer_read %m[%i, %j] {permutation_map = (d0, d1) -> (d1, d0)} : vector<4x2xf32>
->
    %0 = vector.transfer_read %m[%i, %j] : vector<2x4xf32>
    vector.transpose %0, [1, 0]

A mask is in the order of the memref's dimensions and has no broadcast ones, so it is unchanged.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from typing import Any, Final

from pyopt.dialects import vector
from pyopt.dialects.common.shape_casts import rebuild
from pyopt.dialects.vector.common import UNIT_DIM, dims_of, inverse_permutation, vector_of
from pyopt.dialects.vector.transfers import transfer_mask_type
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.numbers import bool_attr
from pyopt.ir.patterns import PatternSet
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.conversion.expansion.vector.build import broadcast, shape_cast, transpose


def in_bounds_attr(flags: Sequence[bool]) -> ArrayAttr:
    return ArrayAttr.get(map(bool_attr, flags))


def with_axes(op: vector.TransferOp, axes: Sequence[int]) -> dict[str, Any]:
    """The map and flags of a transfer along these of `op`'s vector dimensions."""
    map, flags = op.permutation_map, op.in_bounds_flags
    return {
        "permutation_map": map.with_results([map.results[axis] for axis in axes]),
        "in_bounds": in_bounds_attr([flags[axis] for axis in axes]),
    }


def is_minor_with_broadcasts(map: AffineMap) -> bool:
    """Whether it is a minor identity, but for results that are 0."""
    first = map.num_dims - len(map.results)
    return first >= 0 and all(
        dim in (None, at) for at, dim in enumerate(map.dim_positions(), first)
    )


def _can_rearrange(op: vector.TransferOp) -> bool:
    return op.masking_op is None and len(op.permutation_map.results) == op.vector_type.rank


def _transfer_along(op: vector.TransferOp, b: Rewriter, axes: list[int]) -> PatternResult:
    """Transfer these dimensions of the vector, in this order. Any others are broadcast."""
    type, dims = op.vector_type, dims_of(op.vector_type)
    if axes == list(range(type.rank)) or not _can_rearrange(op):
        return None
    if isinstance(op, vector.TransferWriteOp):
        return rebuild(
            b, op, op.result_types, vector=transpose(b, op.vector, axes), **with_axes(op, axes)
        )
    order = [axis for axis in range(type.rank) if axis not in axes] + axes
    narrow, wide = [
        vector_of([dims[axis] for axis in part], type.element) for part in (axes, order)
    ]
    read = rebuild(b, op, [narrow], **with_axes(op, axes)).result
    return transpose(b, broadcast(b, read, wide), inverse_permutation(order))


def sort_dimensions(op: vector.TransferOp, b: Rewriter) -> PatternResult:
    """Leaves a map whose results are dimensions, in ascending order."""
    along = [
        (dim, axis)
        for axis, dim in enumerate(op.permutation_map.dim_positions())
        if dim is not None
    ]
    return _transfer_along(op, b, [axis for _, axis in sorted(along)])


# These reduce the map to a minor identity where possible, by the same steps as MLIR.
LOWER_PERMUTATIONS: Final = PatternSet()


@LOWER_PERMUTATIONS.add(vector.TRANSFER_READ, vector.TRANSFER_WRITE)
def transpose_to_minor_order(op: vector.TransferOp, b: Rewriter) -> PatternResult:
    """(d0, d1, d2) -> (d2, 0, d0)  becomes  (d0, 0, d2) and a transpose"""
    along = op.permutation_map.dim_positions()
    first = op.permutation_map.num_dims - len(along)
    if any(dim is not None and dim < first for dim in along):
        return None
    broadcasts = iter([axis for axis, dim in enumerate(along) if dim is None])
    wanted = range(first, first + len(along))
    return _transfer_along(
        op, b, [along.index(d) if d in along else next(broadcasts) for d in wanted]
    )


@LOWER_PERMUTATIONS.add(vector.TRANSFER_READ)
def drop_leading_broadcasts(op: vector.TransferReadOp, b: Rewriter) -> PatternResult:
    """(d0, d1) -> (0, d1)  becomes  (d1) and a broadcast"""
    map = op.permutation_map
    count = len(list(takewhile(lambda dim: dim is None, map.dim_positions())))
    if not is_minor_with_broadcasts(map.with_results(map.results[count:])):
        return None
    return _transfer_along(op, b, list(range(count, len(map.results))))


@LOWER_PERMUTATIONS.add(vector.TRANSFER_WRITE)
def add_missing_dimensions(op: vector.TransferWriteOp, b: Rewriter) -> PatternResult:
    """(d0, d1, d2) -> (d1)  becomes  (d2, d1), of a vector with a leading unit dimension"""
    along = [dim for dim in op.permutation_map.dim_positions() if dim is not None]
    rank = op.base_type.rank
    missing = [dim for dim in range(min(along, default=rank), rank) if dim not in along]
    if not missing or not _can_rearrange(op):
        return None
    type = vector_of([UNIT_DIM] * len(missing) + dims_of(op.vector_type), op.vector_type.element)
    map = AffineMap.selecting(rank, missing + along)
    return rebuild(
        b,
        op,
        op.result_types,
        vector=broadcast(b, op.vector, type),
        mask=op.mask and shape_cast(b, op.mask, dims_of(transfer_mask_type(type, map))),
        permutation_map=map,
        in_bounds=in_bounds_attr([True] * len(missing) + op.in_bounds_flags),
    )
