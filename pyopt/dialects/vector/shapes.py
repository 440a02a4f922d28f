"""Ops that rearrange the elements of vectors: broadcasts, casts, transposes and shuffles."""

from __future__ import annotations

from typing import Final

from pyopt.dialects.vector.common import (
    FIXED_VECTOR,
    ND_VECTOR,
    POISON_INDEX,
    UNIT_DIM,
    dims_of,
    format_dim,
    minor_bits,
    rank_of,
    same_element,
    vector_of,
    vector_type,
)
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.fields import Attr, Operand, Result
from pyopt.ir.types import Type, VectorType


class BroadcastOp(Operation):
    source = Operand()
    vector = Result(c.VECTOR)


class CastOp(Operation):
    source = Operand(c.VECTOR)
    result = Result(c.VECTOR)


class ShapeCastOp(CastOp):
    pass


class BitCastOp(CastOp):
    pass


class TransposeOp(Operation):
    """Dimension `i` of the result is dimension `permutation[i]` of `vector`."""

    vector = Operand(c.VECTOR)
    permutation = Attr(c.DENSE_I64_ARRAY)
    result = Result(c.VECTOR)


class ShuffleOp(Operation):
    """`mask` picks among the rows of `v1` followed by those of `v2`."""

    v1 = Operand(FIXED_VECTOR)
    v2 = Operand(FIXED_VECTOR)
    mask = Attr(c.DENSE_I64_ARRAY)
    vector = Result(ND_VECTOR)


class InterleaveOp(Operation):
    lhs = Operand(c.VECTOR)
    rhs = Operand(c.VECTOR)
    result = Result(ND_VECTOR)


class DeinterleaveOp(Operation):
    source = Operand(ND_VECTOR)
    res1 = Result(ND_VECTOR)
    res2 = Result(ND_VECTOR)


def _doubled(vector: VectorType) -> VectorType:
    *outer, (size, is_scalable) = dims_of(vector) or [UNIT_DIM]
    return vector_of([*outer, (size * 2, is_scalable)], vector.element)


