"""Products of vectors and matrices, cooperative ones included."""

from __future__ import annotations

from typing import Any

from pyopt.dialects.spirv import constraints as s
from pyopt.dialects.spirv import enums
from pyopt.dialects.spirv.arithmetic import BinaryOp, UnaryOp
from pyopt.dialects.spirv.types import (
    CooperativeMatrixType,
    MatrixType,
    lane_count,
    scalar_type,
    shape_of,
)
from pyopt.ir import constraints as c
from pyopt.ir.constraints import Constraint
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef, define
from pyopt.ir.fields import Attr, Operand, OptionalAttr, Result
from pyopt.ir.traits import COMMUTATIVE, PURE, Trait, all_types_match, holds
from pyopt.ir.types import Type, VectorType, bit_width


def _scalar(type: Type) -> Type:
    return type.scalar if isinstance(type, MatrixType) else scalar_type(type)


def _verify_product(op: BinaryOp) -> None:
    left, right, result = map(shape_of, op.operand_types + op.result_types)
    if right and left[-1] != right[0]:
        raise op.error(f"operands' inner dimensions differ: {left[-1]} vs {right[0]}")
    if result != (left[:-1] + right[1:] if right else left):
        raise op.error("result type does not have the dimensions of the product")


_ONE_SCALAR = holds(
    lambda op: len(set(map(_scalar, op.operand_types + op.result_types))) == 1,
    "all operands and results have the same element type",
)
_VECTOR = s.vector_of(s.ANY_FLOAT)
_ALL_TYPES = "type($operand1) `,` type($operand2) `->` type($result)"


def _product(
    name: str, left: Constraint[Any], right: Constraint[Any], types: str, *traits: Trait
) -> OpDef[BinaryOp]:
    return define(
        f"spirv.{name}",
        BinaryOp,
        f"$operand1 `,` $operand2 attr-dict `:` {types}",
        PURE,
        _ONE_SCALAR,
        *traits,
        Trait(check_types=_verify_product),
        operand1=left,
        operand2=right,
    )


DOT = _product(
    "Dot",
    _VECTOR,
    _VECTOR,
    "type($operand1) `->` type($result)",
    all_types_match("operand1", "operand2"),
)
VECTOR_TIMES_SCALAR = _product(
    "VectorTimesScalar",
    s.vector_of(s.FLOAT, [2, 3, 4]),
    s.FLOAT,
    "`(` type($operand1) `,` type($operand2) `)` `->` type($result)",
)
MATRIX_TIMES_SCALAR = _product(
    "MatrixTimesScalar",
    c.any_of(s.MATRIX, s.cooperative_matrix_of(s.FLOAT)),
    s.FLOAT,
    "type($operand1) `,` type($operand2)",
    all_types_match("operand1", "result"),
)
MATRIX_TIMES_MATRIX = _product("MatrixTimesMatrix", s.MATRIX, s.MATRIX, _ALL_TYPES)
MATRIX_TIMES_VECTOR = _product("MatrixTimesVector", s.MATRIX, _VECTOR, _ALL_TYPES)
VECTOR_TIMES_MATRIX = _product("VectorTimesMatrix", _VECTOR, s.MATRIX, _ALL_TYPES)

TRANSPOSE = define(
    "spirv.Transpose",
    UnaryOp,
    "$operand attr-dict `:` type($operand) `->` type($result)",
    PURE,
    _ONE_SCALAR,
    operand=s.MATRIX,
    result=s.MATRIX,
)


@TRANSPOSE.type_verifier
def verify_transpose(op: UnaryOp) -> None:
    if shape_of(op.operand.type) != shape_of(op.result.type)[::-1]:
        raise op.error("input matrix rows count must be equal to output matrix columns count")


# Integer dot products


class IntegerDotOp(Operation):
    vector1 = Operand(s.INTEGERS)
    vector2 = Operand(s.INTEGERS)
    format = OptionalAttr(enums.PACKED_FORMAT)
    result = Result(s.INTEGER)


class AccumulatingDotOp(IntegerDotOp):
    accumulator = Operand(s.INTEGER)


