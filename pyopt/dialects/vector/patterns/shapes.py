"""Patterns for broadcasts, shape casts, transposes and shuffles."""

from __future__ import annotations

from pyopt.dialects.vector.common import UNIT_DIM, dims_of, rank_of, vector_type
from pyopt.dialects.vector.known import splatted_scalar
from pyopt.dialects.vector.lanes import have_same_size, keeps_order, repetitions, transposed_lanes
from pyopt.dialects.vector.positions import FROM_ELEMENTS
from pyopt.dialects.vector.shapes import (
    BROADCAST,
    INTERLEAVE,
    SHAPE_CAST,
    SHUFFLE,
    TRANSPOSE,
    BroadcastOp,
    ShapeCastOp,
    ShuffleOp,
    TransposeOp,
    broadcast_obstacle,
    row_count,
)
from pyopt.ir.types import VectorType
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.matching import needs_operand_from
from pyopt.rewrite.rewriter import Rewriter


@BROADCAST.pattern
@needs_operand_from(BROADCAST)
def broadcast_of_broadcast(op: BroadcastOp, rewriter: Rewriter) -> PatternResult:
    """broadcast(broadcast(x)) -> broadcast(x)"""
    inner = op.source.defined_by(BROADCAST)
    return rewriter.value(BROADCAST, inner.source, vector=op.vector.type) if inner else None


@SHAPE_CAST.pattern
def shape_cast_of_broadcast(op: ShapeCastOp, rewriter: Rewriter) -> PatternResult:
    """shape_cast(broadcast(x)) -> shape_cast(x), or broadcast(x) if that repeats x alike"""
    broadcast, type = op.source.defined_by(BROADCAST), vector_type(op.result)
    if broadcast is None:
        return None
    source = broadcast.source
    if isinstance(source.type, VectorType) and have_same_size(source.type, type):
        return rewriter.value(SHAPE_CAST, source, result=type)
    if broadcast_obstacle(source.type, type):
        return None
    if repetitions(source.type, type) != repetitions(source.type, vector_type(op.source)):
        return None
    return rewriter.value(BROADCAST, source, vector=type)


@TRANSPOSE.pattern
def transpose_of_shape_cast(op: TransposeOp, rewriter: Rewriter) -> PatternResult:
    """transpose(shape_cast(v)) -> shape_cast(v), if the transpose moves no element"""
    cast = op.vector.defined_by(SHAPE_CAST)
    if cast is None or not keeps_order(op):
        return None
    return rewriter.value(SHAPE_CAST, cast.source, result=op.result.type)


@TRANSPOSE.pattern
def transpose_of_transpose(op: TransposeOp, rewriter: Rewriter) -> PatternResult:
    """transpose(transpose(v, p), q) -> transpose(v, p . q)"""
    inner = op.vector.defined_by(TRANSPOSE)
    if inner is None:
        return None
    permutation = [inner.permutation.values[axis] for axis in op.permutation.values]
    return rewriter.value(TRANSPOSE, inner.vector, permutation=permutation, result=op.result.type)


@TRANSPOSE.pattern
def transpose_of_elements(op: TransposeOp, rewriter: Rewriter) -> PatternResult:
    """transpose(from_elements(a, b, c, d)) -> from_elements(a, c, b, d)"""
    elements = op.vector.defined_by(FROM_ELEMENTS)
    if elements is None:
        return None
    lanes = transposed_lanes(vector_type(op.vector).shape, op.permutation.values)
    reordered = [elements.operands[lane] for lane in lanes]
    return rewriter.value(FROM_ELEMENTS, reordered, dest=op.result.type)


@TRANSPOSE.pattern
def transpose_of_broadcast(op: TransposeOp, rewriter: Rewriter) -> PatternResult:
    """transpose(broadcast(x)) -> broadcast(x), if no dimension crosses one that x varies along"""
    broadcast, permutation = op.vector.defined_by(BROADCAST), op.permutation.values
    if broadcast is None:
        return None
    added = len(permutation) - rank_of(broadcast.source.type)
    for axis, dim in enumerate(dims_of(broadcast.source.type), added):
        is_uncrossed = permutation[axis] == axis and all(a < axis for a in permutation[:axis])
        if dim != UNIT_DIM and not is_uncrossed:
            return None
    return rewriter.value(BROADCAST, broadcast.source, vector=op.result.type)


@SHUFFLE.pattern
def shuffle_of_splats(op: ShuffleOp, rewriter: Rewriter) -> PatternResult:
    """shuffle(broadcast(x), broadcast(x)) -> broadcast(x)"""
    scalar = splatted_scalar(op.v1, op.v2)
    return rewriter.value(BROADCAST, scalar, vector=op.vector.type) if scalar else None


@SHUFFLE.pattern
def shuffle_to_interleave(op: ShuffleOp, rewriter: Rewriter) -> PatternResult:
    """shuffle(a, b) [0, n, 1, n + 1, ...] -> interleave(a, b)"""
    type, mask = vector_type(op.v1), op.mask.values
    rows = row_count(type)
    if type.rank > 1 or op.v2.type is not type or len(mask) != 2 * rows:
        return None
    if [*mask[::2], *mask[1::2]] != list(range(2 * rows)):
        return None
    return rewriter.value(INTERLEAVE, op.v1, op.v2)


@SHUFFLE.pattern
def shuffle_one_scalar(op: ShuffleOp, rewriter: Rewriter) -> PatternResult:
    """shuffle(a, b) [0] -> broadcast(a), for 0-D vectors"""
    if rank_of(op.v1.type) or len(op.mask.values) != 1:
        return None
    picked = op.v1 if op.mask.values[0] == 0 else op.v2
    return rewriter.value(BROADCAST, picked, vector=op.vector.type)
