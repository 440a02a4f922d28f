"""The arith dialect's ops: their syntax and what they accept."""

from __future__ import annotations

from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.attributes import Attribute
from pyopt.ir.constraints import Constraint
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef, define
from pyopt.ir.dialects import MATERIALIZERS
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.enums import Enum, IntegerEnum
from pyopt.ir.fields import Attr, Operand, Result
from pyopt.ir.locations import Location
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.ir.traits import Trait
from pyopt.ir.types import I1, INDEX, Type, with_element

OVERFLOW = Enum(
    "arith.overflow", "Integer overflow arith flags", {"none": 0, "nsw": 1, "nuw": 2}, ", "
)
FASTMATH = Enum(
    "arith.fastmath",
    "Floating point fast math flags",
    {"none": 0, "reassoc": 1, "nnan": 2, "ninf": 4, "nsz": 8, "arcp": 16, "contract": 32}
    | {"afn": 64, "fast": 127},
    ",",
)
INT_PREDICATE = IntegerEnum(
    "allowed 64-bit signless integer cases: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9",
    "eq ne slt sle sgt sge ult ule ugt uge",
)
INT_LIKE = c.SIGNLESS_INTEGER_OR_INDEX_LIKE


class ConstantOp(Operation):
    value: Attr[IntegerAttr | FloatAttr | ElementsAttr] = Attr(
        Constraint("TypedAttr instance", lambda attr: getattr(attr, "type", None) is not None)
    )
    result = Result()


CONSTANT = define("arith.constant", ConstantOp, "attr-dict $value", t.CONSTANT)
CONSTANT.result_types(lambda op: [op.value.type])


@CONSTANT.result_names
def name_constant(op: ConstantOp) -> list[str]:
    value = op.value
    if not isinstance(value, IntegerAttr):
        return ["cst"]
    if value.type is I1:
        return ["true" if value.value else "false"]
    return [f"c{value.value}" if value.type is INDEX else f"c{value.value}_{value.type}"]


def materialize(attr: Attribute, type: Type, loc: Location) -> Operation | None:
    if not isinstance(attr, (IntegerAttr, FloatAttr, ElementsAttr)) or attr.type is not type:
        return None
    return CONSTANT.create(loc, types=[type], attrs={"value": attr})


MATERIALIZERS["arith"] = materialize


class BinaryOp(Operation):
    lhs = Operand(INT_LIKE)
    rhs = Operand(INT_LIKE)
    result = Result(INT_LIKE)


class WrappingOp(BinaryOp):
    overflow = Attr(OVERFLOW, "overflowFlags", default=OVERFLOW.get("none"))


class FloatBinaryOp(BinaryOp):
    fastmath = Attr(FASTMATH, default=FASTMATH.get("none"))


def int_binary(name: str, *traits: Trait) -> OpDef[BinaryOp]:
    format = "$lhs `,` $rhs attr-dict `:` type($result)"
    return define(f"arith.{name}", BinaryOp, format, t.SAME_TYPE, *traits)


def wrapping(name: str, *traits: Trait) -> OpDef[WrappingOp]:
    format = "$lhs `,` $rhs (`overflow` `` $overflow^)? attr-dict `:` type($result)"
    return define(f"arith.{name}", WrappingOp, format, t.SAME_TYPE, t.PURE, *traits)


def float_binary(name: str, *traits: Trait) -> OpDef[FloatBinaryOp]:
    format = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"
    floats = dict.fromkeys(["lhs", "rhs", "result"], c.FLOAT_LIKE)
    return define(f"arith.{name}", FloatBinaryOp, format, t.SAME_TYPE, t.PURE, *traits, **floats)


ADDI = wrapping("addi", t.COMMUTATIVE)
SUBI = wrapping("subi")
MULI = wrapping("muli", t.COMMUTATIVE)
REMUI = int_binary("remui", t.NO_EFFECTS)
MINSI = int_binary("minsi", t.PURE, t.COMMUTATIVE)
MINUI = int_binary("minui", t.PURE, t.COMMUTATIVE)
ADDF = float_binary("addf", t.COMMUTATIVE)
MULF = float_binary("mulf", t.COMMUTATIVE)


class CmpIOp(Operation):
    predicate = Attr(INT_PREDICATE)
    lhs = Operand(INT_LIKE)
    rhs = Operand(INT_LIKE)
    result = Result(c.BOOL_LIKE)


CMPI = define(
    "arith.cmpi",
    CmpIOp,
    "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)",
    t.type_follows(
        "result",
        "lhs",
        lambda type: with_element(type, I1),
        "result type has i1 element type and same shape as operands",
    ),
    t.SAME_OPERAND_TYPES,
    t.PURE,
)
