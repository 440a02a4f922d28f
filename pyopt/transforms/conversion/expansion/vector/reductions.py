"""Lowers `vector.multi_reduction` and `vector.scan`, and takes the mask off a reduction.

    %r = vector.multi_reduction <add>, %v, %acc [0] : vector<2x4xf32> to vector<4xf32>
->
    %0 = arith.addf %v[0], %acc
    %r = arith.addf %v[1], %0

Each result combines its elements in their order, so floats round as before.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import inf, nan, prod
from typing import Final

from pyopt.dialects import vector
from pyopt.dialects.vector.common import Dim, can_combine, dims_of, vector_type
from pyopt.dialects.vector.patterns.arithmetic import combine
from pyopt.ir.core import Value
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import Type, bit_width
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.conversion.expansion.vector.build import (
    Position,
    assemble,
    extract,
    extract_slice,
    has_arithmetic,
    insert_masked,
    insert_slice,
    maskable,
    select,
    shape_cast,
    transpose,
)


def _merged(dims: Sequence[Dim]) -> Dim:
    return prod(size for size, _ in dims), any(is_scalable for _, is_scalable in dims)


def lower_multi_reduction(
    op: vector.MultiDimReductionOp, mask: Value | None, b: Rewriter, inner_reduction: bool
) -> Value | None:
    """Makes a matrix with the reduced dimensions in each row, or else in each column."""
    type, dims = vector_type(op.source), dims_of(op.source.type)
    if not has_arithmetic(type) or not can_combine(op.kind, type.element) or sum(type.scalable) > 1:
        return None
    reduced = sorted(set(op.reduction_dims.values))
    kept = [axis for axis in range(type.rank) if axis not in reduced]
    if not reduced:
        return select(b, mask, combine(op.kind, op.source, op.acc, b), op.acc)
    across, along = (
        _merged([dims[axis] for axis in kept]),
        _merged([dims[axis] for axis in reduced]),
    )

    def arranged(order: list[int], *shape: Dim) -> tuple[Value, Value | None]:
        source = shape_cast(b, transpose(b, op.source, order), shape)
        return source, mask and shape_cast(b, transpose(b, mask, order), shape)

    def reduction(row: Value, acc: Value, row_mask: Value | None) -> Value:
        total = vector.REDUCTION.build(b.loc, row, acc, kind=op.kind, dest=acc.type)
        return insert_masked(b, total, row_mask).result

    if not kept:
        row, row_mask = arranged(reduced, along)
        return reduction(row, op.acc, row_mask)
    if along[1] or (inner_reduction and not across[1]):  # a scalable dimension is not unrolled
        rows, masks = arranged(kept + reduced, across, along)

        def total(at: Position) -> Value:
            row, acc = extract(b, rows, at), extract(b, initial, at)
            return reduction(row, acc, masks and extract(b, masks, at))

        initial = shape_cast(b, op.acc, [across])
        result = assemble(b, b.constant(0, initial.type), 1, total)
    else:
        rows, masks = arranged(reduced + kept, along, across)
        result = shape_cast(b, op.acc, [across])
        for i in range(along[0]):
            row, row_mask = extract(b, rows, [i]), masks and extract(b, masks, [i])
            result = select(b, row_mask, combine(op.kind, row, result, b), result)
    return shape_cast(b, result, dims_of(op.dest.type))


def multi_reduction_lowerings(inner_reduction: bool) -> PatternSet:
    lower = partial(lower_multi_reduction, inner_reduction=inner_reduction)
    return PatternSet({vector.MULTI_REDUCTION: [maskable(lower)]})


LOWER_MASKED_REDUCTIONS: Final = PatternSet()


@LOWER_MASKED_REDUCTIONS.add(vector.REDUCTION)
@maskable
def fill_masked_lanes(op: vector.ReductionOp, mask: Value | None, b: Rewriter) -> Value | None:
    """mask %m { reduction %v } -> reduction select(%m, %v, neutral element)"""
    if mask is None or not has_arithmetic(op.vector.type):
        return None
    is_plain_sum = op.kind.keyword == "add" and op.acc is None  # a sum of no lanes is 0.0
    neutral = 0 if is_plain_sum else neutral_element(op.kind.keyword, op.dest.type)
    source = select(b, mask, op.vector, b.constant(neutral, op.vector.type))
    # A masked-off lane now holds an infinity or a NaN, which the flags may have ruled out.
    flags = [flag for flag in ("reassoc", "nsz", "contract") if op.fastmath.has(flag)]
    fastmath = sum(op.fastmath.enum.get(flag).value for flag in flags)
    return b.value(
        vector.REDUCTION, source, op.acc, kind=op.kind, fastmath=fastmath, dest=op.dest.type
    )


def neutral_element(kind: str, type: Type) -> float:
    sign_bit = 1 << bit_width(type) - 1
    neutral = {
        "add": -0.0,
        "mul": 1,
        "and": -1,
        "minui": -1,
        "minsi": sign_bit - 1,
        "maxsi": sign_bit,
        "minimumf": inf,
        "maximumf": -inf,
        "minnumf": nan,
        "maxnumf": nan,
    }
    return neutral.get(kind, 0)


LOWER_SCANS: Final = PatternSet()


@LOWER_SCANS.add(vector.SCAN)
def lower_scan(op: vector.ScanOp, b: Rewriter) -> PatternResult:
    """Goes through the slices that are one wide along the scanned dimension."""
    type, axis = vector_type(op.source), op.reduction_dim.value
    if not has_arithmetic(type) or type.scalable[axis]:
        return None
    sizes = [1 if dim == axis else size for dim, size in enumerate(type.shape)]
    corners = [[i * (dim == axis) for dim in range(type.rank)] for i in range(type.shape[axis])]
    slices = (extract_slice(b, op.source, corner, sizes) for corner in corners)
    dims = list(zip(sizes, type.scalable))
    result = b.constant(0, type)
    total = next(slices) if op.inclusive.value else shape_cast(b, op.initial_value, dims)
    for number, corner in enumerate(corners):
        total = combine(op.kind, total, next(slices), b) if number else total
        result = insert_slice(b, total, result, corner)
    return [result, shape_cast(b, total, dims_of(op.initial_value.type))]
