"""Patterns that make masks constant, make a rearranged mask directly, or remove `vector.mask`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyopt.dialects import arith
from pyopt.dialects.vector.common import UNIT_DIM, Dim, dims_of, rank_of
from pyopt.dialects.vector.known import fits_position, uniform_mask
from pyopt.dialects.vector.masks import CONSTANT_MASK, CREATE_MASK, MASK, CreateMaskOp, MaskOp
from pyopt.dialects.vector.positions import (
    EXTRACT,
    EXTRACT_STRIDED_SLICE,
    ExtractOp,
    ExtractStridedSliceOp,
)
from pyopt.dialects.vector.shapes import SHAPE_CAST, TRANSPOSE, ShapeCastOp, TransposeOp
from pyopt.dialects.vector.sources import VSCALE
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Value
from pyopt.ir.types import Type
from pyopt.rewrite.context import NO_OVERFLOW
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index

# `vscale` fits 32 bits, so its product with a smaller factor than this does not wrap.
_MAX_VSCALE_FACTOR: Final = 1 << 31


def _sizes_of(mask: Value) -> Sequence[Index] | None:
    """The operands of a `create_mask`, or the numbers of a `constant_mask`."""
    if constant := mask.defined_by(CONSTANT_MASK):
        return constant.mask_dim_sizes.values
    created = mask.defined_by(CREATE_MASK)
    return created.sizes if created else None


def _mask(sizes: Sequence[Index], type: Type, rewriter: Rewriter) -> Value:
    """The inverse of `_sizes_of`. Numbers are clamped to the type's shape."""
    numbers = [size for size in sizes if isinstance(size, int)]
    if not numbers:
        return rewriter.value(CREATE_MASK, sizes, result=type)
    if min(numbers) <= 0:
        numbers = [0] * len(numbers)
    clamped = [min(n, whole) for n, (whole, _) in zip(numbers, dims_of(type) or [UNIT_DIM])]
    return rewriter.value(CONSTANT_MASK, mask_dim_sizes=clamped, result=type)


@CREATE_MASK.pattern
def constant_sizes(op: CreateMaskOp, rewriter: Rewriter) -> PatternResult:
    """create_mask %c3 -> constant_mask [3]; for a scalable dimension, c < 0 or c * vscale"""
    sizes: list[int] = []
    for size, (whole, is_scalable) in zip(op.sizes, dims_of(op.result.type) or [UNIT_DIM]):
        number, factor = constant_int(size), _vscale_factor(size)
        if number is not None and not (is_scalable and number >= 0):
            sizes.append(number)
        elif factor is not None and whole <= factor < _MAX_VSCALE_FACTOR:
            sizes.append(whole)
        else:
            return None
    return _mask(sizes, op.result.type, rewriter)


def _vscale_factor(value: Value) -> int | None:
    """n, if the value is `n * vscale`."""
    if value.defined_by(VSCALE):
        return 1
    if product := value.defined_by(arith.MULI):
        for scale, factor in (product.operands, product.operands[::-1]):
            if scale.defined_by(VSCALE):
                return constant_int(factor)
    return None


@EXTRACT.pattern
def extract_of_mask(op: ExtractOp, rewriter: Rewriter) -> PatternResult:
    """create_mask(a, b)[i] -> create_mask(b) if i < a, and no lane if i >= a"""
    mask = op.source.defined_by(CREATE_MASK)
    if mask is None or not rank_of(op.result.type) or not fits_position(op):
        return None
    verdicts = [
        _is_below(index, constant_int(size), dim)
        for index, size, dim in zip(op.position, mask.sizes, dims_of(op.source.type))
    ]
    if False in verdicts or uniform_mask(op.source) is False:
        return rewriter.constant(0, op.result.type)
    if None in verdicts:
        return None
    return _mask(mask.sizes[len(verdicts) :], op.result.type, rewriter)


def _is_below(index: Index, bound: int | None, dim: Dim) -> bool | None:
    if bound is None:
        return None
    if isinstance(index, int):
        return index < bound
    whole, is_scalable = dim
    return True if bound >= whole and not is_scalable else None


@EXTRACT_STRIDED_SLICE.pattern
def slice_of_mask(op: ExtractStridedSliceOp, rewriter: Rewriter) -> PatternResult:
    """slice(mask(n), offset) -> mask(n - offset), unless that may wrap"""
    sizes = _sizes_of(op.source)
    if sizes is None:
        return None
    may_wrap = any(at and constant_int(size) is None for size, at in zip(sizes, op.corner))
    if may_wrap and not rewriter.context.assumes(NO_OVERFLOW):
        return None
    rest = [_reduced(size, offset, rewriter) for size, offset in zip(sizes, op.corner)]
    return _mask(rest, op.result.type, rewriter)


def _reduced(size: Index, offset: int, rewriter: Rewriter) -> Index:
    if isinstance(size, int):
        return size - offset
    if offset == 0:
        return size
    number = constant_int(size)
    if number is not None:
        return rewriter.constant(max(number - offset, 0))
    return rewriter.value(arith.SUBI, size, rewriter.constant(offset))


@SHAPE_CAST.pattern
def shape_cast_of_mask(op: ShapeCastOp, rewriter: Rewriter) -> PatternResult:
    """shape_cast(mask(n, 1)) -> mask(n), if the cast drops the trailing unit dimensions"""
    sizes, dims = _sizes_of(op.source), dims_of(op.source.type)
    while len(dims) > 1 and dims[-1] == UNIT_DIM:
        dims.pop()
    if sizes is None or dims != dims_of(op.result.type):
        return None
    if any(constant_int(size) != 1 for size in sizes[len(dims) :]):
        return None
    return _mask(sizes[: len(dims)], op.result.type, rewriter)


@TRANSPOSE.pattern
def transpose_of_mask(op: TransposeOp, rewriter: Rewriter) -> PatternResult:
    """transpose(mask(a, b)) -> mask(b, a)"""
    sizes = _sizes_of(op.vector)
    if sizes is None:
        return None
    return _mask([sizes[axis] for axis in op.permutation.values], op.result.type, rewriter)


@MASK.pattern
def full_mask(op: MaskOp, rewriter: Rewriter) -> PatternResult:
    """mask all-true { op } -> op"""
    if op.masked_op is None or not uniform_mask(op.mask):
        return None
    return rewriter.inline_body(op.mask_region)


@MASK.pattern
def mask_of_value(op: MaskOp, rewriter: Rewriter) -> PatternResult:
    """mask %m, passthru { yield x } -> select(%m, x, passthru)"""
    yielded = op.mask_region.entry.terminator.operands
    if op.masked_op or op.passthru is None or len(yielded) != 1:
        return None
    type = op.result.type
    if {yielded[0].type, op.passthru.type} != {type} or dims_of(type) != dims_of(op.mask.type):
        return None
    return rewriter.value(arith.SELECT, op.mask, yielded[0], op.passthru)
