"""The tensor ops that give the same elements another shape."""

from __future__ import annotations

from itertools import pairwise

from pyopt.dialects import memref, tensor
from pyopt.dialects.common.shape_casts import cast_to
from pyopt.dialects.common.shapes import has_identity_layout, memref_type, tensor_type
from pyopt.dialects.memref.view_types import collapsed_type, expanded_type, strided_layout
from pyopt.ir.core import Value
from pyopt.ir.layouts import is_strided
from pyopt.ir.types import DYNAMIC, MemRefType
from pyopt.transforms.bufferization.allocations import allocate_unranked
from pyopt.transforms.bufferization.buffer_types import cast_type, with_identity_layout, with_layout
from pyopt.transforms.bufferization.interface import BUFFERIZABLE
from pyopt.transforms.bufferization.ops.common import View
from pyopt.transforms.bufferization.rewriter import BufferRewriter


@BUFFERIZABLE.register(tensor.CAST)
class Cast(View[tensor.CastOp]):
    def view_type(self, source: MemRefType) -> MemRefType:
        return cast_type(source, tensor_type(self.op.dest))

    def make_view(self, source: Value, rewriter: BufferRewriter) -> Value:
        return cast_to(rewriter, source, self.view_type(memref_type(source)))


@BUFFERIZABLE.register(tensor.EXPAND_SHAPE)
class ExpandShape(View[tensor.ExpandShapeOp]):
    def view_type(self, source: MemRefType) -> MemRefType:
        return expanded_type(source, tensor_type(self.op.result).shape, self.op.groups)

    def make_view(self, source: Value, rewriter: BufferRewriter) -> Value:
        op = self.op
        return rewriter.value(
            memref.EXPAND_SHAPE,
            source,
            op.output_shape,
            reassociation=op.reassociation,
            static_output_shape=op.static_output_shape,
            result=self.view_type(memref_type(source)),
        )


@BUFFERIZABLE.register(tensor.COLLAPSE_SHAPE)
class CollapseShape(View[tensor.CollapseShapeOp]):
    """The dimensions of a group must be contiguous, or else the source is copied."""

    def reads(self, position: int) -> bool:
        return True

    def _is_collapsible(self, source: MemRefType) -> bool:
        if has_identity_layout(source):
            return True
        if not is_strided(source):
            return False
        strides = strided_layout(source).strides
        for group in self.op.groups:
            dims = [dim for dim in group if source.shape[dim] != 1]
            for outer, inner in pairwise(dims):
                numbers = strides[inner], source.shape[inner], strides[outer]
                if DYNAMIC in numbers or numbers[0] * numbers[1] != numbers[2]:
                    return False
        return True

    def view_type(self, source: MemRefType) -> MemRefType:
        source = source if self._is_collapsible(source) else with_identity_layout(source)
        type = collapsed_type(source, self.op.groups)
        assert type is not None
        return type

    def make_view(self, source: Value, rewriter: BufferRewriter) -> Value:
        if not self._is_collapsible(memref_type(source)):
            source = _contiguous_copy(source, rewriter)
        type = self.view_type(memref_type(source))
        groups = self.op.reassociation
        return rewriter.value(memref.COLLAPSE_SHAPE, source, reassociation=groups, result=type)


@BUFFERIZABLE.register(tensor.RESHAPE)
class Reshape(View[tensor.ReshapeOp]):
    def reads(self, position: int) -> bool:
        return True

    def view_type(self, source: MemRefType) -> MemRefType:
        return with_layout(tensor_type(self.op.result), "identity-layout-map", source.space)

    def make_view(self, source: Value, rewriter: BufferRewriter) -> Value:
        shape = rewriter.buffer(self.op.shape)
        given = memref_type(source)
        if not (given.has_rank and has_identity_layout(given)):
            source = _contiguous_copy(source, rewriter)
        type = self.view_type(memref_type(source))
        return rewriter.value(memref.RESHAPE, source, shape, result=type)


def _contiguous_copy(source: Value, rewriter: BufferRewriter) -> Value:
    type = memref_type(source)
    rewriter.context.remark(rewriter.loc, f"operand #0 is copied: a '{type}' may have gaps")
    if type.has_rank:
        copy = rewriter.alloc(with_identity_layout(type), rewriter.dims(source))
    else:
        copy = allocate_unranked(rewriter, source)
    rewriter.copy(source, copy)
    return copy
