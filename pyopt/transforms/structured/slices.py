"""Builds sizes, offsets and slices, from constants and values alike (like `OpFoldResult`)."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.analysis.bounds import Bounds, Linear
from pyopt.dialects import affine, memref, tensor
from pyopt.dialects.affine.compose import bind, composed, emit_folded
from pyopt.dialects.common.shapes import as_size, shaped_type, static_of, tensor_type, values_in
from pyopt.dialects.common.slices import Slice
from pyopt.dialects.memref.view_types import subview_type
from pyopt.ir.affine_expr import AffineExpr, dim, symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.ir.types import DYNAMIC, MemRefType, TensorType, Type
from pyopt.rewrite.builder import Builder
from pyopt.syntax.index_lists import Index


def apply(
    b: Builder, formula: Callable[..., AffineExpr], dims: Sequence[Index], *symbols: Index
) -> Index:
    """`formula(*dims, *symbols)` as an `affine.apply`, composed and folded."""
    inputs = [*map(dim, range(len(dims))), *map(symbol, range(len(symbols)))]
    applied = AffineMap.get(len(dims), len(symbols), [formula(*inputs)])
    return emit_folded(b, bind(applied, [*dims, *symbols]))


def add(b: Builder, x: Index, y: Index) -> Index:
    return apply(b, lambda x, y: x + y, [x, y])


def subtract(b: Builder, x: Index, y: Index) -> Index:
    return apply(b, lambda x, y: x - y, [x, y])


def least(b: Builder, *indices: Index) -> Index:
    return emit_folded(b, bind(AffineMap.identity(len(indices)), indices), affine.MIN)


def greatest(b: Builder, *indices: Index) -> Index:
    return emit_folded(b, bind(AffineMap.identity(len(indices)), indices), affine.MAX)


def folded_size(b: Builder, value: Value, axis: int) -> Index:
    """Like `size_of`, but the `dim` is folded if the defining op has the size as an operand."""
    size = shaped_type(value).shape[axis]
    if size != DYNAMIC:
        return size
    query = memref.DIM if isinstance(value.type, MemRefType) else tensor.DIM
    return as_size(b.folded(query, value, b.constant(axis)))


def sizes_of(b: Builder, value: Value) -> list[Index]:
    rank = value.type.rank if isinstance(value.type, (TensorType, MemRefType)) else 0
    return [folded_size(b, value, axis) for axis in range(rank)]


def empty_tensor(b: Builder, sizes: Sequence[Index], element: Type) -> Value:
    return b.value(tensor.EMPTY, values_in(sizes), result=TensorType.get(static_of(sizes), element))


def empty_like(b: Builder, value: Value) -> Value:
    type = tensor_type(value)
    sizes = [b.index(folded_size(b, value, k)) for k, n in enumerate(type.shape) if n == DYNAMIC]
    return b.value(tensor.EMPTY, sizes, result=type)


def exact_form(index: Index, bounds: Bounds) -> Linear:
    """`index` as a linear expression. An `affine.apply` cannot wrap: that would be undefined."""
    op = index.defined_by(affine.APPLY) if isinstance(index, Value) else None
    return bounds.of_map(*composed(op.applied))[0] if op else bounds.of(index)


def box(offsets: Sequence[Index], sizes: Sequence[Index]) -> Slice:
    """A slice with strides of 1."""
    return Slice(list(offsets), list(sizes), [1] * len(sizes))


def are_equal(a: Sequence[Sequence[Index]], b: Sequence[Sequence[Index]]) -> bool:
    """Whether two slices, or other lists of indices, are equal however they are computed."""
    bounds = Bounds()
    ours, theirs = (
        [[exact_form(index, bounds) for index in row] for row in rows] for rows in (a, b)
    )
    return ours == theirs


def take_slice(b: Builder, whole: Value, slice: Slice) -> Value:
    """A `tensor.extract_slice` or a `memref.subview`, of the same rank."""
    type = whole.type
    slice = verifiable(b, slice, whole)
    if isinstance(type, MemRefType):
        return b.value(memref.SUBVIEW, whole, result=subview_type(type, slice), **slice.fields())
    part = tensor_type(whole).with_shape(static_of(slice.sizes))
    return b.value(tensor.EXTRACT_SLICE, whole, result=part, **slice.fields())


def verifiable(b: Builder, slice: Slice, whole: Value) -> Slice:
    """Makes static offsets dynamic if they are out of bounds, which the verifier would reject."""
    if not slice.overrun(shaped_type(whole).shape):
        return slice
    return slice._replace(offsets=[b.index(offset) for offset in slice.offsets])
