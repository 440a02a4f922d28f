"""Lowers strided slices, n-D shuffles and rows at a dynamic position to ops on fixed rows.

vector.extract_strided_slice %v {offsets = [1], sizes = [2]}   ->   vector.shuffle %v, %v [1, 2]
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyopt.dialects import arith, vector
from pyopt.dialects.vector.common import (
    POISON_INDEX,
    rank_of,
    vector_type,
)
from pyopt.dialects.vector.shapes import row_count
from pyopt.ir.core import Value
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import VectorType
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
    insert,
    poison,
    positions,
    shuffle,
)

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
