"""Patterns that merge slices, and bubble `tensor.extract_slice` up towards its producer.

extract_slice (extract_slice %t [1] [8]) [%i] [2]    ->    extract_slice %t [%i + 1] [2]
"""

from __future__ import annotations

from typing import Final

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine, tensor
from pyopt.dialects.common.reassociation import collapse_shape
from pyopt.dialects.common.shape_casts import cast_to, rebuild
from pyopt.dialects.common.shapes import static_of, tensor_type, values_in
from pyopt.dialects.common.slices import Slice, same_index, without
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index, split_indices
from pyopt.transforms.conversion.expansion.indexing import product
from pyopt.transforms.structured import slices

MERGE_SLICES: Final = PatternSet()
BUBBLE_UP_SLICES: Final = PatternSet()
FOLD_EMPTY: Final = PatternSet()


def _nested(b: Builder, outer: tensor.ExtractSliceOp, inner: Slice) -> Slice:
    """Composes two slices: where `inner`, a slice of `outer`'s result, lies in `outer`'s source."""
    merged = outer.slice
    kept = without(range(len(merged.sizes)), outer.dropped_dims)
    for axis, offset, size, stride in zip(kept, *inner):
        start, step = merged.offsets[axis], merged.strides[axis]
        merged.offsets[axis] = slices.apply(
            b, lambda i, by, at: i * by + at, [], offset, step, start
        )
        merged.strides[axis] = slices.apply(b, lambda x, y: x * y, [], stride, step)
        merged.sizes[axis] = size
    return merged


@MERGE_SLICES.add(tensor.EXTRACT_SLICE)
def slice_of_slice(op: tensor.ExtractSliceOp, b: Rewriter) -> PatternResult:
    """extract_slice(extract_slice(t)) -> extract_slice(t)"""
    outer = op.source.defined_by(tensor.EXTRACT_SLICE)
    if outer is None:
        return None
    merged = slices.verifiable(b, _nested(b, outer, op.slice), outer.source)
    return b.create(tensor.EXTRACT_SLICE, outer.source, result=op.result.type, **merged.fields())


@MERGE_SLICES.add(tensor.INSERT_SLICE, tensor.PARALLEL_INSERT_SLICE)
def insertion_of_insertion(op: tensor.SliceInsertion, b: Rewriter) -> PatternResult:
    """insert_slice(insert_slice(x, e), t) -> insert_slice(x, t), if x is all of e"""
    inner = op.source.defined_by(tensor.INSERT_SLICE)
    if inner is None or not (inner.slice.starts_at_origin() and inner.slice.has_unit_strides()):
        return None
    sizes = without(op.mixed_sizes, op.dropped_dims)
    if static_of(sizes) != inner.static_sizes.values or not all(
        map(same_index, sizes, inner.mixed_sizes)
    ):
        return None
    return b.update(op, source=inner.source)


def _is_plain(op: tensor.ExtractSliceOp) -> bool:
    return op.slice.has_unit_strides() and not op.dropped_dims


@BUBBLE_UP_SLICES.add(tensor.EXTRACT_SLICE)
def slice_of_expansion(op: tensor.ExtractSliceOp, b: Rewriter) -> PatternResult:
    """extract_slice(expand_shape(t)) -> expand_shape(extract_slice(t)), if it is contiguous in t"""
    expand = op.source.defined_by(tensor.EXPAND_SHAPE)
    if expand is None or not _is_plain(op):
        return None
    bounds, extents = Bounds(b.context.assumptions), expand.result_sizes
    for group in expand.groups:
        # Sizes of 1, then any size, then whole dimensions.
        first = next(
            (k for k, axis in enumerate(group) if constant_int(op.mixed_sizes[axis]) != 1),
            len(group),
        )
        for axis in group[first + 1 :]:
            is_whole = bounds.of(op.mixed_sizes[axis]) == bounds.of(extents[axis])
            if not is_whole or constant_int(op.mixed_offsets[axis]) != 0:
                return None
    offsets: list[Index] = []
    sizes: list[Index] = []
    for group in expand.groups:
        parts = [op.mixed_sizes[axis] for axis in group]
        sizes.append(product(b, parts))
        offsets.append(
            _linearized(b, [op.mixed_offsets[k] for k in group], [extents[k] for k in group])
        )
    part = slices.take_slice(b, expand.src, slices.box(offsets, sizes))
    type = tensor_type(part).with_shape(collapse_shape(op.part_type.shape, expand.groups))
    dynamic, static = split_indices(op.mixed_sizes)
    source = cast_to(b, part, type)
    return rebuild(
        b, expand, op.result_types, src=source, output_shape=dynamic, static_output_shape=static
    )


