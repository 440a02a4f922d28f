"""Views take in constants and the casts before them, and so get more static types."""

from __future__ import annotations

from pyopt.dialects import memref
from pyopt.dialects.common.reassociation import collapse_shape
from pyopt.dialects.common.reassociation_rules import (
    collapse_of_expand,
    expand_of_collapse,
    merge_like_reshapes,
    output_shape_fields,
)
from pyopt.dialects.common.shape_casts import (
    cast_source,
    cast_to,
    sharpen,
    sharper_source,
    state_constant_sizes,
)
from pyopt.dialects.common.shapes import as_size, has_identity_layout, memref_type, static_of
from pyopt.dialects.common.slices import Slice
from pyopt.dialects.memref.view_types import collapsed_type, expanded_type, subview_type
from pyopt.dialects.memref.views import can_cast
from pyopt.ir.core import Value
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter

# Subviews


@memref.SUBVIEW.pattern
def subview_of_constants(op: memref.SubViewOp, rewriter: Rewriter) -> PatternResult:
    """subview m[%c0][%c4][%c1] -> cast(subview m[0][4][1])"""
    slice = op.slice.with_constants(memref_type(op.source).shape)
    return None if slice == op.slice else _sharpen_subview(op, rewriter, op.source, slice)


@memref.SUBVIEW.pattern
def subview_of_cast(op: memref.SubViewOp, rewriter: Rewriter) -> PatternResult:
    """subview(cast(m)) -> cast(subview(m))"""
    source = sharper_source(op.source)
    if source is None or op.slice.overrun(memref_type(source).shape):
        return None
    return _sharpen_subview(op, rewriter, source, op.slice)


def _sharpen_subview(
    op: memref.SubViewOp, rewriter: Rewriter, source: Value, slice: Slice
) -> Value:
    type = subview_type(memref_type(source), slice, op.dropped_dims)
    return sharpen(rewriter, op, type, source=source, **slice.fields())


@memref.SUBVIEW.pattern
def subview_of_everything(op: memref.SubViewOp, rewriter: Rewriter) -> PatternResult:
    """subview m[0][4][1] : memref<4xf32> -> cast(m)"""
    if op.dropped_dims or not op.slice.is_whole(memref_type(op.source).shape):
        return None
    return cast_to(rewriter, op.source, op.result.type)


# Views of bytes


@memref.VIEW.pattern
def view_of_constant_sizes(op: memref.ViewOp, rewriter: Rewriter) -> PatternResult:
    """view m[s][%c4] -> cast(view m[s][])"""
    return state_constant_sizes(op, rewriter, "sizes")


@memref.VIEW.pattern
def view_of_cast(op: memref.ViewOp, rewriter: Rewriter) -> PatternResult:
    """view(cast(m)) -> view(m)"""
    source = cast_source(op.source)
    if source is None or not memref_type(source).has_rank:
        return None
    return has_identity_layout(memref_type(source)) and rewriter.update(op, source=source)


# Reshapes

memref.EXPAND_SHAPE.pattern(merge_like_reshapes)
memref.EXPAND_SHAPE.pattern(expand_of_collapse)
memref.COLLAPSE_SHAPE.pattern(merge_like_reshapes)
memref.COLLAPSE_SHAPE.pattern(collapse_of_expand)


@memref.EXPAND_SHAPE.pattern
def expand_of_cast(op: memref.ExpandShapeOp, rewriter: Rewriter) -> PatternResult:
    """expand(cast(m)) -> cast(expand(m)), if the output shape is as static as m's"""
    source = sharper_source(op.src)
    if source is None:
        return None
    sizes = [as_size(size) for size in op.result_sizes]
    if tuple(collapse_shape(static_of(sizes), op.groups)) != memref_type(source).shape:
        return None
    type = expanded_type(memref_type(source), static_of(sizes), op.groups)
    if not can_cast(type, memref_type(op.result)):
        return None
    return sharpen(rewriter, op, type, src=source, **output_shape_fields(sizes))


@memref.COLLAPSE_SHAPE.pattern
def collapse_of_cast(op: memref.CollapseShapeOp, rewriter: Rewriter) -> PatternResult:
    """collapse(cast(m)) -> cast(collapse(m))"""
    source = sharper_source(op.src)
    type = collapsed_type(memref_type(source), op.groups) if source else None
    if type is None or not can_cast(type, memref_type(op.result)):
        return None
    return sharpen(rewriter, op, type, src=source)
