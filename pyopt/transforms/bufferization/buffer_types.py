"""The memref types that a tensor type bufferizes to."""

from __future__ import annotations

from pyopt.dialects.memref.views import can_cast
from pyopt.ir.attributes import Attribute
from pyopt.ir.layouts import strides_and_offset
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import DYNAMIC, MemRefType, ShapedType, StridedLayout
from pyopt.transforms.bufferization.options import LayoutMap


def with_layout(type: ShapedType, layout: LayoutMap, space: Attribute | None) -> MemRefType:
    """A layout that is left to be inferred starts out fully dynamic."""
    if isinstance(space, IntegerAttr) and space.value == 0:
        space = None
    if not type.has_rank:
        return MemRefType.get(None, type.element, None, space)
    strided = StridedLayout.get([DYNAMIC] * type.rank, DYNAMIC)
    is_identity = layout == "identity-layout-map"
    return MemRefType.get(type.shape, type.element, None if is_identity else strided, space)


def with_identity_layout(type: MemRefType) -> MemRefType:
    return with_layout(type, "identity-layout-map", type.space)


def with_dynamic_layout(type: MemRefType) -> MemRefType:
    return with_layout(type, "fully-dynamic-layout-map", type.space)


def cast_type(source: MemRefType, shape: ShapedType) -> MemRefType:
    """The type of a buffer that is known to have another shape, in the same layout."""
    if source.has_rank and shape.has_rank:
        return source.with_shape(shape.shape)
    return with_layout(shape, "fully-dynamic-layout-map", source.space)


def is_safe_cast(source: MemRefType, target: MemRefType) -> bool:
    """Whether a `memref.cast` is valid, and promises no stride or offset that may be false."""
    if not can_cast(source, target):
        return False
    if not target.has_rank or (source.has_rank and source.layout is target.layout):
        return True
    target_layout = strides_and_offset(target)
    if target_layout is None:
        return False
    strides, offset = strides_and_offset(source) or ((DYNAMIC,) * target.rank, DYNAMIC)
    target_strides, target_offset = target_layout
    # The identity layout promises contiguity, even where its strides are dynamic.
    if target.layout is None and DYNAMIC in target_strides:
        return False
    pairs = zip([*strides, offset], [*target_strides, target_offset])
    return all(promised in (known, DYNAMIC) for known, promised in pairs)
