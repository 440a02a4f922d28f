"""Writes out what subviews and reshapes do to a memref's offset, sizes and strides.

    %v = memref.subview %m[%i] [4] [2]
->
    %base, %offset, %size, %stride = memref.extract_strided_metadata %m
    %v = memref.reinterpret_cast %base to offset: [%offset + %i * %stride],
                                          sizes: [4], strides: [2 * %stride]
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from typing import Any, Final, NamedTuple

from pyopt.dialects import affine, arith, memref
from pyopt.dialects.common.shapes import has_identity_layout, memref_type
from pyopt.dialects.common.slices import Slice, without
from pyopt.dialects.memref.patterns.descriptors import metadata_from_type
from pyopt.dialects.memref.view_types import strided_layout
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.layouts import is_contiguous, is_strided
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import DYNAMIC, MemRefType
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index
from pyopt.transforms.conversion.expansion.indexing import (
    compute,
    inner_product,
    keep_apply_valid,
    product,
    row_major_strides,
)


class Descriptor(NamedTuple):
    base: Value
    offset: Index
    sizes: list[Index]
    strides: list[Index]

    def stated_by(self, type: MemRefType) -> Descriptor:
        """With a constant for each entry that is static in `type`."""

        def merged(numbers: Sequence[int], entries: Sequence[Index]) -> list[Index]:
            return [entry if n == DYNAMIC else n for n, entry in zip(numbers, entries)]

        layout = strided_layout(type)
        [offset] = merged([layout.offset], [self.offset])
        sizes, strides = merged(type.shape, self.sizes), merged(layout.strides, self.strides)
        return Descriptor(self.base, offset, sizes, strides)


def descriptor_of(b: Builder, value: Value) -> Descriptor:
    op = b.create(memref.EXTRACT_STRIDED_METADATA, value)
    found = Descriptor(op.base_buffer, op.offset, [*op.sizes], [*op.strides])
    return found.stated_by(memref_type(value))


# The descriptor of an op's result, from that of its source


def _subview(op: memref.SubViewOp, source: Descriptor, b: Builder) -> Descriptor:
    strides = [product(b, pair) for pair in zip(op.mixed_strides, source.strides)]
    offset = inner_product(b, source.offset, op.mixed_offsets, source.strides)
    return Descriptor(source.base, offset, op.result_sizes, without(strides, op.dropped_dims))


def _expand_shape(op: memref.ExpandShapeOp, source: Descriptor, b: Builder) -> Descriptor:
    if not op.groups:
        return source._replace(sizes=op.result_sizes, strides=[1] * len(op.result_sizes))
    shape, given = memref_type(op.result).shape, op.result_sizes
    sizes: list[Index] = []
    strides: list[Index] = []
    for group, whole, stride in zip(op.groups, source.sizes, source.strides):
        parts = [given[dim] if shape[dim] == DYNAMIC else shape[dim] for dim in group]
        numbers = [shape[dim] for dim in group]
        if numbers.count(DYNAMIC) == 1 and 0 not in numbers:
            parts, steps = _split_by_division(b, whole, stride, numbers)
        else:
            steps = row_major_strides(b, parts, stride)
        sizes += parts
        strides += steps
    return source._replace(sizes=sizes, strides=strides)


def _split_by_division(
    b: Builder, whole: Index, stride: Index, shape: list[int]
) -> tuple[list[Index], list[Index]]:
    """As in MLIR, a group's only dynamic size comes from the source, not from `output_shape`."""
    unknown = shape.index(DYNAMIC)
    size = compute(b, lambda n: n // prod(without(shape, [unknown])), whole)
    outer = [
        compute(b, lambda n, before, s: n // before * s, whole, prod(shape[: dim + 1]), stride)
        for dim in range(unknown)
    ]
    sizes = [size if number == DYNAMIC else number for number in shape]
    return sizes, outer + row_major_strides(b, sizes[unknown:], stride)


def _collapse_shape(op: memref.CollapseShapeOp, source: Descriptor, b: Builder) -> Descriptor:
    has_gaps = not is_contiguous(memref_type(op.src))
    sizes = [product(b, [source.sizes[dim] for dim in group]) for group in op.groups]
    strides: list[Index] = []
    for group in op.groups:
        # The stride is that of the innermost dimension whose size is not 1, which may be
        # known only at run time. In a contiguous memref, a unit dimension's stride is right too.
        first, *inner = [dim for dim in group if source.sizes[dim] != 1] or group[:1]
        stride = source.strides[first]
        for dim in inner:
            size, own = source.sizes[dim], source.strides[dim]
            if isinstance(size, Value) and has_gaps:
                is_unit = b.value(arith.CMPI, size, b.constant(1), predicate="eq")
                own = b.value(arith.SELECT, is_unit, b.index(stride), b.index(own))
            stride = own
        strides.append(stride)
    return source._replace(sizes=sizes, strides=strides)


def _reinterpret_cast(op: memref.ReinterpretCastOp, source: Descriptor, b: Builder) -> Descriptor:
    return Descriptor(source.base, op.mixed_offsets[0], op.mixed_sizes, op.mixed_strides)


def _memory_space_cast(op: Operation, source: Descriptor, b: Builder) -> Descriptor:
    base = b.value(memref.MEMORY_SPACE_CAST, source.base, dest=_base_type(op.result))
    return source._replace(base=base)


def _unchanged(op: Operation, source: Descriptor, b: Builder) -> Descriptor:
    return source


def _base_type(value: Value) -> MemRefType:
    type = memref_type(value)
    return MemRefType.get([], type.element, None, type.space)


_VIEWS: Final[dict[OpDef[Any], Callable[[Any, Descriptor, Builder], Descriptor]]] = {
    memref.SUBVIEW: _subview,
    memref.EXPAND_SHAPE: _expand_shape,
    memref.COLLAPSE_SHAPE: _collapse_shape,
    memref.REINTERPRET_CAST: _reinterpret_cast,
    memref.MEMORY_SPACE_CAST: _memory_space_cast,
    memref.CAST: _unchanged,
    memref.ASSUME_ALIGNMENT: _unchanged,
}


def _describe_view(op: Operation, b: Builder) -> Descriptor | None:
    if op.definition not in _VIEWS or not is_strided(memref_type(op.operands[0])):
        return None
    described = _VIEWS[op.definition](op, descriptor_of(b, op.operands[0]), b)
    return described.stated_by(memref_type(op.result))


def _describe_buffer(op: Operation, b: Builder) -> Descriptor | None:
    """For an op that gives a whole buffer, in row-major order."""
    if not isinstance(op, (memref.AllocLike, memref.GetGlobalOp)):
        return None
    base, type = op.results[0], memref_type(op.results[0])
    if not has_identity_layout(type):
        return None
    sizes: list[Index] = op.result_sizes if isinstance(op, memref.AllocLike) else [*type.shape]
    strides = row_major_strides(b, sizes)
    if type.rank:
        fields = Slice([0], [], []).fields()
        base = b.value(memref.REINTERPRET_CAST, base, result=_base_type(base), **fields)
    return Descriptor(base, 0, sizes, strides)


EXPAND_METADATA: Final = PatternSet({affine.APPLY: [keep_apply_valid]})
EXPAND_METADATA.add(memref.EXTRACT_STRIDED_METADATA)(metadata_from_type)


@EXPAND_METADATA.add(memref.EXTRACT_STRIDED_METADATA)
def metadata_of_producer(op: memref.ExtractStridedMetadataOp, b: Rewriter) -> PatternResult:
    producer = op.source.op
    if isinstance(producer, memref.ExtractStridedMetadataOp):
        return [op.source, b.constant(0)]
    found = producer and (_describe_view(producer, b) or _describe_buffer(producer, b))
    if not found:
        return None
    return [found.base, *map(b.index, [found.offset, *found.sizes, *found.strides])]


@EXPAND_METADATA.add(memref.EXTRACT_ALIGNED_POINTER_AS_INDEX)
def pointer_of_view(op: memref.ExtractAlignedPointerAsIndexOp, b: Rewriter) -> PatternResult:
    """These two views move the offset, and keep the pointer."""
    view = op.source.defined_by(memref.SUBVIEW) or op.source.defined_by(memref.REINTERPRET_CAST)
    return view is not None and b.update(op, source=view.source)


@EXPAND_METADATA.add(memref.SUBVIEW, memref.EXPAND_SHAPE, memref.COLLAPSE_SHAPE)
def view_as_reinterpret_cast(op: Operation, b: Rewriter) -> PatternResult:
    found = _describe_view(op, b)
    if found is None:
        return None
    fields = Slice([found.offset], found.sizes, found.strides).fields()
    return b.value(memref.REINTERPRET_CAST, found.base, result=op.result.type, **fields)
