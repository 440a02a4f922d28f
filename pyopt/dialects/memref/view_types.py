"""The type of a view, from the type of the memref that it views."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from typing import Final

from pyopt.dialects.common.reassociation import Groups, collapse_shape
from pyopt.dialects.common.shapes import add, has_identity_layout, multiply, static_of
from pyopt.dialects.common.slices import Slice, without
from pyopt.ir import affine_expr
from pyopt.ir import constraints as c
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.affine_simplify import simplify
from pyopt.ir.layouts import is_strided, strides_and_offset
from pyopt.ir.types import DYNAMIC, MemRefType, StridedLayout

STRIDED_MEMREF: Final = c.shaped(MemRefType, "strided memref", c.ANY, is_strided)


def strided_layout(type: MemRefType) -> StridedLayout:
    """The layout of a memref that is known to be strided, however its type writes it."""
    found = strides_and_offset(type)
    assert found is not None
    return StridedLayout.get(*found)


def has_static_layout(type: MemRefType) -> bool:
    layout = strided_layout(type)
    return DYNAMIC not in (layout.offset, *layout.strides)


def strided_view(
    source: MemRefType, shape: Sequence[int], strides: Sequence[int], offset: int
) -> MemRefType:
    return MemRefType.get(shape, source.element, StridedLayout.get(strides, offset), source.space)


def with_affine_layout(type: MemRefType) -> MemRefType:
    """A strided type with its layout written as a map, a symbol for each dynamic entry."""
    layout = strided_layout(type)
    symbols = count()
    offset, *strides = [
        affine_expr.symbol(next(symbols)) if entry == DYNAMIC else affine_expr.constant(entry)
        for entry in (layout.offset, *layout.strides)
    ]
    address = sum([affine_expr.dim(dim) * stride for dim, stride in enumerate(strides)], offset)
    map = AffineMap.get(type.rank, next(symbols), [simplify(address)])
    return MemRefType.get(type.shape, type.element, map, type.space)


def subview_type(source: MemRefType, slice: Slice, dropped: Sequence[int] = ()) -> MemRefType:
    layout = strided_layout(source)
    offset = layout.offset
    for start, stride in zip(static_of(slice.offsets), layout.strides):
        offset = add(offset, multiply(start, stride))
    strides = list(map(multiply, layout.strides, static_of(slice.strides)))
    shape = without(static_of(slice.sizes), dropped)
    return strided_view(source, shape, without(strides, dropped), offset)


def transposed_type(source: MemRefType, dims: Sequence[int]) -> MemRefType:
    layout = strided_layout(source)
    shape, strides = [source.shape[dim] for dim in dims], [layout.strides[dim] for dim in dims]
    return strided_view(source, shape, strides, layout.offset)


def expanded_type(source: MemRefType, shape: Sequence[int], groups: Groups) -> MemRefType:
    if has_identity_layout(source):
        return MemRefType.get(shape, source.element, None, source.space)
    layout = strided_layout(source)
    strides = [1] * len(shape)
    for group, stride in zip(groups, layout.strides):
        for dim in reversed(group):
            strides[dim] = stride
            stride = multiply(stride, shape[dim])
    return strided_view(source, shape, strides, layout.offset)


def collapsed_type(source: MemRefType, groups: Groups) -> MemRefType | None:
    """None if the dimensions of a group are provably not contiguous."""
    shape = collapse_shape(source.shape, groups)
    if has_identity_layout(source):
        return MemRefType.get(shape, source.element, None, source.space)
    layout = strided_layout(source)
    strides: list[int] = []
    for group in groups:
        # The stride of a dimension of size 1 means nothing, and a dynamic size may be 1.
        inner = next((dim for dim in reversed(group) if source.shape[dim] != 1), group[0])
        is_known = source.shape[inner] != DYNAMIC or inner == group[0]
        stride = layout.strides[inner] if is_known else DYNAMIC
        strides.append(stride)
        for dim in reversed(group[:-1]):
            stride = multiply(stride, source.shape[dim + 1])
            actual = layout.strides[dim]
            if source.shape[dim] != 1 and DYNAMIC not in (stride, actual) and stride != actual:
                return None
    return strided_view(source, shape, strides, layout.offset)
