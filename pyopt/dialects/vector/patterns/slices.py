"""Patterns for `vector.extract_strided_slice` and `vector.insert_strided_slice`."""

from __future__ import annotations

from pyopt.dialects.vector.common import UNIT_DIM, dims_of, rank_of, vector_of, vector_type
from pyopt.dialects.vector.known import MAX_COPIED_LANES, dense_of, overwritten, position_fields
from pyopt.dialects.vector.lanes import MAX_LISTED_LANES, lanes_of_slice
from pyopt.dialects.vector.positions import (
    EXTRACT,
    EXTRACT_STRIDED_SLICE,
    INSERT_STRIDED_SLICE,
    ExtractStridedSliceOp,
    InsertStridedSliceOp,
    part_type,
)
from pyopt.dialects.vector.shapes import BROADCAST, SHAPE_CAST
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter


@EXTRACT_STRIDED_SLICE.pattern
def slice_of_broadcast(op: ExtractStridedSliceOp, rewriter: Rewriter) -> PatternResult:
    """slice(broadcast(x)) -> broadcast(slice(x)), or broadcast(x) if it cuts only repetitions"""
    broadcast, type = op.source.defined_by(BROADCAST), vector_type(op.result)
    if broadcast is None:
        return None
    source = broadcast.source
    added, dims = type.rank - rank_of(source.type), dims_of(source.type)
    cut = [old if old == UNIT_DIM else new for old, new in zip(dims, dims_of(type)[added:])]
    if cut != dims:
        count = len(op.offsets.items) - added
        corner = [0 if dim == UNIT_DIM else at for dim, at in zip(dims, op.corner[added:])]
        source = rewriter.value(
            EXTRACT_STRIDED_SLICE,
            source,
            offsets=corner[:count],
            sizes=[size for size, _ in cut[:count]],
            strides=[1] * count,
            result=vector_of(cut, type.element),
        )
    return rewriter.value(BROADCAST, source, vector=type)


@EXTRACT_STRIDED_SLICE.pattern
def contiguous_slice(op: ExtractStridedSliceOp, rewriter: Rewriter) -> PatternResult:
    """slice(v) -> shape_cast(v[p]), if it is one wide in the outer dimensions and else whole"""
    source, sizes = vector_type(op.source), vector_type(op.result).shape
    cut = [axis for axis, size in enumerate(sizes) if size != source.shape[axis]]
    if source.is_scalable or not cut:
        return None
    depth = cut[-1] + 1
    if depth == source.rank or any(size != 1 for size in sizes[:depth]):
        return None
    while depth < len(op.sizes.items) - 1 and sizes[depth] == 1:
        depth += 1
    position = position_fields(op.corner[:depth])
    part = rewriter.value(EXTRACT, op.source, result=part_type(source, depth), **position)
    return rewriter.value(SHAPE_CAST, part, result=op.result.type)


@INSERT_STRIDED_SLICE.pattern
def slice_put_back(op: InsertStridedSliceOp, rewriter: Rewriter) -> PatternResult:
    """insert_slice(slice(v, offsets), v, offsets) -> v"""
    slice = op.value_to_store.defined_by(EXTRACT_STRIDED_SLICE)
    return op.dest if slice and slice.source is op.dest and slice.corner == op.corner else None


@INSERT_STRIDED_SLICE.pattern
def slice_into_constant(op: InsertStridedSliceOp, rewriter: Rewriter) -> PatternResult:
    """insert_slice(dense<[4, 5]>, dense<[1, 2, 3]>) -> dense<[1, 4, 5]>"""
    type = vector_type(op.dest)
    limit = MAX_LISTED_LANES if op.dest.has_one_use() else MAX_COPIED_LANES
    if not (dense_of(op.dest) and dense_of(op.value_to_store)) or type.size > limit:
        return None
    lanes = lanes_of_slice(op.corner, op.extents, type.shape)
    constant = overwritten(op.dest, lanes, op.value_to_store)
    return rewriter.constant(constant) if constant else None
