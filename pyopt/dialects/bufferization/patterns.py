"""Sizes pass through the border between tensors and memrefs, and round trips over it cancel."""

from __future__ import annotations

from pyopt.dialects import bufferization, memref, tensor
from pyopt.dialects.memref.views import can_cast
from pyopt.dialects.shape_casts import (
    absorb_tensor_casts,
    cast_to,
    fold_memref_casts,
    knows_all_of,
    state_constant_sizes,
)
from pyopt.dialects.shapes import memref_type
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter

bufferization.CLONE.fold(fold_memref_casts)
bufferization.MATERIALIZE_IN_DESTINATION.pattern(absorb_tensor_casts)


@bufferization.ALLOC_TENSOR.pattern
def allocate_static(op: bufferization.AllocTensorOp, rewriter: Rewriter) -> PatternResult:
    """alloc_tensor(%c4) -> cast(alloc_tensor())"""
    return None if op.copy else state_constant_sizes(op, rewriter)


@tensor.DIM.pattern
def dim_across_border(op: tensor.DimOp, rewriter: Rewriter) -> PatternResult:
    """dim(to_tensor(m)) -> memref.dim(m), and dim(alloc_tensor(n), 0) -> n"""
    producer = op.source.op
    if isinstance(producer, bufferization.ToTensorOp):
        return rewriter.value(memref.DIM, producer.buffer, op.index)
    if not isinstance(producer, bufferization.AllocTensorOp) or op.dimension is None:
        return None
    if producer.copy:
        return rewriter.update(op, source=producer.copy)
    return rewriter.index(producer.result_sizes[op.dimension])


@memref.DIM.pattern
def dim_of_buffer(op: memref.DimOp, rewriter: Rewriter) -> PatternResult:
    """memref.dim(to_buffer(t)) -> dim(t)"""
    producer = op.source.defined_by(bufferization.TO_BUFFER)
    return rewriter.value(tensor.DIM, producer.tensor, op.index) if producer else None


@bufferization.TO_TENSOR.pattern
def tensor_round_trip(op: bufferization.ToTensorOp, rewriter: Rewriter) -> PatternResult:
    """to_tensor(to_buffer(t)) -> t, if nothing can write in between"""
    producer = op.buffer.defined_by(bufferization.TO_BUFFER)
    if producer is None or producer.next is not op or producer.tensor.type is not op.result.type:
        return None
    return producer.tensor


@bufferization.TO_BUFFER.pattern
def buffer_round_trip(op: bufferization.ToBufferOp, rewriter: Rewriter) -> PatternResult:
    """to_buffer(to_tensor(m)) -> cast(m), if the cast cannot fail"""
    producer = op.tensor.defined_by(bufferization.TO_TENSOR)
    if producer is None:
        return None
    source, type = memref_type(producer.buffer), memref_type(op.buffer)
    is_safe = source is type or (can_cast(source, type) and knows_all_of(source, type))
    return cast_to(rewriter, producer.buffer, type) if is_safe else None
