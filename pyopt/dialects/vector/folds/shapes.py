"""Folds of broadcasts, casts, transposes and shuffles."""

from __future__ import annotations

from pyopt.dialects import ub
from pyopt.dialects.common.shape_casts import fold_needless_cast
from pyopt.dialects.vector.common import dims_of, vector_type
from pyopt.dialects.vector.known import dense_of, scalars_of, splat_or_poison
from pyopt.dialects.vector.lanes import keeps_order
from pyopt.dialects.vector.shapes import (
    BITCAST,
    BROADCAST,
    SHAPE_CAST,
    SHUFFLE,
    TRANSPOSE,
    BitCastOp,
    BroadcastOp,
    CastOp,
    ShapeCastOp,
    ShuffleOp,
    TransposeOp,
    broadcast_obstacle,
    row_count,
)
from pyopt.ir.core import Operation
from pyopt.ir.definition import assign
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.twos_complement import to_unsigned
from pyopt.ir.types import F16, F32, IntegerType, bit_width
from pyopt.rewrite.folding import FoldResult
from pyopt.rewrite.matching import needs_constant_operand, needs_operand_from

BROADCAST.fold(fold_needless_cast)
SHAPE_CAST.fold(fold_needless_cast)
BITCAST.fold(fold_needless_cast)


@BROADCAST.fold
@SHAPE_CAST.fold
@TRANSPOSE.fold
@needs_constant_operand
def of_splat(op: Operation) -> FoldResult:
    """Rearranging equal elements changes only the type."""
    return splat_or_poison(op.operands[0], vector_type(op.result))


@SHAPE_CAST.fold
@BITCAST.fold
def of_cast(op: CastOp) -> FoldResult:
    """cast(cast(v)) -> cast(v)"""
    inner: CastOp | None = op.source.defined_by(op.definition)
    if inner is None or inner is op:
        return None
    assign(op, source=inner.source)
    return op


@BROADCAST.fold
@needs_operand_from(SHAPE_CAST)
def broadcast_of_shape_cast(op: BroadcastOp) -> FoldResult:
    """broadcast(shape_cast(v)) -> broadcast(v), if the cast adds or drops leading unit dims"""
    cast = op.source.defined_by(SHAPE_CAST)
    if cast is None or broadcast_obstacle(cast.source.type, vector_type(op.vector)):
        return None
    before, after = dims_of(cast.source.type), dims_of(cast.result.type)
    if any(old != new for old, new in zip(reversed(before), reversed(after))):
        return None
    assign(op, source=cast.source)
    return op


@SHAPE_CAST.fold
def shape_cast_of_transpose(op: ShapeCastOp) -> FoldResult:
    """shape_cast(transpose(v)) -> shape_cast(v), if the transpose moves no element"""
    transpose = op.source.defined_by(TRANSPOSE)
    if transpose is None or not keeps_order(transpose):
        return None
    assign(op, source=transpose.vector)
    return op


@SHAPE_CAST.fold
def shape_cast_of_broadcast(op: ShapeCastOp) -> FoldResult:
    """shape_cast(broadcast(v : T) to T) -> v"""
    broadcast = op.source.defined_by(BROADCAST)
    return broadcast.source if broadcast and broadcast.source.type is op.result.type else None


@SHAPE_CAST.fold
def shape_cast_of_constant(op: ShapeCastOp) -> FoldResult:
    """shape_cast(dense<[1, 2]>) -> dense<[[1], [2]]>"""
    source = dense_of(op.source)
    return source.reshaped(op.result.type) if source else None


@BITCAST.fold
def bitcast_of_splat(op: BitCastOp) -> FoldResult:
    """bitcast(dense<0xAB> : i8 to i16) -> dense<0xABAB>, for integers and from f16 to f32"""
    source, type = dense_of(op.source), vector_type(op.result)
    if source is None or not source.is_splat:
        return None
    elements = (source.type.element, type.element)
    if elements != (F16, F32) and not all(isinstance(e, IntegerType) for e in elements):
        return None
    narrow, wide = bit_width(source.type), bit_width(type)
    if not 0 < narrow < wide or wide % narrow:
        return None
    bits = to_unsigned(source.scalars()[0], narrow)
    return DenseElementsAttr.of_scalars(type, [sum(bits << at for at in range(0, wide, narrow))])


@TRANSPOSE.fold
def transpose_in_place(op: TransposeOp) -> FoldResult:
    """A transpose that keeps the type and moves no element is its operand."""
    return op.vector if op.vector.type is op.result.type and keeps_order(op) else None


@SHUFFLE.fold
def shuffle_of_one(op: ShuffleOp) -> FoldResult:
    """shuffle(a, b) -> a, or b, if the mask lists its rows in order"""
    first = 0
    for operand in op.operands:
        own_rows = tuple(range(first, first + len(op.mask.values)))
        if operand.type is op.vector.type and op.mask.values == own_rows:
            return operand
        first += row_count(vector_type(operand))
    return None


@SHUFFLE.fold
def shuffle_of_constants(op: ShuffleOp) -> FoldResult:
    """shuffle(dense<[1, 2]>, dense<[3]>) [2, 0] -> dense<[3, 1]>"""
    defined = [operand for operand in op.operands if not ub.is_poison(operand)]
    if not defined:
        return ub.POISON_ATTR
    constants = {v: scalars for v in defined if (scalars := scalars_of(v)) is not None}
    if vector_type(op.v1).rank != 1 or constants.keys() != set(defined):
        return None
    # Any value will do for a poison lane.
    filler = constants[defined[0]][0]
    first = constants.get(op.v1, [])
    lanes = dict(enumerate(first))
    lanes.update(enumerate(constants.get(op.v2, []), vector_type(op.v1).size))
    picked = [lanes.get(index, filler) for index in op.mask.values]
    return DenseElementsAttr.of_scalars(op.vector.type, picked)
