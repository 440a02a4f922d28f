"""Unrolls an op on n-D vectors into one op for each 1-D row.

    %v = vector.load %m[%i, %j] : vector<2x4xf32>
->
    %0 = vector.load %m[%i, %j] : vector<4xf32>
    %1 = vector.load %m[%i + 1, %j] : vector<4xf32>
    %v = the two, inserted into a vector<2x4xf32>
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Final

from pyopt.dialects import arith, memref, tensor, vector
from pyopt.dialects.common.shapes import memref_type
from pyopt.dialects.vector.common import rank_of, vector_type
from pyopt.dialects.vector.lanes import lanes_at
from pyopt.dialects.vector.positions import part_type
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import assign
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import INDEX, MemRefType, TensorType, VectorType
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.conversion.expansion.control import guarded
from pyopt.transforms.conversion.expansion.vector.build import (
    Position,
    assemble,
    can_unroll,
    extract,
    insert,
    poison,
    positions,
    shifted,
    shuffle,
)

UNROLL_FMAS: Final = PatternSet()
UNROLL_BITCASTS: Final = PatternSet()
UNROLL_INTERLEAVES: Final = PatternSet()
UNROLL_GATHERS: Final = PatternSet()
UNROLL_ACCESSES: Final = PatternSet()


def _row_positions(op: Operation) -> list[Position]:
    """The positions of the rows of the op's vectors; empty if it is not to be unrolled."""
    type = next(t for t in op.operand_types + op.result_types if isinstance(t, VectorType))
    is_masked = isinstance(op.parent_op, vector.MaskOp)
    if type.rank <= 1 or is_masked or not can_unroll(type, type.rank - 1):
        return []
    return list(positions(type.shape[:-1]))


def _unroll(
    op: Operation, b: Rewriter, fields: Callable[[Position], dict[str, Any]]
) -> PatternResult:
    """`fields` says how the op for a row differs, other than in its vectors."""
    rows = _row_positions(op)
    if not rows:
        return None
    results = [poison(b, type) for type in op.result_types]
    for at in rows:
        operands = [extract(b, x, at) if isinstance(x.type, VectorType) else x for x in op.operands]
        types = [part_type(vector_type(result), len(at)) for result in results]
        row = op.definition.create(op.loc, operands, types, op.attrs)
        assign(row, **fields(at))
        results = [insert(b, x, whole, at) for x, whole in zip(b.insert(row).results, results)]
    return results


@UNROLL_FMAS.add(vector.FMA)
@UNROLL_BITCASTS.add(vector.BITCAST)
@UNROLL_INTERLEAVES.add(vector.INTERLEAVE, vector.DEINTERLEAVE)
@UNROLL_GATHERS.add(vector.GATHER)
def unroll_rows(op: Operation, b: Rewriter) -> PatternResult:
    return _unroll(op, b, lambda at: {})


@UNROLL_ACCESSES.add(vector.SCATTER)
def unroll_scatter(op: vector.ScatterOp, b: Rewriter) -> PatternResult:
    return isinstance(op.base.type, MemRefType) and unroll_rows(op, b)


@UNROLL_ACCESSES.add(vector.LOAD, vector.MASKEDLOAD, vector.EXPANDLOAD)
@UNROLL_ACCESSES.add(vector.STORE, vector.MASKEDSTORE, vector.COMPRESSSTORE)
def unroll_access(op: vector.LoadOp | vector.StoreOp, b: Rewriter) -> PatternResult:
    rank = max(map(rank_of, op.operand_types + op.result_types))
    if isinstance(memref_type(op.base).element, VectorType) or rank > len(op.indices):
        return None

    def moved(at: Position) -> dict[str, Any]:
        distances = [*[0] * (len(op.indices) - rank), *at, 0]
        indices = [shifted(b, index, distance) for index, distance in zip(op.indices, distances)]
        return {"indices": indices, "alignment": None if any(at) else op.alignment}

    return _unroll(op, b, moved)


UNROLL_TO_ELEMENTS: Final = PatternSet()
UNROLL_FROM_ELEMENTS: Final = PatternSet()


@UNROLL_TO_ELEMENTS.add(vector.TO_ELEMENTS)
def unroll_to_elements(op: vector.ToElementsOp, b: Rewriter) -> PatternResult:
    rows = [extract(b, op.source, at) for at in _row_positions(op)]
    return [x for row in rows for x in b.create(vector.TO_ELEMENTS, row).results] or None


@UNROLL_FROM_ELEMENTS.add(vector.FROM_ELEMENTS)
def unroll_from_elements(op: vector.FromElementsOp, b: Rewriter) -> PatternResult:
    type, elements = vector_type(op.dest), op.elements
    if type.rank <= 1:
        return None

    def row(at: Position) -> Value:
        lanes = [elements[lane] for lane in lanes_at(at, type.shape)]
        return b.value(vector.FROM_ELEMENTS, lanes, dest=part_type(type, len(at)))

    return assemble(b, poison(b, type), type.rank - 1, row)


# 1-D ops that have simpler forms

LOWER_STEPS: Final = PatternSet()
INTERLEAVE_BY_SHUFFLE: Final = PatternSet()
GATHER_BY_LOADS: Final = PatternSet()


@LOWER_STEPS.add(vector.STEP)
def step_as_constant(op: vector.StepOp, b: Rewriter) -> PatternResult:
    type = vector_type(op.result)
    return not type.is_scalable and b.constant(DenseElementsAttr.of_scalars(type, range(type.size)))


@INTERLEAVE_BY_SHUFFLE.add(vector.INTERLEAVE)
def interleave_by_shuffle(op: vector.InterleaveOp, b: Rewriter) -> PatternResult:
    type = vector_type(op.lhs)
    if type.rank > 1 or type.is_scalable:
        return None
    return shuffle(b, op.lhs, op.rhs, [i + k for i in range(type.size) for k in (0, type.size)])


@GATHER_BY_LOADS.add(vector.GATHER)
def gather_by_loads(op: vector.GatherOp, b: Rewriter) -> PatternResult:
    """A branch and a load for each lane."""
    type, result = vector_type(op.result), op.pass_thru
    if type.rank > 1 or type.is_scalable or op.masking_op or not op.offsets:
        return None
    indices = op.indices
    if vector_type(indices).element is not INDEX:
        indices = b.value(arith.INDEX_CAST, indices, result=type.with_element(INDEX))
    load = tensor.EXTRACT if isinstance(op.base.type, TensorType) else memref.LOAD

    def with_lane(lane: int, result: Value) -> list[Value]:
        at = [*op.offsets[:-1], shifted(b, op.offsets[-1], extract(b, indices, [lane]))]
        return [insert(b, b.value(load, op.base, at), result, [lane])]

    for lane in range(type.size):
        [result] = guarded(
            b, extract(b, op.mask, [lane]), partial(with_lane, lane, result), [result]
        )
    return result
