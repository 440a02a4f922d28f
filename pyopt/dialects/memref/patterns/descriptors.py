"""Taking a memref's descriptor apart, and putting one together."""

from __future__ import annotations

from collections.abc import Iterable

from pyopt.dialects import arith, memref
from pyopt.dialects.common.shape_casts import cast_source, cast_to, sharpen
from pyopt.dialects.common.shapes import as_number, as_size, is_inside, memref_type, static_of
from pyopt.dialects.common.slices import Slice
from pyopt.dialects.memref.view_types import strided_layout, strided_view
from pyopt.dialects.memref.views import can_cast
from pyopt.ir.core import Value
from pyopt.ir.dominance import Dominance
from pyopt.ir.layouts import is_strided
from pyopt.ir.types import DYNAMIC, INDEX
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index


@memref.DIM.pattern
def dim_of_reshape(op: memref.DimOp, rewriter: Rewriter) -> PatternResult:
    """dim(reshape(m, shape), i) -> load shape[i], at the reshape: the shape may change later"""
    reshape = op.source.defined_by(memref.RESHAPE)
    if reshape is None or not Dominance().reaches(op.index, reshape):
        return None
    is_safe = op.block is reshape.block or is_inside([op.index], memref_type(reshape.shape).shape)
    if not is_safe:
        return None
    size = rewriter.after(reshape).value(memref.LOAD, reshape.shape, [op.index])
    return size if size.type is INDEX else rewriter.value(arith.INDEX_CAST, size, result=INDEX)


def _descriptor(op: memref.ExtractStridedMetadataOp) -> Slice:
    """What `op` gives, with numbers for what its source's type states."""
    type = memref_type(op.source)
    layout = strided_layout(type)
    return Slice(
        _stated_or([layout.offset], [op.offset]),
        _stated_or(type.shape, op.sizes),
        _stated_or(layout.strides, op.strides),
    )


def _stated_or(numbers: Iterable[int], values: Iterable[Value]) -> list[Index]:
    return [value if number == DYNAMIC else number for number, value in zip(numbers, values)]


@memref.EXTRACT_STRIDED_METADATA.pattern
def metadata_from_type(op: memref.ExtractStridedMetadataOp, rewriter: Rewriter) -> PatternResult:
    """extract_strided_metadata(m : memref<4xf32>) -> base, 0, 4, 1"""
    entries = [entry for part in _descriptor(op) for entry in part]
    stated = [(r, e) for r, e in zip(op.results[1:], entries) if isinstance(e, int) and r.users]
    for result, number in stated:
        rewriter.replace_uses(result, rewriter.constant(number))
    return bool(stated)


@memref.EXTRACT_STRIDED_METADATA.pattern
def metadata_of_cast(op: memref.ExtractStridedMetadataOp, rewriter: Rewriter) -> PatternResult:
    """extract_strided_metadata(cast(m)) -> extract_strided_metadata(m)"""
    source = cast_source(op.source)
    if source is None or not is_strided(memref_type(source)):
        return None
    return rewriter.update(op, source=source)


@memref.REINTERPRET_CAST.pattern
def reinterpret_base(op: memref.ReinterpretCastOp, rewriter: Rewriter) -> PatternResult:
    """reinterpret_cast(base of m) -> cast(m) if it restores m, or else reinterpret_cast(m)"""
    metadata = op.source.defined_by(memref.EXTRACT_STRIDED_METADATA)
    if metadata is None:
        return None
    original = metadata.source
    is_restored = op.slice.is_same(_descriptor(metadata))
    if is_restored and can_cast(memref_type(original), memref_type(op.result)):
        return cast_to(rewriter, original, op.result.type)
    return rewriter.update(op, source=original)


@memref.REINTERPRET_CAST.pattern
def reinterpret_constants(op: memref.ReinterpretCastOp, rewriter: Rewriter) -> PatternResult:
    """reinterpret_cast(m, sizes: [%c4]) -> cast(reinterpret_cast(m, sizes: [4]))"""
    slice = Slice(
        list(map(as_size, op.mixed_offsets)),
        list(map(as_size, op.mixed_sizes)),
        list(map(as_number, op.mixed_strides)),
    )
    if slice == op.slice:
        return None
    [offset], shape, strides = map(static_of, slice)
    type = strided_view(memref_type(op.source), shape, strides, offset)
    return sharpen(rewriter, op, type, **slice.fields())
