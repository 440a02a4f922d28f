"""Pads get static types, and pads in a row merge."""

from __future__ import annotations

from typing import Any

from pyopt.dialects import affine, tensor
from pyopt.dialects.common.shape_casts import (
    cast_to,
    join_shapes,
    knows_all_of,
    rebuild,
    sharpen,
    sharper_source,
)
from pyopt.dialects.common.shapes import as_number, static_of, tensor_type
from pyopt.dialects.common.slices import Slice
from pyopt.dialects.tensor.pad import padded_shape
from pyopt.ir.affine_expr import dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.constants import constant_int, constant_of
from pyopt.ir.core import Value
from pyopt.ir.types import DYNAMIC, TensorType
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index, split_indices

# Concatenation


def _padded_type(
    op: tensor.PadOp, source: Value, low: list[Index], high: list[Index]
) -> TensorType | None:
    """What is known of `op`'s result if it had these operands; None if they contradict it."""
    old = tensor_type(op.result)
    shape = padded_shape(tensor_type(source).shape, static_of(low), static_of(high))
    joined = join_shapes(shape, old.shape)
    if joined is None or any(DYNAMIC < size < 0 for size in joined):
        return None
    return old.with_shape(joined)


def _repad(
    op: tensor.PadOp, rewriter: Rewriter, source: Value, low: list[Index], high: list[Index]
) -> Value | None:
    type = _padded_type(op, source, low, high)
    if type is None:
        return None
    fields: dict[str, Any] = {}
    fields["low"], fields["static_low"] = split_indices(low)
    fields["high"], fields["static_high"] = split_indices(high)
    return sharpen(rewriter, op, type, source=source, **fields)


def _padded_dims(amounts: list[Index]) -> set[int]:
    return {dim for dim, amount in enumerate(amounts) if constant_int(amount) != 0}


@tensor.PAD.pattern
def pad_by_nothing(op: tensor.PadOp, rewriter: Rewriter) -> PatternResult:
    """pad t low[0] high[0] -> cast(t)"""
    if op.nofold or _padded_dims(op.mixed_low + op.mixed_high):
        return None
    if join_shapes(tensor_type(op.source).shape, tensor_type(op.result).shape) is None:
        return None
    return cast_to(rewriter, op.source, op.result.type)


@tensor.PAD.pattern
def pad_of_cast(op: tensor.PadOp, rewriter: Rewriter) -> PatternResult:
    """pad(cast(t)) -> cast(pad(t))"""
    source = sharper_source(op.source)
    return _repad(op, rewriter, source, op.mixed_low, op.mixed_high) if source else None


@tensor.PAD.pattern
def pad_into_cast(op: tensor.PadOp, rewriter: Rewriter) -> PatternResult:
    """cast(pad(t) : ?xf32) : 8xf32 -> pad(t) : 8xf32"""
    cast = next(iter(op.result.users)) if op.result.has_one_use() else None
    if not isinstance(cast, tensor.CastOp) or not knows_all_of(cast.dest.type, op.result.type):
        return None
    if cast.block is not op.block:
        return None  # the sizes may be right only where the cast runs
    rewriter.replace(cast, rebuild(rewriter, op, cast.result_types))
    rewriter.erase(op)
    return True


@tensor.PAD.pattern
def merge_orthogonal_pads(op: tensor.PadOp, rewriter: Rewriter) -> PatternResult:
    """pad(slice(pad(slice(t)))) -> pad(slice(t)), if the pads extend different dimensions"""
    second = op.source.defined_by(tensor.EXTRACT_SLICE)
    earlier = second.source.defined_by(tensor.PAD) if second else None
    first = earlier.source.defined_by(tensor.EXTRACT_SLICE) if earlier else None
    if not (first and earlier and second) or earlier.nofold:
        return None
    if any(s.dropped_dims or not s.slice.has_unit_strides() for s in (first, second)):
        return None
    if not _pad_with_one_constant(op, earlier) or _padded_dims(op.mixed_low + earlier.mixed_low):
        return None
    early, late = _padded_dims(earlier.mixed_high), _padded_dims(op.mixed_high)
    slice = None if early & late else _merge_slices(first, second, early, late)
    if slice is None or slice.overrun(first.whole_type.shape):
        return None
    type = second.part_type.with_shape(static_of(slice.sizes))
    high = [(earlier if dim in early else op).mixed_high[dim] for dim in range(type.rank)]
    source = rewriter.value(tensor.EXTRACT_SLICE, first.source, result=type, **slice.fields())
    return _repad(op, rewriter, source, op.mixed_low, high)


def _pad_with_one_constant(a: tensor.PadOp, b: tensor.PadOp) -> bool:
    first, second = a.uniform_padding, b.uniform_padding
    if first is None or second is None:
        return False
    return constant_of(first) is not None and constant_of(first) is constant_of(second)


def _merge_slices(
    first: tensor.ExtractSliceOp, second: tensor.ExtractSliceOp, early: set[int], late: set[int]
) -> Slice | None:
    """The dimensions `early` are padded between the two slices, and `late` after them."""
    offsets, sizes, strides = second.slice
    for position, offset in enumerate(first.mixed_offsets):
        if position not in late and constant_int(offsets[position]) == 0:
            offsets[position] = offset
        elif position in early or constant_int(offset) != 0:
            return None
    for position in early:
        if sizes[position] != second.whole_type.shape[position]:
            return None
        sizes[position] = first.mixed_sizes[position]
    return Slice(offsets, sizes, strides)


@tensor.PAD.pattern
def pad_by_constants(op: tensor.PadOp, rewriter: Rewriter) -> PatternResult:
    """pad t low[%c1] high[%c2] -> cast(pad t low[1] high[2]), if that settles a size"""
    low, high = list(map(as_number, op.mixed_low)), list(map(as_number, op.mixed_high))
    if _padded_type(op, op.source, low, high) is op.result.type:
        return None
    return _repad(op, rewriter, op.source, low, high)


@tensor.PAD.pattern
def merge_pads(op: tensor.PadOp, rewriter: Rewriter) -> PatternResult:
    """pad(pad(t, a), b) -> pad(t, a + b), if both fill with one value"""
    inner = op.source.defined_by(tensor.PAD)
    if inner is None or op.nofold or inner.nofold:
        return None
    if op.uniform_padding is None or op.uniform_padding is not inner.uniform_padding:
        return None
    amounts = inner.mixed_low + inner.mixed_high
    if any((constant_int(amount) or 0) < 0 for amount in amounts):
        return None  # what the first pad cuts off, the second does not bring back
    high = [_sum(rewriter, *pair) for pair in zip(op.mixed_high, inner.mixed_high)]
    low = [_sum(rewriter, *pair) for pair in zip(op.mixed_low, inner.mixed_low)]
    return _repad(op, rewriter, inner.source, low, high)


def _sum(rewriter: Rewriter, a: Index, b: Index) -> Index:
    terms = [rewriter.index(a), rewriter.index(b)]
    return as_number(
        rewriter.folded(affine.APPLY, terms, map=AffineMap.get(2, 0, [dim(0) + dim(1)]))
    )