def _linearized(b: Builder, indices: list[Index], basis: list[Index]) -> Index:
    if len(indices) == 1:
        return indices[0]
    dynamic, static = split_indices(basis)
    values = [b.index(index) for index in indices]
    return b.value(affine.LINEARIZE_INDEX, values, dynamic, static_basis=static, disjoint=True)


@BUBBLE_UP_SLICES.add(tensor.EXTRACT_SLICE)
def slice_of_collapse(op: tensor.ExtractSliceOp, b: Rewriter) -> PatternResult:
    """extract_slice(collapse_shape(t)) -> collapse_shape(extract_slice(t)), if it is a box in t"""
    collapse = op.source.defined_by(tensor.COLLAPSE_SHAPE)
    if collapse is None or not _is_plain(op):
        return None
    shape = tensor_type(collapse.src).shape
    offsets: list[Index] = []
    sizes: list[Index] = []
    for group, offset, size in zip(collapse.groups, op.mixed_offsets, op.mixed_sizes):
        part = _box_in([shape[axis] for axis in group], offset, size)
        if part is None:
            return None
        offsets += part.offsets
        sizes += part.sizes
    if (
        not collapse.groups
        or tuple(collapse_shape(static_of(sizes), collapse.groups)) != op.part_type.shape
    ):
        return None
    source = slices.take_slice(b, collapse.src, slices.box(offsets, sizes))
    return rebuild(b, collapse, op.result_types, src=source)


def _box_in(shape: list[int], offset: Index, size: Index) -> Slice | None:
    """The box that holds these consecutive elements of `shape`, if one does."""
    long = [axis for axis, extent in enumerate(shape) if extent != 1] or [len(shape) - 1]
    box = slices.box([0] * len(shape), [1] * len(shape))
    if len(long) == 1:
        box.offsets[long[0]], box.sizes[long[0]] = offset, size
        return box
    if not (isinstance(offset, int) and isinstance(size, int)) or DYNAMIC in shape or 0 in shape:
        return None
    for axis in reversed(range(len(shape))):
        offset, start = divmod(offset, shape[axis])
        box.offsets[axis], box.sizes[axis] = start, min(size, shape[axis])
        if size <= shape[axis] - start:
            size = 1
        elif start == 0 and size % shape[axis] == 0:
            size //= shape[axis]
        else:
            return None
    return box


@FOLD_EMPTY.add(tensor.EXTRACT_SLICE, tensor.EXPAND_SHAPE, tensor.COLLAPSE_SHAPE)
def part_of_empty(op: Operation, b: Rewriter) -> PatternResult:
    """extract_slice(empty) -> empty, and likewise for a reshape"""
    source = op.operands[0]
    if source.defined_by(tensor.EMPTY) is None:
        return None
    type = tensor_type(op.result)
    if isinstance(op, tensor.CollapseShapeOp):
        extents = slices.sizes_of(b, source)
        sizes = [product(b, [extents[axis] for axis in group]) for group in op.groups]
    else:
        assert isinstance(op, (tensor.ExtractSliceOp, tensor.ExpandShapeOp))
        sizes = op.result_sizes
    dynamic = [b.index(size) for size, static in zip(sizes, type.shape) if static == DYNAMIC]
    return b.value(tensor.EMPTY, values_in(dynamic), result=type)
