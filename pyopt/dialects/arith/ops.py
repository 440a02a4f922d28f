"""Arithmetic, comparisons and `select`: their syntax and what they accept."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyopt.dialects.arith.enums import FASTMATH, FLOAT_PREDICATE, INT_PREDICATE, OVERFLOW
from pyopt.dialects.common.poison import POISON_BY_SHIFT
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.attributes import Attribute
from pyopt.ir.constants import constant_int, uniform_int
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef, define
from pyopt.ir.enums import EnumAttr
from pyopt.ir.fields import Attr, Flag, Operand, Result
from pyopt.ir.traits import Trait
from pyopt.ir.types import (
    I1,
    INDEX,
    ShapedType,
    TensorType,
    Type,
    VectorType,
    with_element,
)

if TYPE_CHECKING:
    from pyopt.syntax.op_state import OpState
    from pyopt.syntax.parser import Parser
    from pyopt.syntax.printer import Printer

INT_LIKE = c.SIGNLESS_INTEGER_OR_INDEX_LIKE
FASTMATH_FORMAT = "(`fastmath` `` $fastmath^)?"
OVERFLOW_FORMAT = "(`overflow` `` $overflow^)?"
# Operands and result have one type, and lanes do not mix.
UNIFORM = Trait(
    t.SAME_TYPE, t.ELEMENTWISE, check_types=lambda op: t.require_inferred(op, op.operand_types[:1])
)


def _has_no_flag(attr: Attribute | None, *keywords: str) -> bool:
    return attr is None or (isinstance(attr, EnumAttr) and not any(map(attr.has, keywords)))


POISON_BY_OVERFLOW_FLAGS = t.NoPoisonIf(lambda op: _has_no_flag(op.overflow, "nsw", "nuw"))
POISON_BY_FASTMATH = t.NoPoisonIf(lambda op: _has_no_flag(op.fastmath, "nnan", "ninf"))
_POISON_BY_EXACT = t.NoPoisonIf(lambda op: not op.is_exact)


def bools_like(type: Type) -> Type:
    return with_element(type, I1)


def gives_bools(operand: str) -> Trait:
    summary = "result type has i1 element type and same shape as operands"
    return t.type_follows("result", operand, bools_like, summary)


# Integers


class BinaryOp(Operation):
    __slots__ = ()  # here and below, since most ops of a program are of these classes
    lhs = Operand(INT_LIKE)
    rhs = Operand(INT_LIKE)
    result = Result(INT_LIKE)


class WrappingOp(BinaryOp):
    __slots__ = ()
    overflow = Attr(OVERFLOW, "overflowFlags", default=OVERFLOW.get("none"))


class DividingOp(BinaryOp):
    is_exact = Flag("isExact")


def _integer(name: str, *traits: Trait) -> OpDef[BinaryOp]:
    format = "$lhs `,` $rhs attr-dict `:` type($result)"
    return define(f"arith.{name}", BinaryOp, format, UNIFORM, t.NO_POISON, *traits)


def _wrapping(name: str, *traits: Trait) -> OpDef[WrappingOp]:
    format = f"$lhs `,` $rhs {OVERFLOW_FORMAT} attr-dict `:` type($result)"
    return define(
        f"arith.{name}", WrappingOp, format, UNIFORM, t.PURE, POISON_BY_OVERFLOW_FLAGS, *traits
    )


def _dividing(name: str, *traits: Trait) -> OpDef[DividingOp]:
    format = "$lhs `,` $rhs (`exact` $is_exact^)? attr-dict `:` type($result)"
    return define(f"arith.{name}", DividingOp, format, UNIFORM, _POISON_BY_EXACT, *traits)


ADDI = _wrapping("addi", t.COMMUTATIVE)
SUBI = _wrapping("subi")
MULI = _wrapping("muli", t.COMMUTATIVE)
SHLI = _wrapping("shli", POISON_BY_SHIFT)
SHRSI = _dividing("shrsi", t.PURE, POISON_BY_SHIFT)
SHRUI = _dividing("shrui", t.PURE, POISON_BY_SHIFT)
ANDI = _integer("andi", t.PURE, t.COMMUTATIVE, t.IDEMPOTENT)
ORI = _integer("ori", t.PURE, t.COMMUTATIVE, t.IDEMPOTENT)
XORI = _integer("xori", t.PURE, t.COMMUTATIVE)
MAXSI = _integer("maxsi", t.PURE, t.COMMUTATIVE, t.IDEMPOTENT)
MAXUI = _integer("maxui", t.PURE, t.COMMUTATIVE, t.IDEMPOTENT)
MINSI = _integer("minsi", t.PURE, t.COMMUTATIVE, t.IDEMPOTENT)
MINUI = _integer("minui", t.PURE, t.COMMUTATIVE, t.IDEMPOTENT)

DIVSI = _dividing("divsi", t.NO_EFFECTS)
DIVUI = _dividing("divui", t.NO_EFFECTS)
CEILDIVSI = _integer("ceildivsi", t.NO_EFFECTS)
CEILDIVUI = _integer("ceildivui", t.NO_EFFECTS)
# These can divide by zero, but MLIR calls them pure and so accepts their results as symbols.
FLOORDIVSI = _integer("floordivsi", t.NO_EFFECTS, t.KEEPS_AFFINE_SYMBOLS)
REMSI = _integer("remsi", t.NO_EFFECTS, t.KEEPS_AFFINE_SYMBOLS)
REMUI = _integer("remui", t.NO_EFFECTS, t.KEEPS_AFFINE_SYMBOLS)


@DIVUI.speculatable
@CEILDIVUI.speculatable
@REMUI.speculatable
def never_divides_by_zero(op: BinaryOp) -> bool:
    return uniform_int(op.rhs) not in (None, 0)


@DIVSI.speculatable
@CEILDIVSI.speculatable
@FLOORDIVSI.speculatable
@REMSI.speculatable
def never_divides_by_zero_or_overflows(op: BinaryOp) -> bool:
    return uniform_int(op.rhs) not in (None, 0, -1)


@MULI.result_names
def name_multiple_of_vscale(op: WrappingOp) -> list[str]:
    if op.result.type is INDEX:
        for scale, factor in ((op.lhs, op.rhs), (op.rhs, op.lhs)):
            if scale.op and scale.op.name == "vector.vscale" and constant_int(factor) is not None:
                return [f"c{constant_int(factor)}_vscale"]
    return []


class AddUIExtendedOp(Operation):
    lhs = Operand(INT_LIKE)
    rhs = Operand(INT_LIKE)
    sum = Result(INT_LIKE)
    overflow = Result(c.BOOL_LIKE)


class MulExtendedOp(Operation):
    lhs = Operand(INT_LIKE)
    rhs = Operand(INT_LIKE)
    low = Result(INT_LIKE)
    high = Result(INT_LIKE)


ADDUI_EXTENDED = define(
    "arith.addui_extended",
    AddUIExtendedOp,
    "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)",
    t.TOTAL,
    t.COMMUTATIVE,
    t.all_types_match("lhs", "rhs", "sum"),
    t.ELEMENTWISE,
    t.Named("sum", "overflow"),
)
MULSI_EXTENDED, MULUI_EXTENDED = (
    define(
        name,
        MulExtendedOp,
        "$lhs `,` $rhs attr-dict `:` type($lhs)",
        t.TOTAL,
        t.ELEMENTWISE,
        t.COMMUTATIVE,
        t.all_types_match("lhs", "rhs", "low", "high"),
        t.Named("low", "high"),
    )
    for name in ("arith.mulsi_extended", "arith.mului_extended")
)


# Floats


class FastMathOp(Operation):
    __slots__ = ()
    fastmath = Attr(FASTMATH, default=FASTMATH.get("none"))


class FloatUnaryOp(FastMathOp):
    operand = Operand(c.FLOAT_LIKE)
    result = Result(c.FLOAT_LIKE)


class FloatBinaryOp(FastMathOp):
    __slots__ = ()
    lhs = Operand(c.FLOAT_LIKE)
    rhs = Operand(c.FLOAT_LIKE)
    result = Result(c.FLOAT_LIKE)


def float_unary(name: str, *traits: Trait) -> OpDef[FloatUnaryOp]:
    format = f"$operand {FASTMATH_FORMAT} attr-dict `:` type($result)"
    return define(name, FloatUnaryOp, format, UNIFORM, t.PURE, POISON_BY_FASTMATH, *traits)


def float_binary(name: str, *traits: Trait) -> OpDef[FloatBinaryOp]:
    format = f"$lhs `,` $rhs {FASTMATH_FORMAT} attr-dict `:` type($result)"
    return define(name, FloatBinaryOp, format, UNIFORM, t.PURE, POISON_BY_FASTMATH, *traits)


NEGF = float_unary("arith.negf", t.INVOLUTION)
ADDF = float_binary("arith.addf", t.COMMUTATIVE)
SUBF = float_binary("arith.subf")
MULF = float_binary("arith.mulf", t.COMMUTATIVE)
DIVF = float_binary("arith.divf")
REMF = float_binary("arith.remf")
MAXIMUMF = float_binary("arith.maximumf", t.COMMUTATIVE, t.IDEMPOTENT)
MINIMUMF = float_binary("arith.minimumf", t.COMMUTATIVE, t.IDEMPOTENT)
MAXNUMF = float_binary("arith.maxnumf", t.COMMUTATIVE, t.IDEMPOTENT)
MINNUMF = float_binary("arith.minnumf", t.COMMUTATIVE, t.IDEMPOTENT)


# Comparing and choosing


class CmpIOp(Operation):
    predicate = Attr(INT_PREDICATE)
    lhs = Operand(INT_LIKE)
    rhs = Operand(INT_LIKE)
    result = Result(c.BOOL_LIKE)

    @property
    def keyword(self) -> str:
        return INT_PREDICATE.keyword(self.predicate)


class CmpFOp(FastMathOp):
    predicate = Attr(FLOAT_PREDICATE)
    lhs = Operand(c.FLOAT_LIKE)
    rhs = Operand(c.FLOAT_LIKE)
    result = Result(c.BOOL_LIKE)

    @property
    def keyword(self) -> str:
        return FLOAT_PREDICATE.keyword(self.predicate)


_COMPARES = Trait(t.PURE, gives_bools("lhs"), t.SAME_OPERAND_TYPES, t.ELEMENTWISE)

CMPI = define(
    "arith.cmpi",
    CmpIOp,
    "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)",
    _COMPARES,
    t.NO_POISON,
)
CMPF = define(
    "arith.cmpf",
    CmpFOp,
    f"$predicate `,` $lhs `,` $rhs {FASTMATH_FORMAT} attr-dict `:` type($lhs)",
    _COMPARES,
    POISON_BY_FASTMATH,
)


class SelectOp(Operation):
    condition = Operand(c.BOOL_LIKE)
    true_value = Operand()
    false_value = Operand()
    result = Result()


def _condition_fits(op: SelectOp) -> bool:
    condition, result = op.condition.type, op.result.type
    if not isinstance(condition, ShapedType):
        return True
    return isinstance(result, ShapedType) and condition.shape == result.shape


SELECT = define(
    "arith.select",
    SelectOp,
    "",
    t.TOTAL,
    t.all_types_match("true_value", "false_value", "result"),
    t.holds(_condition_fits, "condition is signless i1 or has matching shape"),
    t.ELEMENTWISE,
)


@SELECT.parser
def parse_select(p: Parser, state: OpState) -> None:
    refs = p.operands()
    if len(refs) != 3:
        raise p.error("expected 3 operands", refs[0] if refs else None)
    state.attrs = p.attr_dict()
    first = p.colon_type()
    condition, type = (first, p.type()) if p.accept(",") else (I1, first)
    state.operands = p.resolve_each(refs, [condition, type, type])
    state.types = [type]


@SELECT.printer
def print_select(op: SelectOp, p: Printer) -> str:
    types = [op.result.type] if op.condition.type is I1 else [op.condition.type, op.result.type]
    return f" {p.names(op.operands)}{p.attr_dict(op.attrs)} : {p.types(types)}"


@SELECT.type_verifier
def verify_select(op: SelectOp) -> None:
    condition, result = op.condition.type, op.result.type
    if condition is I1:
        return
    assert isinstance(result, (TensorType, VectorType))
    if condition is not bools_like(result):
        raise op.error(
            "expected condition type to have the same shape as the result type, "
            f"expected '{bools_like(result)}', but got '{condition}'"
        )
