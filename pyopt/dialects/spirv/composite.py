"""Ops that build composites and take them apart."""

from __future__ import annotations

from pyopt.dialects.spirv import constraints as s
from pyopt.dialects.spirv.types import (
    Composite,
    CooperativeMatrixType,
    lane_count,
    member_count,
    member_type,
)
from pyopt.ir import constraints as c
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.fields import Attr, Operand, Operands, Result
from pyopt.ir.traits import PURE, all_types_match, holds, type_follows
from pyopt.ir.types import Type, VectorType, element_type


class CompositeConstructOp(Operation):
    constituents = Operands(s.ANY)
    result = Result(s.COMPOSITE)


COMPOSITE_CONSTRUCT = define(
    "spirv.CompositeConstruct",
    CompositeConstructOp,
    "$constituents attr-dict `:` `(` type($constituents) `)` `->` type($result)",
    PURE,
)


@COMPOSITE_CONSTRUCT.type_verifier
def verify_construct(op: CompositeConstructOp) -> None:
    type, parts = op.result.type, op.operand_types
    assert isinstance(type, Composite)
    count = 1 if isinstance(type, CooperativeMatrixType) else member_count(type)
    if len(parts) == count:
        for position, part in enumerate(parts):
            if part is not (expected := member_type(type, position)):
                raise op.error(
                    f"operand type mismatch: expected operand type '{expected}', "
                    f"but provided '{part}'"
                )
        return
    if not isinstance(type, VectorType):
        raise op.error(
            "expected to return a vector or cooperative matrix when the number of "
            "constituents is less than what the result needs"
        )
    for part in parts:
        if element_type(part) is not type.element:
            raise op.error(
                f"operand element type mismatch: expected to be '{type.element}', "
                f"but provided '{element_type(part)}'"
            )
    if (lanes := sum(map(lane_count, parts))) != count:
        raise op.error(f"has incorrect number of operands: expected {count}, but provided {lanes}")


def _indexed_type(op: CompositeExtractOp | CompositeInsertOp) -> Type:
    type = op.composite.type
    if not op.indices.items:
        raise op.error("expected at least one index for spirv.CompositeExtract")
    for index in c.integers_in(op.indices):
        if not isinstance(type, Composite):
            raise op.error(f"cannot extract from non-composite type '{type}' with index {index}")
        count = member_count(type)
        if index < 0 or (count is not None and index >= count):
            raise op.error(f"index {index} out of bounds for '{type}'")
        type = member_type(type, index)
    return type


class CompositeExtractOp(Operation):
    composite = Operand(s.COMPOSITE)
    indices = Attr(c.I32_ARRAY)
    result = Result(s.ANY)


COMPOSITE_EXTRACT = define(
    "spirv.CompositeExtract",
    CompositeExtractOp,
    "$composite `` $indices attr-dict `:` type($composite)",
    PURE,
)


@COMPOSITE_EXTRACT.result_types
def extracted_type(op: CompositeExtractOp) -> list[Type]:
    return [_indexed_type(op)]


@COMPOSITE_EXTRACT.type_verifier
def verify_extract(op: CompositeExtractOp) -> None:
    if op.result.type is not (expected := extracted_type(op)[0]):
        raise op.error(
            f"invalid result type: expected '{expected}' but provided '{op.result.type}'"
        )


class CompositeInsertOp(Operation):
    object = Operand(s.ANY)
    composite = Operand(s.COMPOSITE)
    indices = Attr(c.I32_ARRAY)
    result = Result(s.COMPOSITE)


COMPOSITE_INSERT = define(
    "spirv.CompositeInsert",
    CompositeInsertOp,
    "$object `,` $composite `` $indices attr-dict `:` type($object) `into` type($composite)",
    PURE,
    all_types_match("composite", "result"),
)


@COMPOSITE_INSERT.type_verifier
def verify_insert(op: CompositeInsertOp) -> None:
    expected = _indexed_type(op)
    if op.object.type is not expected:
        raise op.error(f"object operand type should be '{expected}', but found '{op.object.type}'")


class VectorExtractDynamicOp(Operation):
    vector = Operand(s.VECTOR)
    index = Operand(s.INTEGER)
    result = Result(s.SCALAR)


VECTOR_EXTRACT_DYNAMIC = define(
    "spirv.VectorExtractDynamic",
    VectorExtractDynamicOp,
    "$vector `[` $index `]` attr-dict `:` type($vector) `,` type($index)",
    PURE,
    type_follows(
        "result", "vector", element_type, "type of 'result' matches element type of 'vector'"
    ),
)


class VectorInsertDynamicOp(Operation):
    vector = Operand(s.VECTOR)
    component = Operand(s.SCALAR)
    index = Operand(s.INTEGER)
    result = Result(s.VECTOR)


VECTOR_INSERT_DYNAMIC = define(
    "spirv.VectorInsertDynamic",
    VectorInsertDynamicOp,
    "$component `,` $vector `[` $index `]` attr-dict `:` type($vector) `,` type($index)",
    PURE,
    type_follows(
        "component", "vector", element_type, "type of 'component' matches element type of 'vector'"
    ),
    all_types_match("vector", "result"),
)


class VectorShuffleOp(Operation):
    vector1 = Operand(s.VECTOR)
    vector2 = Operand(s.VECTOR)
    components = Attr(c.I32_ARRAY)
    result = Result(s.VECTOR)


VECTOR_SHUFFLE = define(
    "spirv.VectorShuffle",
    VectorShuffleOp,
    "attr-dict $components $vector1 `,` $vector2 `:` type($vector1) `,` type($vector2) "
    "`->` type($result)",
    PURE,
    holds(
        lambda op: len(set(map(element_type, op.operand_types + op.result_types))) == 1,
        "all of {vector1, vector2, result} have same element type",
    ),
)


@VECTOR_SHUFFLE.type_verifier
def verify_shuffle(op: VectorShuffleOp) -> None:
    selectors, lanes = c.integers_in(op.components), lane_count(op.result.type)
    if len(selectors) != lanes:
        raise op.error(
            f"result type element count ({lanes}) mismatch with the number of "
            f"component selectors ({len(selectors)})"
        )
    available = sum(map(lane_count, op.operand_types))
    for selector in selectors:
        if not -1 <= selector < available:
            raise op.error(
                f"component selector {selector} out of range: "
                f"expected to be in [0, {available}) or 0xffffffff"
            )
