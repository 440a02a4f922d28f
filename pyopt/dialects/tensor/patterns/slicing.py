"""Slices take in constants and the casts around them, and so get static types."""

from __future__ import annotations

from pyopt.dialects import tensor
from pyopt.dialects.common.shape_casts import (
    cast_to,
    knows_all_of,
    rebuild,
    sharpen,
    sharper_source,
)
from pyopt.dialects.common.shapes import static_of, tensor_type
from pyopt.dialects.common.slices import Slice, without
from pyopt.dialects.tensor.slicing import TensorSlice
from pyopt.ir.types import DYNAMIC, TensorType
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter


def _part_type(op: TensorSlice, slice: Slice) -> TensorType:
    return op.part_type.with_shape(without(static_of(slice.sizes), op.dropped_dims))


def _slice_sized_as(op: TensorSlice, part: TensorType) -> Slice:
    """`op`'s slice with the sizes that a sharper type of its part states."""
    sizes = op.mixed_sizes
    for dim, size in zip(without(range(len(sizes)), op.dropped_dims), part.shape):
        if size != DYNAMIC:
            sizes[dim] = size
    return op.slice._replace(sizes=sizes)


@tensor.EXTRACT_SLICE.pattern
def extract_at_constants(op: tensor.ExtractSliceOp, rewriter: Rewriter) -> PatternResult:
    """extract_slice t[%c0][%c4][%c1] -> cast(extract_slice t[0][4][1])"""
    slice = op.slice.with_constants(op.whole_type.shape)
    if slice == op.slice:
        return None
    return sharpen(rewriter, op, _part_type(op, slice), **slice.fields())


@tensor.EXTRACT_SLICE.pattern
def extract_from_cast(op: tensor.ExtractSliceOp, rewriter: Rewriter) -> PatternResult:
    """extract_slice(cast(t)) -> extract_slice(t)"""
    source = sharper_source(op.source)
    if source is None or op.slice.overrun(tensor_type(source).shape):
        return None
    return rebuild(rewriter, op, op.result_types, source=source)


@tensor.CAST.pattern
def cast_of_extract(op: tensor.CastOp, rewriter: Rewriter) -> PatternResult:
    """cast(extract_slice t[i][n][1]) : ?xf32 to 4xf32 -> extract_slice t[i][4][1]"""
    extract, type = op.source.defined_by(tensor.EXTRACT_SLICE), tensor_type(op.dest)
    if extract is None or not knows_all_of(type, op.source.type):
        return None
    slice = _slice_sized_as(extract, type)
    if slice.overrun(extract.whole_type.shape):
        return None
    return rebuild(rewriter, extract, [type], **slice.fields())


@tensor.INSERT_SLICE.pattern
@tensor.PARALLEL_INSERT_SLICE.pattern
def insert_at_constants(op: tensor.SliceInsertion, rewriter: Rewriter) -> PatternResult:
    """insert_slice x into t[%c0][%c4][%c1] -> insert_slice cast(x) into t[0][4][1]"""
    slice = op.slice.with_constants(op.whole_type.shape)
    if slice == op.slice:
        return None
    # Only insertions may stand beside a parallel one.
    rewriter.before(op.block.region.op if isinstance(op, tensor.ParallelInsertSliceOp) else op)
    source = cast_to(rewriter, op.source, _part_type(op, slice))
    return rebuild(rewriter.before(op), op, op.result_types, source=source, **slice.fields())


@tensor.INSERT_SLICE.pattern
@tensor.PARALLEL_INSERT_SLICE.pattern
def insert_of_casts(op: tensor.SliceInsertion, rewriter: Rewriter) -> PatternResult:
    """insert_slice cast(x) into cast(t) -> cast(insert_slice x into t)"""
    source, dest = sharper_source(op.source) or op.source, sharper_source(op.dest) or op.dest
    if source is op.source and dest is op.dest:
        return None
    slice = _slice_sized_as(op, tensor_type(source))
    if slice.overrun(tensor_type(dest).shape):
        return None
    fields = {"source": source, "dest": dest, **slice.fields()}
    if isinstance(op, tensor.ParallelInsertSliceOp):
        return rewriter.update(op, **fields)
    return sharpen(rewriter, op, dest.type, **fields)
