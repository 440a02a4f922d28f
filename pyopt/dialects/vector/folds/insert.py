"""Folds of `vector.insert` and `vector.from_elements`."""

from __future__ import annotations

from pyopt.dialects.vector.common import vector_type
from pyopt.dialects.vector.known import MAX_COPIED_LANES, known_position, overwritten
from pyopt.dialects.vector.lanes import lanes_at
from pyopt.dialects.vector.positions import (
    FROM_ELEMENTS,
    INSERT,
    TO_ELEMENTS,
    FromElementsOp,
    InsertOp,
)
from pyopt.ir.constants import constant_of
from pyopt.ir.definition import assign
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.rewrite.folding import FoldResult


@INSERT.fold
def whole(op: InsertOp) -> FoldResult:
    """insert(x, v[]) -> x"""
    return op.value_to_store if op.value_to_store.type is op.result.type else None


@INSERT.fold
def over_insert(op: InsertOp) -> FoldResult:
    """insert(y, insert(x, v[p])[p]) -> insert(y, v[p])"""
    earlier = op.dest.defined_by(INSERT)
    if earlier is None or earlier is op or earlier.position != op.position:
        return None
    assign(op, dest=earlier.dest)
    return op


@INSERT.fold
def into_constant(op: InsertOp) -> FoldResult:
    """insert(3, dense<[1, 2]>[0]) -> dense<[3, 2]>"""
    position, type = known_position(op), vector_type(op.dest)
    if position is None or (type.size > MAX_COPIED_LANES and not op.result.has_one_use()):
        return None
    return overwritten(op.dest, lanes_at(position, type.shape), op.value_to_store)


@FROM_ELEMENTS.fold
def reassembled(op: FromElementsOp) -> FoldResult:
    """from_elements(to_elements(v)) -> v"""
    parts = op.operands[0].defined_by(TO_ELEMENTS)
    if parts is None or parts.source.type is not op.dest.type:
        return None
    return parts.source if parts.results == op.operands else None


@FROM_ELEMENTS.fold
def of_constants(op: FromElementsOp) -> FoldResult:
    """from_elements(1, 2) -> dense<[1, 2]>"""
    attrs = [constant_of(element) for element in op.elements]
    numbers = [attr for attr in attrs if isinstance(attr, (IntegerAttr, FloatAttr))]
    return DenseElementsAttr.get(op.dest.type, numbers) if len(numbers) == len(attrs) else None
