"""Folds of the memref dialect."""

from __future__ import annotations

from pyopt.dialects import memref
from pyopt.dialects.common.reassociation_rules import fold_round_trip
from pyopt.dialects.common.shape_casts import (
    cast_source,
    fold_memref_casts,
    fold_needless_cast,
    sharper_source,
)
from pyopt.dialects.common.shapes import ShapeCast, fold_rank, fold_static_dim, memref_type
from pyopt.dialects.common.slices import same_index
from pyopt.dialects.memref.view_types import has_static_layout
from pyopt.dialects.memref.views import can_cast
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Value
from pyopt.ir.definition import assign
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import INDEX, compatible_shapes
from pyopt.rewrite.folding import FoldResult
from pyopt.rewrite.matching import needs_operand_from

# Accesses

memref.LOAD.fold(fold_memref_casts)
memref.ATOMIC_RMW.fold(fold_memref_casts)
memref.PREFETCH.fold(fold_memref_casts)
memref.DEALLOC.fold(fold_memref_casts)
memref.DMA_START.fold(fold_memref_casts)
memref.DMA_WAIT.fold(fold_memref_casts)


@memref.STORE.fold
@needs_operand_from(ShapeCast)
def store_through_cast(op: memref.StoreOp) -> FoldResult:
    """store x, cast(m) -> store x, m"""
    return fold_memref_casts(op, keep=op.value)


@memref.COPY.fold
def copy_through_casts(op: memref.CopyOp) -> FoldResult:
    """copy cast(a), cast(b) -> copy a, b, where the casts only forget"""
    source, target = (sharper_source(value) or value for value in op.operands)
    if [source, target] == op.operands or not compatible_shapes(source.type, target.type):
        return None
    assign(op, source=source, target=target)
    return op


# Descriptors

memref.RANK.fold(fold_rank)
memref.DIM.fold(fold_static_dim)


@memref.DIM.fold
def dim_as_given(op: memref.DimOp) -> FoldResult:
    """dim(alloc(n), 0) -> n, and likewise for `view` and `subview`"""
    producer = op.source.op
    if op.dimension is None:
        return None
    if not isinstance(producer, (memref.AllocLike, memref.ViewOp, memref.SubViewOp)):
        return None
    size = producer.result_sizes[op.dimension]
    return size if isinstance(size, Value) else IntegerAttr.get(size, INDEX)


@memref.DIM.fold
def dim_through_cast(op: memref.DimOp) -> FoldResult:
    """dim(cast(m), 0) -> dim(m, 0)"""
    return None if op.dimension is None else fold_memref_casts(op)


@memref.ASSUME_ALIGNMENT.fold
def repeated_alignment(op: memref.AssumeAlignmentOp) -> FoldResult:
    """assume_alignment(assume_alignment(m, n), n) -> assume_alignment(m, n)"""
    inner = op.memref.defined_by(memref.ASSUME_ALIGNMENT)
    return op.memref if inner and inner.alignment is op.alignment else None


# Casts

memref.CAST.fold(fold_needless_cast)
memref.MEMORY_SPACE_CAST.fold(fold_needless_cast)


@memref.CAST.fold
def cast_of_cast(op: memref.CastOp) -> FoldResult:
    """cast(cast(m)) -> cast(m)"""
    source = cast_source(op.source)
    is_valid = source is not None and can_cast(memref_type(source), memref_type(op.dest))
    return fold_memref_casts(op) if is_valid else None


@memref.MEMORY_SPACE_CAST.fold
def space_cast_of_space_cast(op: memref.MemorySpaceCastOp) -> FoldResult:
    """memory_space_cast(memory_space_cast(m)) -> memory_space_cast(m)"""
    inner = op.source.defined_by(memref.MEMORY_SPACE_CAST)
    if inner is None:
        return None
    assign(op, source=inner.source)
    return op


@memref.REINTERPRET_CAST.fold
def reinterpret_the_original(op: memref.ReinterpretCastOp) -> FoldResult:
    """reinterpret_cast(view(m)) -> reinterpret_cast(m)"""
    inner = op.source.op
    if isinstance(inner, (memref.ReinterpretCastOp, memref.CastOp)) or (
        isinstance(inner, memref.SubViewOp) and inner.slice.starts_at_origin()
    ):
        assign(op, source=inner.source)
        return op
    return None


# Views

memref.EXPAND_SHAPE.fold(fold_round_trip)
memref.COLLAPSE_SHAPE.fold(fold_round_trip)


@memref.SUBVIEW.fold
@memref.REINTERPRET_CAST.fold
def view_of_same_static_type(op: memref.SubViewOp | memref.ReinterpretCastOp) -> FoldResult:
    """view(m) : T to T -> m, if T states every size, stride and offset"""
    type = memref_type(op.result)
    is_same = op.source.type is type and type.is_static and has_static_layout(type)
    return op.source if is_same else None


@memref.SUBVIEW.fold
def whole_of_subview(op: memref.SubViewOp) -> FoldResult:
    """subview(s)[0][n][1] -> s, where s is a subview of size n"""
    inner = op.source.defined_by(memref.SUBVIEW)
    if inner is None or op.source.type is not op.result.type:
        return None
    slice = op.slice
    has_same_sizes = all(map(same_index, slice.sizes, inner.result_sizes))
    is_whole = has_same_sizes and slice.starts_at_origin() and slice.has_unit_strides()
    return op.source if is_whole else None


@memref.VIEW.fold
def view_of_all_bytes(op: memref.ViewOp) -> FoldResult:
    """view(m)[0] : T to T -> m"""
    is_same = op.source.type is op.result.type and not op.sizes
    return op.source if is_same and constant_int(op.byte_shift) == 0 else None


@memref.TRANSPOSE.fold
def fold_transpose(op: memref.TransposeOp) -> FoldResult:
    """transpose(m, identity) -> m, and transpose(transpose(m, p), q) -> transpose(m, q . p)"""
    if op.permutation.is_identity and op.source.type is op.result.type:
        return op.source
    inner = op.source.defined_by(memref.TRANSPOSE)
    if inner is None:
        return None
    assign(op, source=inner.source, permutation=op.permutation.compose(inner.permutation))
    return op
