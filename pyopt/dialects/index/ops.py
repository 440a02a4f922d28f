"""The index dialect's ops: their syntax and what they accept."""

from __future__ import annotations

from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef, define
from pyopt.ir.dialects import MATERIALIZERS
from pyopt.ir.enums import Enum
from pyopt.ir.fields import Attr, Operand, Result
from pyopt.ir.locations import Location
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.traits import COMMUTATIVE, NO_EFFECTS, PURE, Trait
from pyopt.ir.types import I1, INDEX, Type

PREDICATE = Enum(
    "index.cmp_predicate",
    "index comparison predicate kind",
    "eq ne slt sle sgt sge ult ule ugt uge",
    bracketed=False,
    cpp_name="::mlir::index::IndexCmpPredicate",
)


class ConstantOp(Operation):
    value = Attr(c.INDEX_ATTR)
    result = Result(c.INDEX)


CONSTANT = define("index.constant", ConstantOp, "attr-dict $value", traits.CONSTANT)
BOOL_CONSTANT = define(
    "index.bool.constant",
    ConstantOp,
    "attr-dict $value",
    traits.CONSTANT,
    value=c.BOOL_ATTR,
    result=c.I1,
)
CONSTANT.result_names(lambda op: [f"idx{op.value.value}"])
BOOL_CONSTANT.result_names(lambda op: [str(op.value)])


def materialize(attr: Attribute, type: Type, loc: Location) -> Operation | None:
    if not isinstance(attr, IntegerAttr) or attr.type is not type or type not in (INDEX, I1):
        return None
    return (CONSTANT if type is INDEX else BOOL_CONSTANT).build(loc, value=attr)


MATERIALIZERS["index"] = materialize


class BinaryOp(Operation):
    lhs = Operand(c.INDEX)
    rhs = Operand(c.INDEX)
    result = Result(c.INDEX)


def _binary(name: str, *traits: Trait) -> OpDef[BinaryOp]:
    return define(f"index.{name}", BinaryOp, "$lhs `,` $rhs attr-dict", *traits)


ADD = _binary("add", PURE, COMMUTATIVE)
SUB = _binary("sub", PURE)
MUL = _binary("mul", PURE, COMMUTATIVE)
DIVS = _binary("divs", NO_EFFECTS)
DIVU = _binary("divu", NO_EFFECTS)
CEILDIVS = _binary("ceildivs", NO_EFFECTS)
CEILDIVU = _binary("ceildivu", NO_EFFECTS)
FLOORDIVS = _binary("floordivs", NO_EFFECTS)
REMS = _binary("rems", NO_EFFECTS)
REMU = _binary("remu", NO_EFFECTS)
MAXS = _binary("maxs", PURE, COMMUTATIVE)
MAXU = _binary("maxu", PURE, COMMUTATIVE)
MINS = _binary("mins", PURE, COMMUTATIVE)
MINU = _binary("minu", PURE, COMMUTATIVE)
SHL = _binary("shl", PURE)
SHRS = _binary("shrs", PURE)
SHRU = _binary("shru", PURE)
AND = _binary("and", PURE, COMMUTATIVE)
OR = _binary("or", PURE, COMMUTATIVE)
XOR = _binary("xor", PURE, COMMUTATIVE)


class CmpOp(BinaryOp):
    pred = Attr(PREDICATE)
    result = Result(c.I1)


CMP = define("index.cmp", CmpOp, "`` $pred `` `(` $lhs `,` $rhs `)` attr-dict", PURE)


class CastOp(Operation):
    input = Operand(c.any_of(c.INTEGER, c.INDEX))
    result = Result(c.any_of(c.INTEGER, c.INDEX))


CASTS, CASTU = (
    define(
        name,
        CastOp,
        "$input attr-dict `:` type($input) `to` type($result)",
        PURE,
        traits.casts(lambda source, result: (source is INDEX) != (result is INDEX)),
    )
    for name in ("index.casts", "index.castu")
)


class SizeOfOp(Operation):
    result = Result(c.INDEX)


SIZEOF = define("index.sizeof", SizeOfOp, "attr-dict", PURE)