def _halved(vector: VectorType) -> VectorType:
    *outer, (size, is_scalable) = dims_of(vector)
    return vector_of([*outer, (size // 2, is_scalable)], vector.element)


_CAST: Final = "$source attr-dict `:` type($source) `to` type($result)"

BROADCAST = define(
    "vector.broadcast",
    BroadcastOp,
    "$source attr-dict `:` type($source) `to` type($vector)",
    traits.TOTAL,
    same_element("source", "vector", "source operand and result"),
)
SHAPE_CAST = define("vector.shape_cast", ShapeCastOp, _CAST, traits.TOTAL)
BITCAST = define(
    "vector.bitcast",
    BitCastOp,
    _CAST,
    traits.TOTAL,
    traits.holds(
        lambda op: rank_of(op.source.type) == rank_of(op.result.type),
        "all of {source, result} have same rank",
    ),
)
TRANSPOSE = define(
    "vector.transpose",
    TransposeOp,
    "$vector `,` $permutation attr-dict `:` type($vector) `to` type($result)",
    traits.TOTAL,
    same_element("vector", "result", "operand and result"),
)
SHUFFLE = define(
    "vector.shuffle",
    ShuffleOp,
    "$v1 `,` $v2 $mask attr-dict `:` type(operands)",
    traits.PURE,
    same_element("v1", "vector", "first operand v1 and result"),
    same_element("v2", "vector", "second operand v2 and result"),
    traits.NoPoisonIf(lambda op: min(op.mask.values, default=0) >= 0),
)
INTERLEAVE = define(
    "vector.interleave",
    InterleaveOp,
    "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)",
    traits.TOTAL,
    traits.all_types_match("lhs", "rhs"),
    traits.type_follows(
        "result", "lhs", _doubled, "type of 'result' is double the width of the inputs"
    ),
)
DEINTERLEAVE = define(
    "vector.deinterleave",
    DeinterleaveOp,
    "$source attr-dict `:` type($source) `->` type($res1)",
    traits.TOTAL,
    traits.Named("res1", "res2"),
    traits.holds(
        lambda op: vector_type(op.source).shape[-1] % 2 == 0,
        "the trailing dimension of the source vector has an even number of elements",
    ),
    traits.type_follows(
        "res1",
        "source",
        _halved,
        "the trailing dimension of the results is half the width of source trailing dimension",
    ),
    traits.all_types_match("res1", "res2"),
)


def broadcast_obstacle(source: Type, result: VectorType) -> str | None:
    """Why `source`, of the right element type, cannot be broadcast to `result`."""
    if source is not result.element and not isinstance(source, VectorType):
        return "source type is not a vector"
    added = result.rank - rank_of(source)
    if added < 0:
        return "source rank higher than destination rank"
    for old, new in zip(dims_of(source), dims_of(result)[added:]):
        if old not in (new, UNIT_DIM):
            return f"dimension mismatch ({format_dim(old)} vs. {format_dim(new)})"
    return None


@BROADCAST.type_verifier
def verify_broadcast(op: BroadcastOp) -> None:
    if obstacle := broadcast_obstacle(op.source.type, vector_type(op.vector)):
        raise op.error(obstacle)


@SHAPE_CAST.type_verifier
def verify_shape_cast(op: ShapeCastOp) -> None:
    source, result = vector_type(op.source), vector_type(op.result)
    if source.element is not result.element:
        raise op.error("has different source and result element types")
    for what, before, after in (
        ("elements", source.size, result.size),
        ("scalable dims", sum(source.scalable), sum(result.scalable)),
    ):
        if before != after:
            raise op.error(
                f"has different number of {what} at source ({before}) and result ({after})"
            )


@BITCAST.type_verifier
def verify_bitcast(op: BitCastOp) -> None:
    source, result = vector_type(op.source), vector_type(op.result)
    for index in range(source.rank - 1):
        if source.shape[index] != result.shape[index]:
            raise op.error(f"dimension size mismatch at: {index}")
    if minor_bits(source) != minor_bits(result):
        what = "minor 1-D vectors" if source.rank else "0-D vector element types"
        raise op.error(f"source/result bitwidth of the {what} must be equal")


@TRANSPOSE.type_verifier
def verify_transpose(op: TransposeOp) -> None:
    source, result = vector_type(op.vector), vector_type(op.result)
    permutation = op.permutation.values
    if source.rank != result.rank:
        raise op.error(f"vector result rank mismatch: {result.rank}")
    if len(permutation) != result.rank:
        raise op.error(f"transposition length mismatch: {len(permutation)}")
    for place, index in enumerate(permutation):
        if not 0 <= index < result.rank:
            raise op.error(f"transposition index out of range: {index}")
        if index in permutation[:place]:
            raise op.error(f"duplicate position index: {index}")
        if result.shape[place] != source.shape[index]:
            raise op.error(f"dimension size mismatch at: {index}")


def row_count(vector: VectorType) -> int:
    """A shuffle takes a 0-D vector as one row."""
    return vector.shape[0] if vector.rank else 1


@SHUFFLE.result_types
def infer_shuffled(op: ShuffleOp) -> list[Type]:
    v1 = vector_type(op.v1)
    return [VectorType.get([max(len(op.mask.values), 1), *v1.shape[1:]], v1.element)]


@SHUFFLE.type_verifier
def verify_shuffle(op: ShuffleOp) -> None:
    v1, v2, result = vector_type(op.v1), vector_type(op.v2), vector_type(op.vector)
    mask = op.mask.values
    if v1.rank != v2.rank or max(v1.rank, 1) != result.rank:
        raise op.error("rank mismatch")
    if not v1.shape[1:] == v2.shape[1:] == result.shape[1:]:
        raise op.error("dimension mismatch")
    if not mask:
        raise op.error("invalid mask length")
    if len(mask) != result.shape[0]:
        raise op.error("mask length mismatch")
    for number, index in enumerate(mask, 1):
        if index != POISON_INDEX and not 0 <= index < row_count(v1) + row_count(v2):
            raise op.error(f"mask index #{number} out of range")
