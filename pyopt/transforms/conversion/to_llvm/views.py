"""Lowers the memref ops that only read or build descriptors.

%t = memref.transpose %m (i, j) -> (j, i)    ->    %m's descriptor, with sizes and strides swapped

Subviews and reshapes must first become `reinterpret_cast`s, through `expand-strided-metadata`.
"""

from __future__ import annotations

from itertools import combinations
from typing import Final

from pyopt.dialects import llvm, memref
from pyopt.dialects.common.shapes import memref_type
from pyopt.ir.attributes import ArrayAttr, StringAttr
from pyopt.ir.constants import constant_of
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.definition import segment_sizes
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import DYNAMIC, I1, I8, MemRefType
from pyopt.rewrite.context import NotApplicable
from pyopt.transforms.conversion.to_llvm import build, descriptors
from pyopt.transforms.conversion.to_llvm.build import Builder, Index
from pyopt.transforms.conversion.to_llvm.descriptors import (
    ALIGNED,
    ALLOCATED,
    SIZES,
    STRIDES,
    MemRef,
    pack,
)
from pyopt.transforms.conversion.to_llvm.types import llvm_types

VIEWS: Final = PatternSet()


@VIEWS.add(memref.SUBVIEW, memref.EXPAND_SHAPE, memref.COLLAPSE_SHAPE)
def refuse_view(op: Operation, b: Builder) -> None:
    raise NotApplicable("run expand-strided-metadata first")


@VIEWS.add(memref.RANK)
def lower_rank(op: memref.RankOp, b: Builder) -> Value:
    return MemRef(b, op.memref).rank()


@VIEWS.add(memref.DIM)
def lower_dim(op: memref.DimOp, b: Builder) -> Value:
    source, type = MemRef(b, op.source), llvm_types(b).index
    position = b.converted(op.index)
    known = constant_of(op.index) or constant_of(position)
    if isinstance(known, IntegerAttr) and 0 <= known.value < source.type.rank:
        return source.size(known.value)
    if not source.type.has_rank:
        after_offset = b.value(llvm.ADD, build.index(b, 1), position)
        address = build.gep(
            b, descriptors.offset_field_address(b, source.field(1)), type, after_offset
        )
        return b.value(llvm.LOAD, address, result=type)
    # MLIR goes through the stack, which then grows on each iteration of a loop.
    size = source.size(0) if source.type.rank else build.poison(b, type)
    for dim in range(1, source.type.rank):
        is_requested = build.compare(b, "eq", position, build.index(b, dim))
        size = build.select(b, is_requested, source.size(dim), size)
    return size


@VIEWS.add(memref.EXTRACT_ALIGNED_POINTER_AS_INDEX)
def lower_aligned_pointer(op: memref.ExtractAlignedPointerAsIndexOp, b: Builder) -> Value:
    return b.value(llvm.PTRTOINT, MemRef(b, op.source).pointer(ALIGNED), result=llvm_types(b).index)


@VIEWS.add(memref.EXTRACT_STRIDED_METADATA)
def lower_metadata(op: memref.ExtractStridedMetadataOp, b: Builder) -> list[Value]:
    source = MemRef(b, op.source)
    base = pack(b, memref_type(op.result), [*source.pointers(), 0])
    return [base, *[source.field(*at) for at in descriptors.field_positions(source.type)[2:]]]


@VIEWS.add(memref.CAST)
def lower_cast(op: memref.CastOp, b: Builder) -> Value:
    source, type = MemRef(b, op.source), memref_type(op.result)
    if not type.has_rank:
        return source.unranked()
    if source.type.has_rank:
        return source.descriptor
    return b.value(llvm.LOAD, source.field(1), result=b.types.convert(type))


@VIEWS.add(memref.MEMORY_SPACE_CAST)
def lower_memory_space_cast(op: memref.MemorySpaceCastOp, b: Builder) -> Value:
    source, type = MemRef(b, op.source), memref_type(op.result)
    pointer = llvm_types(b).pointer_to(type)
    if type.has_rank:
        fields = descriptors.unpack(b, source.type, source.descriptor)
        fields[:2] = [build.in_space(b, field, pointer) for field in fields[:2]]
        return pack(b, type, fields)
    size = descriptors.ranked_size(b, source.descriptor)
    copy = build.alloca(b, I8, size)
    build.intrinsic_op(b, "memcpy", copy, source.field(1), size, is_volatile=0)
    _store_pointers(b, copy, [build.in_space(b, old, pointer) for old in source.pointers()])
    return pack(b, type, [source.rank(), copy])


def _store_pointers(b: Builder, ranked: Value, pointers: list[Value]) -> None:
    for which, pointer in enumerate(pointers):
        b.create(llvm.STORE, pointer, build.gep(b, ranked, llvm.PTR, which))