def _verify_packing(op: IntegerDotOp) -> None:
    factor = op.vector1.type
    if isinstance(factor, VectorType):
        if op.format:
            raise op.error(f"with invalid format attribute for vector operands of type '{factor}'")
    elif op.format is None:
        raise op.error("requires Packed Vector Format attribute for integer vector operands")
    elif bit_width(factor) != 32:
        raise op.error(
            f"with specified Packed Vector Format ({op.format.keyword}) requires "
            "integer vector operands to be 32-bits wide"
        )
    needed, available = bit_width(factor) * lane_count(factor), bit_width(op.result.type)
    if available < needed:
        raise op.error(
            f"result type has insufficient bit-width ({available} bits) "
            f"for the specified vector operand type ({needed} bits)"
        )


def _integer_dot(name: str, kind: type[IntegerDotOp], third: str, *traits: Trait) -> None:
    define(
        f"spirv.{name}",
        kind,
        f"$vector1 `,` $vector2 {third} (`,` $format^)? attr-dict "
        "`:` type($vector1) `->` type($result)",
        PURE,
        all_types_match("vector1", "vector2"),
        *traits,
        Trait(check_types=_verify_packing),
    )


for name, commutes in [("SDot", [COMMUTATIVE]), ("UDot", [COMMUTATIVE]), ("SUDot", [])]:
    _integer_dot(name, IntegerDotOp, "", *commutes)
    accumulates = all_types_match("accumulator", "result")
    _integer_dot(f"{name}AccSat", AccumulatingDotOp, "`,` $accumulator", accumulates)


# Cooperative matrices


class MatrixLengthOp(Operation):
    cooperative_matrix_type = Attr(s.COOPERATIVE_MATRIX)
    result = Result(c.I32)


class MatrixAccessOp(Operation):
    pointer = Operand(s.POINTER)
    matrix_layout = Attr(enums.MATRIX_LAYOUT)
    memory_operand = OptionalAttr(enums.MEMORY_ACCESS)
    alignment = OptionalAttr(c.I32_ATTR)


class MatrixLoadOp(MatrixAccessOp):
    stride = Operand(s.INTEGER)
    result = Result(s.COOPERATIVE_MATRIX)


class MatrixStoreOp(MatrixAccessOp):
    object = Operand(s.COOPERATIVE_MATRIX)
    stride = Operand(s.INTEGER)


class MatrixMulAddOp(Operation):
    a = Operand(s.COOPERATIVE_MATRIX)
    b = Operand(s.COOPERATIVE_MATRIX)
    addend = Operand(s.COOPERATIVE_MATRIX)
    matrix_operands = OptionalAttr(enums.MATRIX_OPERANDS)
    result = Result(s.COOPERATIVE_MATRIX)


_LAYOUT = "$stride `,` $matrix_layout (`,` $memory_operand^)? (`,` $alignment^)? attr-dict"

MATRIX_LENGTH = define(
    "spirv.KHR.CooperativeMatrixLength",
    MatrixLengthOp,
    "attr-dict `:` $cooperative_matrix_type",
    PURE,
)
MATRIX_LOAD = define(
    "spirv.KHR.CooperativeMatrixLoad",
    MatrixLoadOp,
    f"$pointer `,` {_LAYOUT} `:` type($pointer) `,` type($stride) `->` type($result)",
)
MATRIX_STORE = define(
    "spirv.KHR.CooperativeMatrixStore",
    MatrixStoreOp,
    f"$pointer `,` $object `,` {_LAYOUT} `:` type($pointer) `,` type($object) `,` type($stride)",
)
MATRIX_MUL_ADD = define(
    "spirv.KHR.CooperativeMatrixMulAdd",
    MatrixMulAddOp,
    "$a `,` $b `,` $addend (`,` $matrix_operands^)? attr-dict "
    "`:` type($a) `,` type($b) `->` type($addend)",
    PURE,
    all_types_match("addend", "result", summary="all of {c, result} have same type"),
)


@MATRIX_MUL_ADD.type_verifier
def verify_mul_add(op: MatrixMulAddOp) -> None:
    for position, use in enumerate(enums.MATRIX_USE.keywords.numbers):
        type = op.operands[position].type
        if not isinstance(type, CooperativeMatrixType) or type.use.keyword != use:
            raise op.error(f"operand #{position} must be of use '{use}'")
    a, b, addend = map(shape_of, op.operand_types)
    for dimension, first, second in [
        ("M", a[0], addend[0]),
        ("N", b[1], addend[1]),
        ("K", a[1], b[0]),
    ]:
        if first != second:
            raise op.error(f"matrix size mismatch on dimension '{dimension}'")
