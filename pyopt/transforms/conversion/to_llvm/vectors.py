"""Lowers the vector ops that move or combine lanes, once `expansion.vector` has made them 1-D.

%x = vector.extract %v[1, %i] : f32 from vector<2x4xf32>
->  %row = llvm.extractvalue %v[1]
    %x = llvm.extractelement %row[%i]
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from pyopt.dialects import llvm, vector
from pyopt.dialects.common.shapes import shaped_type
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import I32, I64, FloatType, Type, VectorType
from pyopt.rewrite.context import NotApplicable
from pyopt.transforms.conversion.to_llvm import build
from pyopt.transforms.conversion.to_llvm.build import Builder, Index
from pyopt.transforms.conversion.to_llvm.types import llvm_types

VECTORS: Final = PatternSet()


def row_type(b: Builder, value: Value) -> VectorType:
    """What the type of a vector with at most one dimension becomes."""
    type = b.types.convert(value.type)
    if not isinstance(type, VectorType):
        raise NotApplicable(f"'{value.type}' has more than one dimension")
    return type


def _lane(b: Builder, position: Index, type: Type = I64) -> Value:
    return (
        b.converted(position) if isinstance(position, Value) else build.constant(b, position, type)
    )


def _get(b: Builder, row: Value, position: Value) -> Value:
    assert isinstance(row.type, VectorType)
    return b.value(llvm.EXTRACT_ELEMENT, row, position, result=row.type.element)


def _set(b: Builder, row: Value, scalar: Value, position: Value) -> Value:
    return b.value(llvm.INSERT_ELEMENT, row, scalar, position, result=row.type)


def _shuffle(b: Builder, first: Value, second: Value, mask: Sequence[int]) -> Value:
    assert isinstance(first.type, VectorType)
    type = VectorType.get([len(mask)], first.type.element, first.type.scalable)
    return b.value(llvm.SHUFFLE_VECTOR, first, second, mask=mask, result=type)


def _split(position: list[Index], whole: Type, part: Type) -> tuple[list[int], Index | None]:
    """Splits a position into indices for `llvm.extractvalue`, and the lane if it has one."""
    assert isinstance(whole, VectorType)
    rows, lane = position, None
    if len(position) == whole.rank:
        if isinstance(part, VectorType):
            raise NotApplicable("the extracted or inserted element is a 0-D vector")
        *rows, lane = position or [0]
    numbers = [row for row in rows if isinstance(row, int)]
    if len(numbers) < len(rows) or min(numbers, default=0) < 0:
        raise NotApplicable("the position of the row is not a constant")
    return numbers, lane


@VECTORS.add(vector.EXTRACT)
def lower_extract(op: vector.ExtractOp, b: Builder) -> Value:
    rows, lane = _split(op.position, op.source.type, op.result.type)
    source = b.converted(op.source)
    part = build.extract(b, source, *rows) if rows else source
    return part if lane is None else _get(b, part, _lane(b, lane))


@VECTORS.add(vector.INSERT)
def lower_insert(op: vector.InsertOp, b: Builder) -> Value:
    rows, lane = _split(op.position, op.dest.type, op.value_to_store.type)
    part, dest = b.converted(op.value_to_store), b.converted(op.dest)
    if lane is not None:
        part = _set(b, build.extract(b, dest, *rows) if rows else dest, part, _lane(b, lane))
    return build.insert(b, dest, part, *rows) if rows else part


@VECTORS.add(vector.BROADCAST)
def lower_splat(op: vector.BroadcastOp, b: Builder) -> Value:
    type = row_type(b, op.vector)
    if isinstance(op.source.type, VectorType):
        raise NotApplicable("its source is a vector")
    blank = build.poison(b, type)
    first = _set(b, blank, b.converted(op.source), _lane(b, 0, I32))
    return _shuffle(b, first, blank, [0] * type.size) if shaped_type(op.vector).rank else first


@VECTORS.add(vector.FROM_ELEMENTS)
def lower_from_elements(op: vector.FromElementsOp, b: Builder) -> Value:
    row = build.poison(b, row_type(b, op.dest))
    for position, scalar in enumerate(b.operands(op)):
        row = _set(b, row, scalar, _lane(b, position))
    return row


@VECTORS.add(vector.TO_ELEMENTS)
def lower_to_elements(op: vector.ToElementsOp, b: Builder) -> bool:
    row_type(b, op.source)
    for element in op.elements:
        if element.users:
            b.replace_uses(element, _get(b, b.converted(op.source), _lane(b, element.index)))
    b.erase(op)
    return True


@VECTORS.add(vector.SHUFFLE)
def lower_shuffle(op: vector.ShuffleOp, b: Builder) -> Value:
    """Along the first dimension. An entry of -1 is poison."""
    (first, second), mask = b.operands(op), op.mask.values
    if isinstance(first.type, VectorType) and first.type is second.type:
        return _shuffle(b, first, second, mask)
    assert isinstance(op.v1.type, VectorType)
    count, result = op.v1.type.shape[0], build.poison(b, b.types.convert(op.vector.type))
    for position, picked in enumerate(mask):
        source, at = (first, picked) if picked < count else (second, picked - count)
        if picked >= 0 and isinstance(source.type, VectorType):
            result = _set(b, result, _get(b, source, build.index(b, at)), build.index(b, position))
        elif picked >= 0:
            result = build.insert(b, result, build.extract(b, source, at), position)
    return result


@VECTORS.add(vector.INTERLEAVE)
def lower_interleave(op: vector.InterleaveOp, b: Builder) -> Value:
    type = row_type(b, op.result)
    if type.is_scalable:
        return build.intrinsic(b, "vector.interleave2", *b.operands(op), result=type)
    mask = [lane // 2 + lane % 2 * type.size // 2 for lane in range(type.size)]
    return _shuffle(b, b.converted(op.lhs), b.converted(op.rhs), mask)


@VECTORS.add(vector.DEINTERLEAVE)
def lower_deinterleave(op: vector.DeinterleaveOp, b: Builder) -> list[Value]:
    type, source = row_type(b, op.source), b.converted(op.source)
    if type.is_scalable:
        pair = llvm.StructType.get([row_type(b, op.res1)] * 2)
        return build.members(b, build.intrinsic(b, "vector.deinterleave2", source, result=pair))
    blank = build.poison(b, type)
    return [_shuffle(b, source, blank, range(start, type.size, 2)) for start in (0, 1)]


@VECTORS.add(vector.BITCAST)
def lower_bitcast(op: vector.BitCastOp, b: Builder) -> Value:
    type = row_type(b, op.result)
    return b.value(llvm.BITCAST, b.converted(op.source), result=type)


@VECTORS.add(vector.FMA)
def lower_fma(op: vector.FMAOp, b: Builder) -> list[Value]:
    build.require_llvm_floats(op)
    return build.by_rows(op, b, lambda operands, _: build.intrinsic(b, "fmuladd", *operands))


# Scalable vectors


@VECTORS.add(vector.VSCALE)
def lower_vscale(op: Operation, b: Builder) -> Value:
    return build.intrinsic(b, "vscale", result=llvm_types(b).index)


@VECTORS.add(vector.STEP)
def lower_step(op: Operation, b: Builder) -> Value:
    return build.intrinsic(b, "stepvector", result=row_type(b, op.result))


@VECTORS.add(vector.SCALABLE_INSERT)
def lower_scalable_insert(op: vector.ScalableInsertOp, b: Builder) -> Value:
    operands = b.all_converted([op.dest, op.value_to_store])
    return build.intrinsic(b, "vector.insert", *operands, pos=op.pos)


@VECTORS.add(vector.SCALABLE_EXTRACT)
def lower_scalable_extract(op: vector.ScalableExtractOp, b: Builder) -> Value:
    type = row_type(b, op.result)
    return build.intrinsic(b, "vector.extract", b.converted(op.source), pos=op.pos, result=type)


# Reductions

# By kind: the name of the reduction, and how the accumulator then joins its result.
_ON_INTEGERS: Final[dict[str, tuple[str, OpDef[Any] | str]]] = {
    "add": ("add", llvm.ADD),
    "mul": ("mul", llvm.MUL),
    "and": ("and", llvm.AND),
    "or": ("or", llvm.OR),
    "xor": ("xor", llvm.XOR),
    "minui": ("umin", "ule"),
    "minsi": ("smin", "sle"),
    "maxui": ("umax", "uge"),
    "maxsi": ("smax", "sge"),
}
_FLOAT_MIN_MAX: Final = {
    "minimumf": ("fminimum", "minimum"),
    "maximumf": ("fmaximum", "maximum"),
    "minnumf": ("fmin", "minnum"),
    "maxnumf": ("fmax", "maxnum"),
}
# MLIR starts a sum at 0.0, and so loses the sign of a sum of negative zeros.
_FLOAT_STARTS: Final = {"add": -0.0, "mul": 1.0}


@VECTORS.add(vector.REDUCTION)
def lower_reduction(op: vector.ReductionOp, b: Builder) -> Value:
    build.require_llvm_floats(op)
    if op.masking_op is not None:
        raise NotApplicable("it is masked")
    type, kind, row = b.types.convert(op.dest.type), op.kind.keyword, b.converted(op.vector)
    acc = b.converted(op.acc) if op.acc else None
    if isinstance(type, FloatType):
        return _reduce_floats(op, b, row, acc)
    name, join = _ON_INTEGERS[kind]
    total = build.intrinsic(b, f"vector.reduce.{name}", row, result=type)
    if acc is None:
        return total
    if isinstance(join, str):
        return build.select(b, build.compare(b, join, acc, total), acc, total)
    return b.value(join, acc, total)


def _reduce_floats(op: vector.ReductionOp, b: Builder, row: Value, acc: Value | None) -> Value:
    type, kind, flags = op.dest.type, op.kind.keyword, build.fastmath_of(op)
    if llvm_types(b).options.reassociate_reductions:
        flags = llvm.FASTMATH.get(flags.value | llvm.FASTMATH.get("reassoc").value)
    if kind in _FLOAT_STARTS:
        start = acc or build.constant(b, _FLOAT_STARTS[kind], type)
        return build.intrinsic(b, f"vector.reduce.f{kind}", start, row, fastmath=flags)
    name, join = _FLOAT_MIN_MAX[kind]
    total = build.intrinsic(b, f"vector.reduce.{name}", row, fastmath=flags, result=type)
    return total if acc is None else build.intrinsic(b, join, total, acc)