@VIEWS.add(memref.REINTERPRET_CAST)
def lower_reinterpret_cast(op: memref.ReinterpretCastOp, b: Builder) -> Value:
    def converted(entries: list[Index]) -> list[Index]:
        return [b.converted(entry) if isinstance(entry, Value) else entry for entry in entries]

    source = MemRef(b, op.source)
    [offset], sizes, strides = map(converted, (op.mixed_offsets, op.mixed_sizes, op.mixed_strides))
    return pack(b, memref_type(op.result), [*source.pointers(), offset, *sizes, *strides])


@VIEWS.add(memref.TRANSPOSE)
def lower_transpose(op: memref.TransposeOp, b: Builder) -> Value:
    source = MemRef(b, op.source)
    pointers, offset = source.pointers(), source.offset()
    sizes, strides = [[source.field(at, d) for d in op.source_dims] for at in (SIZES, STRIDES)]
    return pack(b, memref_type(op.result), [*pointers, offset, *sizes, *strides])


def _row_major(b: Builder, type: MemRefType, sizes: list[Index]) -> list[Index]:
    strides: list[Index] = list(descriptors.layout_of(type)[0])
    for dim in reversed(range(type.rank)):
        if strides[dim] == DYNAMIC:
            factors = [build.index(b, n) for n in (strides[dim + 1], sizes[dim + 1])]
            strides[dim] = b.value(llvm.MUL, *factors)
    return strides


@VIEWS.add(memref.VIEW)
def lower_view(op: memref.ViewOp, b: Builder) -> Value:
    source, type, given = (
        MemRef(b, op.source),
        memref_type(op.result),
        iter(b.all_converted(op.sizes)),
    )
    allocated = source.pointer(ALLOCATED)
    aligned = build.gep(b, source.pointer(ALIGNED), I8, b.converted(op.byte_shift))
    sizes: list[Index] = [next(given) if size == DYNAMIC else size for size in type.shape]
    return pack(b, type, [allocated, aligned, 0, *sizes, *_row_major(b, type, sizes)])


@VIEWS.add(memref.RESHAPE)
def lower_reshape(op: memref.ReshapeOp, b: Builder) -> Value:
    source, shape, type = MemRef(b, op.source), MemRef(b, op.shape), memref_type(op.result)

    def size(dim: Index) -> Value:
        loaded = b.value(llvm.LOAD, shape.address([build.index(b, dim)]), result=shape.element)
        return build.resize(b, loaded, llvm_types(b).index, is_signed=True)

    if type.has_rank:
        sizes: list[Index] = [size(d) if n == DYNAMIC else n for d, n in enumerate(type.shape)]
        return pack(b, type, [*source.pointers(), 0, *sizes, *_row_major(b, type, sizes)])
    rank, one = shape.size(0), build.index(b, 1)
    unranked = pack(b, type, [rank, build.poison(b, llvm.PTR)])
    ranked = build.alloca(b, I8, descriptors.ranked_size(b, unranked))
    _store_pointers(b, ranked, source.pointers())
    numbers = descriptors.offset_field_address(b, ranked)
    b.create(llvm.STORE, source.offset(), numbers)

    # for (n = rank, stride = 1; n > 0; n--) fill in the size and the stride of dimension n - 1
    head, rest = op.block, b.split_block(op)
    test = head.region.insert(Block([rank.type] * 2, b.loc), rest)
    body, (left, stride) = head.region.insert(Block(), rest), test.args
    b.at_end(head).create(llvm.BR, [rank, one], dest=test)
    has_more = build.compare(b.at_end(test), "sge", left, one)
    b.create(llvm.COND_BR, has_more, true_dest=body, false_dest=rest)
    dim = b.at_end(body).value(llvm.SUB, left, one)
    extent = size(dim)
    for number, position in ((extent, left), (stride, b.value(llvm.ADD, left, rank))):
        b.create(llvm.STORE, number, build.gep(b, numbers, rank.type, position))
    b.create(llvm.BR, [dim, b.value(llvm.MUL, stride, extent)], dest=test)
    return build.insert(b.before(op), unranked, ranked, 1)


def _assume(b: Builder, true: Value, tag: str, *operands: Value) -> None:
    tags, sizes = ArrayAttr.get([StringAttr.get(tag)]), segment_sizes([operands])
    build.intrinsic_op(b, "assume", true, operands, op_bundle_tags=tags, op_bundle_sizes=sizes)


@VIEWS.add(memref.ASSUME_ALIGNMENT)
def lower_assume_alignment(op: memref.AssumeAlignmentOp, b: Builder) -> Value:
    source = MemRef(b, op.memref)
    if source.type.has_rank:
        first, true = source.first_element(), build.constant(b, 1, I1)
        _assume(b, true, "align", first, build.index(b, op.alignment.value))
    return source.descriptor


@VIEWS.add(memref.DISTINCT_OBJECTS)
def lower_distinct_objects(op: memref.DistinctObjectsOp, b: Builder) -> list[Value]:
    if len(op.operands) > 1:
        pointers = [MemRef(b, operand).pointer(ALIGNED) for operand in op.operands]
        true = build.constant(b, 1, I1)
        for pair in combinations(pointers, 2):
            _assume(b, true, "separate_storage", *pair)
    return b.operands(op)
