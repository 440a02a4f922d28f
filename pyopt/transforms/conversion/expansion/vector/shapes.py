"""Lowers broadcasts, transposes and shape casts to extracts, inserts and 1-D shuffles.

    vector.broadcast %v : vector<4xf32> to vector<2x4xf32>
->
    %0 = vector.insert %v, %poison [0]
    %1 = vector.insert %v, %0 [1]
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile
from math import gcd
from typing import Final

from pyopt.dialects import vector
from pyopt.dialects.vector.common import (
    UNIT_DIM,
    Dim,
    dims_of,
    rank_of,
    vector_of,
    vector_type,
)
from pyopt.dialects.vector.lanes import keeps_order, transposed_lanes
from pyopt.dialects.vector.positions import part_type
from pyopt.ir.core import Value
from pyopt.ir.patterns import PatternSet, benefit
from pyopt.ir.types import VectorType
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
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
    """Rewrites a broadcast of a vector until only broadcasts of scalars are left."""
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
    pieces = _pieces(b, op.source, old, piece)
    result = poison(b, op.result.type)
    if piece == UNIT_DIM:
        for at, part in zip(positions([n for n, _ in new]), pieces):
            result = insert(b, part, result, at)
        return result

    def row(at: Position) -> Value:
        built = poison(b, part_type(vector_type(op.result), len(at)))
        for offset in range(0, new_row, size):
            built = _put(b, next(pieces), built, offset)
        return built

    return assemble(b, result, len(new) - 1, row)


def _pieces(b: Builder, source: Value, dims: Sequence[Dim], piece: Dim) -> Iterator[Value]:
    """Each is extracted when it is asked for, next to its use."""
    shape, (size, is_scalable) = [n for n, _ in dims], piece
    if piece == UNIT_DIM:
        yield from (extract(b, source, at) for at in positions(shape))
        return
    for at in positions(shape[:-1]):
        row = extract(b, source, at)
        for offset in range(0, shape[-1], size):
            if is_scalable and size < shape[-1]:
                type = vector_of([piece], vector_type(row).element)
                yield b.value(vector.SCALABLE_EXTRACT, row, pos=offset, result=type)
            else:
                yield extract_slice(b, row, [offset], [size])


def _put(b: Builder, piece: Value, row: Value, offset: int) -> Value:
    if dims_of(piece.type)[0][1] and piece.type is not row.type:
        return b.value(vector.SCALABLE_INSERT, piece, row, pos=offset, result=row.type)
    return insert_slice(b, piece, row, [offset] + [0] * (rank_of(row.type) - 1))
