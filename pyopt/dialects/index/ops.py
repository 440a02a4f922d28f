"""The index dialect's ops: their syntax and what they accept."""

from __future__ import annotations

from pyopt.dialects.common.poison import POISON_BY_SHIFT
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
from pyopt.ir.traits import COMMUTATIVE, NO_EFFECTS, NO_POISON, PURE, TOTAL, Trait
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


CONSTANT = define(
    "index.constant", ConstantOp, "attr-dict $value", traits.CONSTANT, traits.NO_POISON
)
BOOL_CONSTANT = define(
    "index.bool.constant",
    ConstantOp,
    "attr-dict $value",
    traits.CONSTANT,
    traits.NO_POISON,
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


ADD = _binary("add", TOTAL, COMMUTATIVE)
SUB = _binary("sub", TOTAL)
MUL = _binary("mul", TOTAL, COMMUTATIVE)
DIVS = _binary("divs", NO_EFFECTS, NO_POISON)
DIVU = _binary("divu", NO_EFFECTS, NO_POISON)
CEILDIVS = _binary("ceildivs", NO_EFFECTS, NO_POISON)
CEILDIVU = _binary("ceildivu", NO_EFFECTS, NO_POISON)
FLOORDIVS = _binary("floordivs", NO_EFFECTS, NO_POISON)
REMS = _binary("rems", NO_EFFECTS, NO_POISON)
REMU = _binary("remu", NO_EFFECTS, NO_POISON)
MAXS = _binary("maxs", TOTAL, COMMUTATIVE)
MAXU = _binary("maxu", TOTAL, COMMUTATIVE)
MINS = _binary("mins", TOTAL, COMMUTATIVE)
MINU = _binary("minu", TOTAL, COMMUTATIVE)
SHL = _binary("shl", PURE, POISON_BY_SHIFT)
SHRS = _binary("shrs", PURE, POISON_BY_SHIFT)
SHRU = _binary("shru", PURE, POISON_BY_SHIFT)
AND = _binary("and", TOTAL, COMMUTATIVE)
OR = _binary("or", TOTAL, COMMUTATIVE)
XOR = _binary("xor", TOTAL, COMMUTATIVE)


class CmpOp(BinaryOp):
    pred = Attr(PREDICATE)
    result = Result(c.I1)


CMP = define("index.cmp", CmpOp, "`` $pred `` `(` $lhs `,` $rhs `)` attr-dict", traits.TOTAL)


class CastOp(Operation):
    input = Operand(c.any_of(c.INTEGER, c.INDEX))
    result = Result(c.any_of(c.INTEGER, c.INDEX))


CASTS, CASTU = (
    define(
        name,
        CastOp,
        "$input attr-dict `:` type($input) `to` type($result)",
        TOTAL,
        traits.casts(lambda source, result: (source is INDEX) != (result is INDEX)),
    )
    for name in ("index.casts", "index.castu")
)


class SizeOfOp(Operation):
    result = Result(c.INDEX)


SIZEOF = define("index.sizeof", SizeOfOp, "attr-dict", traits.TOTAL)
