"""Patterns of `to_tensor`, `to_buffer` and `alloc_tensor`."""

from __future__ import annotations

from pyopt.dialects import bufferization, memref, tensor
from pyopt.dialects.bufferization.patterns.memory_effects import ops_until_write
from pyopt.dialects.common.shape_casts import (
    absorb_tensor_casts,
    cast_source,
    cast_to,
    knows_all_of,
    sharpen,
    size_of,
    state_constant_sizes,
)
from pyopt.dialects.common.shapes import memref_type, tensor_type, values_in
from pyopt.dialects.memref.views import can_cast
from pyopt.ir.layouts import strides_and_offset
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter

bufferization.MATERIALIZE_IN_DESTINATION.pattern(absorb_tensor_casts)


@bufferization.ALLOC_TENSOR.pattern
def allocate_static(op: bufferization.AllocTensorOp, rewriter: Rewriter) -> PatternResult:
    """alloc_tensor(%c4) -> cast(alloc_tensor())"""
    return None if op.copy else state_constant_sizes(op, rewriter)


@tensor.DIM.pattern
def dim_of_tensor(op: tensor.DimOp, rewriter: Rewriter) -> PatternResult:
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
    """to_buffer(to_tensor(m)) -> cast(m), or a copy if the cast could fail; unless m has changed"""
    producer = op.tensor.defined_by(bufferization.TO_TENSOR)
    if producer is None or op not in ops_until_write(producer):
        return None
    original, source, type = producer.buffer, memref_type(producer.buffer), memref_type(op.buffer)
    if source is type or (can_cast(source, type) and knows_all_of(source, type)):
        return cast_to(rewriter, original, type)
    layout = strides_and_offset(type) if type.has_rank else None
    if layout is None or (type.layout is not None and DYNAMIC in (*layout[0], layout[1])):
        return None  # an allocation would need symbols
    sizes = [size_of(rewriter, original, axis) for axis in range(type.rank)]
    copy = rewriter.value(memref.ALLOC, values_in(sizes), memref=type)
    rewriter.create(memref.COPY, original, copy)
    return copy


@bufferization.TO_BUFFER.pattern
def load_from_tensor(op: bufferization.ToBufferOp, rewriter: Rewriter) -> PatternResult:
    """load to_buffer(t)[i] -> extract t[i], if nothing can write to the buffer"""
    users = list(op.buffer.users)
    loads = [user for user in users if isinstance(user, memref.LoadOp)]
    if not (op.read_only or all(isinstance(user, (memref.LoadOp, memref.DimOp)) for user in users)):
        return None
    for load in loads:
        rewriter.replace(load, rewriter.before(load).value(tensor.EXTRACT, op.tensor, load.indices))
    return bool(loads)


@bufferization.TO_BUFFER.pattern
def buffer_of_cast(op: bufferization.ToBufferOp, rewriter: Rewriter) -> PatternResult:
    """to_buffer(cast(t)) -> cast(to_buffer(t))"""
    source = cast_source(op.tensor)
    if source is None or not tensor_type(source).has_rank:
        return None
    return sharpen(
        rewriter, op, memref_type(op.buffer).with_shape(tensor_type(source).shape), tensor=source
    )
