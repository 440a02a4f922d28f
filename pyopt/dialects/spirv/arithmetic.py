"""Arithmetic, bit, comparison and logical ops, each of which works lane by lane."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pyopt.dialects.spirv import constraints as s
from pyopt.dialects.spirv.types import StructType
from pyopt.ir.constraints import Constraint
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef, define
from pyopt.ir.fields import Operand, Result
from pyopt.ir.traits import (
    COMMUTATIVE,
    IDEMPOTENT,
    INVOLUTION,
    NO_EFFECTS,
    PURE,
    SAME_OPERAND_TYPES,
    SAME_SHAPE,
    SAME_TYPE,
    TOTAL,
    Trait,
    all_types_match,
    type_follows,
)
from pyopt.ir.types import I1, Type, VectorType, with_element

if TYPE_CHECKING:
    from pyopt.syntax.op_state import OpState
    from pyopt.syntax.parser import Parser

_UNARY = "$operand attr-dict `:` type($result)"
_BINARY = "$operand1 `,` $operand2 attr-dict `:` type($result)"
_TYPE_FIRST = "$operand `:` type($operand) attr-dict"


class UnaryOp(Operation):
    operand = Operand()
    result = Result()


class BinaryOp(Operation):
    operand1 = Operand()
    operand2 = Operand()
    result = Result()


def unary(
    name: str, type: Constraint[Any], *traits: Trait, format: str = _TYPE_FIRST
) -> OpDef[UnaryOp]:
    return define(
        f"spirv.{name}", UnaryOp, format, PURE, SAME_TYPE, *traits, operand=type, result=type
    )


def binary(name: str, type: Constraint[Any], *traits: Trait) -> OpDef[BinaryOp]:
    same = all_types_match("operand1", "operand2", "result")
    return define(
        f"spirv.{name}", BinaryOp, _BINARY, same, *traits, operand1=type, operand2=type, result=type
    )


_FLOATS = s.elements_of(s.FLOAT)
_INTEGERS = s.elements_of(s.INTEGER)

F_NEGATE = unary("FNegate", _FLOATS, format=_UNARY)
F_ADD = binary("FAdd", _FLOATS, PURE, COMMUTATIVE)
F_SUB = binary("FSub", _FLOATS, PURE)
F_MUL = binary("FMul", _FLOATS, PURE, COMMUTATIVE)
F_DIV = binary("FDiv", _FLOATS, PURE)
F_MOD = binary("FMod", s.FLOATS, PURE)
F_REM = binary("FRem", s.FLOATS, PURE)

S_NEGATE = unary("SNegate", _INTEGERS, INVOLUTION, format=_UNARY)
I_ADD = binary("IAdd", _INTEGERS, TOTAL, COMMUTATIVE)
I_SUB = binary("ISub", _INTEGERS, TOTAL)
I_MUL = binary("IMul", _INTEGERS, TOTAL, COMMUTATIVE)
S_DIV = binary("SDiv", _INTEGERS, NO_EFFECTS)
U_DIV = binary("UDiv", _INTEGERS, NO_EFFECTS)
S_MOD = binary("SMod", s.INTEGERS, NO_EFFECTS)
S_REM = binary("SRem", s.INTEGERS, NO_EFFECTS)
U_MOD = binary("UMod", s.INTEGERS, NO_EFFECTS)


# Arithmetic whose result is a struct of the low and the high half


def _parse_extended(p: Parser, state: OpState) -> None:
    state.attrs, refs = p.attr_dict(), p.operands()
    at, type = p.pos + 1, p.colon_type()
    if not isinstance(type, StructType) or len(type.members) != 2:
        raise p.error("expected spirv.struct type with two members", at)
    state.operands = p.resolve_each(refs, [type.members[0].type] * 2, at)
    state.types = [type]


def _verify_extended(op: BinaryOp) -> None:
    type = op.result.type
    if not isinstance(type, StructType) or len(type.members) != 2:
        raise op.error("expected result struct type containing two members")
    if len({*op.operand_types, *type.member_types}) > 1:
        raise op.error("expected all operand types and struct member types are the same")


def _extended(name: str, *traits: Trait) -> OpDef[BinaryOp]:
    definition = define(
        f"spirv.{name}",
        BinaryOp,
        "attr-dict $operand1 `,` $operand2 `:` type($result)",
        PURE,
        Trait(check_types=_verify_extended),
        *traits,
        operand1=s.INTEGERS,
        operand2=s.INTEGERS,
        result=s.STRUCT,
    )
    definition.parser(_parse_extended)
    return definition


I_ADD_CARRY = _extended("IAddCarry", COMMUTATIVE)
I_SUB_BORROW = _extended("ISubBorrow")
S_MUL_EXTENDED = _extended("SMulExtended", COMMUTATIVE)
U_MUL_EXTENDED = _extended("UMulExtended", COMMUTATIVE)


# Bits

NOT = unary("Not", s.INTEGERS, INVOLUTION)
BIT_COUNT = unary("BitCount", s.INTEGERS)
BIT_REVERSE = unary("BitReverse", s.INTEGERS)
BITWISE_AND = binary("BitwiseAnd", s.INTEGERS, TOTAL, COMMUTATIVE, IDEMPOTENT)
BITWISE_OR = binary("BitwiseOr", s.INTEGERS, TOTAL, COMMUTATIVE, IDEMPOTENT)
BITWISE_XOR = binary("BitwiseXor", s.INTEGERS, TOTAL, COMMUTATIVE)


def _shift(name: str) -> OpDef[BinaryOp]:
    return define(
        f"spirv.{name}",
        BinaryOp,
        "$operand1 `,` $operand2 attr-dict `:` type($operand1) `,` type($operand2)",
        PURE,
        SAME_SHAPE,
        all_types_match("operand1", "result"),
        operand1=s.INTEGERS,
        operand2=s.INTEGERS,
        result=s.INTEGERS,
    )


SHIFT_LEFT_LOGICAL = _shift("ShiftLeftLogical")
SHIFT_RIGHT_LOGICAL = _shift("ShiftRightLogical")
SHIFT_RIGHT_ARITHMETIC = _shift("ShiftRightArithmetic")


class BitFieldExtractOp(Operation):
    base = Operand(s.INTEGERS)
    offset = Operand(s.INTEGER)
    count = Operand(s.INTEGER)
    result = Result(s.INTEGERS)


class BitFieldInsertOp(Operation):
    base = Operand(s.INTEGERS)
    insert = Operand(s.INTEGERS)
    offset = Operand(s.INTEGER)
    count = Operand(s.INTEGER)
    result = Result(s.INTEGERS)


_BIT_FIELD = "$offset `,` $count attr-dict `:` type($base) `,` type($offset) `,` type($count)"

BIT_FIELD_S_EXTRACT, BIT_FIELD_U_EXTRACT = (
    define(
        name, BitFieldExtractOp, f"$base `,` {_BIT_FIELD}", PURE, all_types_match("base", "result")
    )
    for name in ("spirv.BitFieldSExtract", "spirv.BitFieldUExtract")
)
BIT_FIELD_INSERT = define(
    "spirv.BitFieldInsert",
    BitFieldInsertOp,
    f"$base `,` $insert `,` {_BIT_FIELD}",
    PURE,
    all_types_match("base", "insert", "result"),
)


# Comparisons and logic


def _gives_bools(operand: str) -> Trait:
    def bools_like(type: Type) -> Type:
        return with_element(type, I1)

    summary = "type of result to correspond to the `i1` equivalent of the operand"
    return type_follows("result", operand, bools_like, summary)


def _test(name: str, type: Constraint[Any], *laws: Trait) -> OpDef[UnaryOp]:
    traits = (PURE, _gives_bools("operand"), *laws)
    return define(f"spirv.{name}", UnaryOp, _TYPE_FIRST, *traits, operand=type, result=s.BOOLS)


def _relation(name: str, type: Constraint[Any], *traits: Trait) -> OpDef[BinaryOp]:
    return define(
        f"spirv.{name}",
        BinaryOp,
        "$operand1 `,` $operand2 `:` type($operand1) attr-dict",
        PURE,
        SAME_OPERAND_TYPES,
        SAME_SHAPE,
        _gives_bools("operand1"),
        *traits,
        operand1=type,
        operand2=type,
        result=s.BOOLS,
    )


LOGICAL_NOT = _test("LogicalNot", s.BOOLS, INVOLUTION)
LOGICAL_AND = _relation("LogicalAnd", s.BOOLS, COMMUTATIVE)
LOGICAL_OR = _relation("LogicalOr", s.BOOLS, COMMUTATIVE)
LOGICAL_EQUAL = _relation("LogicalEqual", s.BOOLS, COMMUTATIVE)
LOGICAL_NOT_EQUAL = _relation("LogicalNotEqual", s.BOOLS, COMMUTATIVE)

IS_FINITE = _test("IsFinite", s.FLOATS)
IS_INF = _test("IsInf", s.FLOATS)
IS_NAN = _test("IsNan", s.FLOATS)

_ORDERS = {"lt": "LessThan", "le": "LessThanEqual", "gt": "GreaterThan", "ge": "GreaterThanEqual"}

# By the predicate of `arith.cmpi` that means the same.
INTEGER_COMPARISONS = {
    "eq": _relation("IEqual", s.INTEGERS, COMMUTATIVE),
    "ne": _relation("INotEqual", s.INTEGERS, COMMUTATIVE),
    **{f"s{key}": _relation(f"S{name}", s.INTEGERS) for key, name in _ORDERS.items()},
    **{f"u{key}": _relation(f"U{name}", s.INTEGERS) for key, name in _ORDERS.items()},
}
# By the predicate of `arith.cmpf` that means the same.
FLOAT_COMPARISONS = {
    "ord": _relation("Ordered", s.FLOATS, COMMUTATIVE),
    "uno": _relation("Unordered", s.FLOATS, COMMUTATIVE),
    "oeq": _relation("FOrdEqual", s.FLOATS, COMMUTATIVE),
    "one": _relation("FOrdNotEqual", s.FLOATS, COMMUTATIVE),
    "ueq": _relation("FUnordEqual", s.FLOATS, COMMUTATIVE),
    "une": _relation("FUnordNotEqual", s.FLOATS, COMMUTATIVE),
    **{f"o{key}": _relation(f"FOrd{name}", s.FLOATS) for key, name in _ORDERS.items()},
    **{f"u{key}": _relation(f"FUnord{name}", s.FLOATS) for key, name in _ORDERS.items()},
}


class SelectOp(Operation):
    condition = Operand(s.BOOLS)
    true_value = Operand(s.SCALAR_VECTOR_OR_POINTER)
    false_value = Operand(s.SCALAR_VECTOR_OR_POINTER)
    result = Result(s.SCALAR_VECTOR_OR_POINTER)


SELECT = define(
    "spirv.Select",
    SelectOp,
    "$condition `,` $true_value `,` $false_value attr-dict `:` type($condition) `,` type($result)",
    TOTAL,
    all_types_match("true_value", "false_value", "result"),
)


@SELECT.type_verifier
def verify_select(op: SelectOp) -> None:
    condition, result = op.condition.type, op.result.type
    if not isinstance(condition, VectorType):
        return
    if not isinstance(result, VectorType):
        raise op.error("result expected to be of vector type when condition is of vector type")
    if result.size != condition.size:
        raise op.error(
            "result should have the same number of elements as the condition "
            "when condition is of vector type"
        )
