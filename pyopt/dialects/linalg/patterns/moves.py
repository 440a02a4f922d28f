"""Ops that only move elements: those that change nothing go, and those in a row merge."""

from __future__ import annotations

from pyopt.dialects import linalg, tensor
from pyopt.dialects.common.shape_casts import cast_to, rebuild, size_of
from pyopt.dialects.common.shapes import static_of, tensor_type, values_in
from pyopt.ir.types import TensorType, Type, compatible_shapes
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter


@linalg.GENERIC.pattern
@linalg.BROADCAST.pattern
@linalg.COPY.pattern
def drop_identity(op: linalg.StructuredOp, rewriter: Rewriter) -> PatternResult:
    """op(ins a, outs b) { yield a } -> a, and nothing if a is the memref b"""
    maps, body = op.maps(), op.region.entry
    if len(set(maps)) != 1 or not maps[0].is_permutation or body.first is not body.last:
        return None
    yielded = body.terminator.operands
    if not all(value in body.args for value in yielded):
        return None
    sources = [op.operands[value.index] for value in yielded]
    if not op.results:
        return [] if sources == op.destinations else None
    if op.definition is linalg.COPY and sources != op.destinations:
        return None  # a copy between tensors steers bufferization
    if not all(_is_castable(value.type, type) for value, type in zip(sources, op.result_types)):
        return None
    return [cast_to(rewriter, value, type) for value, type in zip(sources, op.result_types)]


def _is_castable(source: Type, target: Type) -> bool:
    return isinstance(source, TensorType) and compatible_shapes(source, target)


@linalg.TRANSPOSE.pattern
def merge_transposes(op: linalg.TransposeOp, rewriter: Rewriter) -> PatternResult:
    """transpose(transpose(t, p), q) -> transpose(t, p after q)"""
    inner = op.input.defined_by(linalg.TRANSPOSE)
    if inner is None:
        return None
    order = [inner.permutation.values[axis] for axis in op.permutation.values]
    return rewriter.update(op, input=inner.input, permutation=order)


@linalg.BROADCAST.pattern
def merge_broadcasts(op: linalg.BroadcastOp, rewriter: Rewriter) -> PatternResult:
    """broadcast(broadcast(t)) -> broadcast(t)"""
    inner = op.input.defined_by(linalg.BROADCAST)
    if inner is None:
        return None
    added = [*op.dimensions.values, *[op.kept_dims[axis] for axis in inner.dimensions.values]]
    return rewriter.update(op, input=inner.input, dimensions=sorted(added))


@linalg.TRANSPOSE.pattern
def transpose_before_broadcast(op: linalg.TransposeOp, rewriter: Rewriter) -> PatternResult:
    """transpose(broadcast(t)) -> broadcast(transpose(t)), which moves fewer elements"""
    broadcast = op.input.defined_by(linalg.BROADCAST)
    if broadcast is None or not op.input.has_one_use():
        return None
    small, kept, order = broadcast.input, broadcast.kept_dims, op.permutation.values
    small_order = [kept.index(axis) for axis in order if axis in kept]
    small_sizes = [size_of(rewriter, small, axis) for axis in range(len(kept))]
    sizes = [small_sizes[axis] for axis in small_order]
    type = tensor_type(small).with_shape(static_of(sizes))
    init = rewriter.value(tensor.EMPTY, values_in(sizes), result=type)
    turned = rebuild(rewriter, op, [type], input=small, init=init, permutation=small_order).result
    added = [order.index(axis) for axis in broadcast.dimensions.values]
    new = rebuild(
        rewriter, broadcast, op.result_types, input=turned, init=op.init, dimensions=added
    )
    rewriter.replace(op, new)
    rewriter.erase(broadcast)
    return True
