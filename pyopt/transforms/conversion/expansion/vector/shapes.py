"""Lowers the ops that rearrange a vector to extracts, inserts and 1-D shuffles.

    vector.broadcast %v : vector<4xf32> to vector<2x4xf32>
->
    %0 = vector.insert %v, %poison [0]
    %1 = vector.insert %v, %0 [1]
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from math import gcd
from typing import Final

from pyopt.dialects import arith, vector
from pyopt.dialects.vector.common import (
    POISON_INDEX,
    UNIT_DIM,
    Dim,
    dims_of,
    rank_of,
    vector_of,
    vector_type,
)
from pyopt.dialects.vector.lanes import keeps_order, transposed_lanes
from pyopt.dialects.vector.positions import part_type
from pyopt.dialects.vector.shapes import row_count
from pyopt.ir.core import Value
from pyopt.ir.patterns import PatternSet, benefit
from pyopt.ir.types import VectorType
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index
from pyopt.transforms.conversion.expand_affine import compare
from pyopt.transforms.conversion.expansion.vector.build import (
    Position,
    assemble,
    broadcast,
    can_unroll,
    extract,
    extract_slice,
    insert,
    insert_slice,
    poison,
    positions,
    shape_cast,
    shuffle,
)

LOWER_BROADCASTS: Final = PatternSet()
LOWER_SPLATS: Final = PatternSet()


@LOWER_BROADCASTS.add(vector.BROADCAST)
def lower_broadcast(op: vector.BroadcastOp, b: Rewriter) -> PatternResult:
    """What is left of it broadcasts scalars."""
    source, type = op.source, vector_type(op.vector)
    if not isinstance(source.type, VectorType):
        return None
    if type.rank <= 1:
        return broadcast(b, extract(b, source, [0] * source.type.rank), type)
    if not can_unroll(type, 1):
        return None
    if source.type.rank < type.rank:
        return _repeat(b, source, type)
    if source.type.shape[0] != type.shape[0]:
        return _repeat(b, extract(b, source, [0]), type)
    row = part_type(type, 1)
    return assemble(b, poison(b, type), 1, lambda at: broadcast(b, extract(b, source, at), row))


@LOWER_SPLATS.add(vector.BROADCAST)
def lower_splat(op: vector.BroadcastOp, b: Rewriter) -> PatternResult:
    type = vector_type(op.vector)
    if isinstance(op.source.type, VectorType) or type.rank <= 1 or not can_unroll(type, 1):
        return None
    return _repeat(b, op.source, type)


def _repeat(b: Builder, source: Value, type: VectorType) -> Value:
    row = broadcast(b, source, part_type(type, 1))
    return assemble(b, poison(b, type), 1, lambda at: row)


LOWER_TRANSPOSES: Final = PatternSet()


@LOWER_TRANSPOSES.add(vector.TRANSPOSE)
def transpose_by_elements(op: vector.TransposeOp, b: Rewriter) -> PatternResult:
    """The last dimensions that stay in place move as whole vectors."""
    permutation, type = op.permutation.values, vector_type(op.vector)
    if type.rank == 2 and keeps_order(op):
        return shape_cast(b, op.vector, dims_of(op.result.type))
    depth = max([axis + 1 for axis, to in enumerate(permutation) if axis != to], default=0)
    if not can_unroll(type, depth):
        return None
    result = poison(b, op.result.type)
    for at in positions(type.shape[:depth]):
        target = [at[axis] for axis in permutation[:depth]]
        result = insert(b, extract(b, op.vector, at), result, target)
    return result


SHUFFLE_TRANSPOSES: Final = PatternSet() + LOWER_TRANSPOSES


@SHUFFLE_TRANSPOSES.add(vector.TRANSPOSE)
@benefit(2)
def transpose_by_shuffle(op: vector.TransposeOp, b: Rewriter) -> PatternResult:
    type, permutation = vector_type(op.vector), op.permutation.values
    if type.is_scalable or keeps_order(op) or permutation[-1] == type.rank - 1:
        return None
    flat = shape_cast(b, op.vector, [(type.size, False)])
    moved = shuffle(b, flat, flat, transposed_lanes(type.shape, permutation))
    return shape_cast(b, moved, dims_of(op.result.type))


LOWER_SHAPE_CASTS: Final = PatternSet()


@LOWER_SHAPE_CASTS.add(vector.SHAPE_CAST)
def lower_shape_cast(op: vector.ShapeCastOp, b: Rewriter) -> PatternResult:
    """Moves the longest pieces that are contiguous in a row of both the source and the result."""
    old, new = dims_of(op.source.type), dims_of(op.result.type)
    if not old or not new:
        return broadcast(b, extract(b, op.source, [0] * len(old)), op.result.type)
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(old[::-1], new[::-1]))))
    old, new = old[: len(old) - shared], new[: len(new) - shared]
    (old_row, is_scalable), (new_row, is_new_scalable) = [[UNIT_DIM, *d][-1] for d in (old, new)]
    if any(dim[1] for dim in old[:-1] + new[:-1]) or is_scalable != is_new_scalable:
        return None
    if is_scalable and shared:
        return None
    size = gcd(old_row, new_row)
    piece = (size, is_scalable)
    pieces = [_take(b, op.source, at, piece) for at in _piece_starts(old, size)]
    result = poison(b, op.result.type)
    if piece == UNIT_DIM:
        for at, part in zip(_piece_starts(new, 1), pieces):
            result = insert(b, part, result, at)
        return result
    parts = iter(pieces)

    def row(at: Position) -> Value:
        built = poison(b, part_type(vector_type(op.result), len(at)))
        for offset in range(0, new_row, size):
            built = _put(b, next(parts), built, offset)
        return built

    return assemble(b, result, len(new) - 1, row)


def _piece_starts(dims: Sequence[Dim], size: int) -> list[Position]:
    return [at for at in positions([n for n, _ in dims]) if not at or at[-1] % size == 0]


def _take(b: Builder, source: Value, at: Position, piece: Dim) -> Value:
    if piece == UNIT_DIM:
        return extract(b, source, at)
    row, (size, is_scalable) = extract(b, source, at[:-1]), piece
    if is_scalable and dims_of(row.type) != [piece]:
        type = vector_of([piece], vector_type(row).element)
        return b.value(vector.SCALABLE_EXTRACT, row, pos=at[-1], result=type)
    return extract_slice(b, row, [at[-1]], [size])


def _put(b: Builder, piece: Value, row: Value, offset: int) -> Value:
    if dims_of(piece.type)[0][1] and piece.type is not row.type:
        return b.value(vector.SCALABLE_INSERT, piece, row, pos=offset, result=row.type)
    return insert_slice(b, piece, row, [offset] + [0] * (rank_of(row.type) - 1))


LOWER_SLICES: Final = PatternSet()


@LOWER_SLICES.add(vector.EXTRACT_STRIDED_SLICE)
def lower_extract_slice(op: vector.ExtractStridedSliceOp, b: Rewriter) -> PatternResult:
    type, (*outer, start) = vector_type(op.result), op.corner
    if not can_unroll(type, type.rank - 1):
        return None

    def row(at: Position) -> Value:
        whole = extract(b, op.source, [i + offset for i, offset in zip(at, outer)])
        if vector_type(whole).shape[0] == type.shape[-1]:
            return whole
        return shuffle(b, whole, whole, range(start, start + type.shape[-1]))

    return assemble(b, poison(b, type), type.rank - 1, row)


@LOWER_SLICES.add(vector.INSERT_STRIDED_SLICE)
def lower_insert_slice(op: vector.InsertStridedSliceOp, b: Rewriter) -> PatternResult:
    type, (*outer, start), (*rows, size) = vector_type(op.dest), op.corner, op.extents
    if not can_unroll(type, type.rank - 1):
        return None
    result, width = op.dest, type.shape[-1]
    for at in positions(rows):
        target = [i + offset for i, offset in zip(at, outer)]
        row = extract(b, op.value_to_store, at[type.rank - rank_of(op.value_to_store.type) :])
        if size < width:
            widened = shuffle(b, row, row, [*range(size), *[0] * (width - size)])
            lanes = [i - start if start <= i < start + size else width + i for i in range(width)]
            row = shuffle(b, widened, extract(b, op.dest, target), lanes)
        result = insert(b, row, result, target)
    return result


@LOWER_SLICES.add(vector.SHUFFLE)
def lower_shuffle_of_rows(op: vector.ShuffleOp, b: Rewriter) -> PatternResult:
    """Leaves the shuffles of two 1-D vectors of one type, which is what LLVM has."""
    if op.v1.type is op.v2.type and rank_of(op.v1.type) == 1:
        return None
    result, count = poison(b, op.vector.type), row_count(vector_type(op.v1))
    for target, row in enumerate(op.mask.values):
        if row != POISON_INDEX:
            source, at = (op.v1, row) if row < count else (op.v2, row - count)
            part = extract(b, source, [at][: rank_of(source.type)])
            result = insert(b, part, result, [target])
    return result


# LLVM holds an n-D vector as arrays of 1-D ones, and only those take an index at run time.
LOWER_DYNAMIC_POSITIONS: Final = PatternSet()


def _dynamic_row_axis(position: Sequence[Index], type: VectorType) -> int | None:
    axes = [
        axis for axis, index in enumerate(position[: type.rank - 1]) if isinstance(index, Value)
    ]
    return axes[0] if axes and can_unroll(type, type.rank - 1) else None


@LOWER_DYNAMIC_POSITIONS.add(vector.EXTRACT)
def select_row(op: vector.ExtractOp, b: Rewriter) -> PatternResult:
    """v[%i] -> %i == 1 ? v[1] : v[0]"""
    position, type = op.position, vector_type(op.source)
    axis = _dynamic_row_axis(position, type)
    if axis is None:
        return None
    rows = extract(b, op.source, position[:axis])
    row = extract(b, rows, [0])
    for i in range(1, type.shape[axis]):
        is_chosen = compare(b, "eq", b.index(position[axis]), b.constant(i))
        row = b.value(arith.SELECT, is_chosen, extract(b, rows, [i]), row)
    return broadcast(b, extract(b, row, position[axis + 1 :]), op.result.type)


@LOWER_DYNAMIC_POSITIONS.add(vector.INSERT)
def update_selected_row(op: vector.InsertOp, b: Rewriter) -> PatternResult:
    """insert(x, v[%i]) -> [%i == 0 ? x : v[0], %i == 1 ? x : v[1]]"""
    position, result = op.position, op.dest
    axis = _dynamic_row_axis(position, vector_type(result))
    if axis is None:
        return None
    for i in range(vector_type(result).shape[axis]):
        at = [*position[:axis], i]
        old = extract(b, op.dest, at)
        new = insert(b, op.value_to_store, old, position[axis + 1 :])
        is_chosen = compare(b, "eq", b.index(position[axis]), b.constant(i))
        result = insert(b, b.value(arith.SELECT, is_chosen, new, old), result, at)
    return result
