"""Arithmetic, comparisons and casts."""

from __future__ import annotations

from typing import Any

from pyopt.dialects.common.poison import POISON_BY_SHIFT
from pyopt.dialects.llvm import constraints as lc
from pyopt.dialects.llvm import enums
from pyopt.dialects.llvm.attributes import DEREFERENCEABLE
from pyopt.dialects.llvm.types import PointerType, is_pointer
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef, define
from pyopt.ir.enums import EnumAttr, IntegerEnum
from pyopt.ir.fields import Attr, Flag, Operand, OptionalAttr, Result
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import I1, I32, Type, VectorType, bit_width, element_type, with_element
from pyopt.syntax.format_elements import DIRECTIVES, Directive
from pyopt.syntax.parser import Parser


def fastmath_field() -> Attr[EnumAttr]:
    return Attr(enums.FASTMATH, "fastmathFlags", enums.NO_FASTMATH)


def _overflow_field() -> Attr[IntegerAttr]:
    return Attr(enums.OVERFLOW_FLAGS, "overflowFlags", IntegerAttr.get(0, I32))


def _parse_overflow(p: Parser) -> IntegerAttr:
    p.expect("overflow")
    return IntegerAttr.get(p.enum(enums.OVERFLOW).value, I32)


DIRECTIVES["Overflow"] = Directive(
    _parse_overflow,
    lambda op, p, flags: f"overflow<{enums.OVERFLOW.keywords.to_text(flags.value)}>",
    lambda p: p.peek() == "overflow",
)
_OVERFLOW = "(custom<Overflow>($overflow_flags)^)?"


class BinaryOp(Operation):
    lhs = Operand(lc.INTEGERS)
    rhs = Operand(lc.INTEGERS)
    result = Result(lc.INTEGERS)


class OverflowingOp(BinaryOp):
    overflow_flags = _overflow_field()


class ExactOp(BinaryOp):
    is_exact = Flag("isExact")


class OrOp(BinaryOp):
    is_disjoint = Flag("isDisjoint")


class FloatBinaryOp(Operation):
    lhs = Operand(lc.FLOATS)
    rhs = Operand(lc.FLOATS)
    result = Result(lc.FLOATS)
    fastmath = fastmath_field()


_BINARY = "$lhs `,` $rhs attr-dict `:` type($result)"
_OVERFLOWING = f"$lhs `,` $rhs {_OVERFLOW} attr-dict `:` type($result)"
_EXACT = f"(`exact` $is_exact^)? {_BINARY}"
_PROMISES = {"isExact", "isDisjoint", "nonNeg", "dereferenceable"}


def _promises_nothing(op: Operation) -> bool:
    flags = [op.attrs.get(key) for key in ("overflowFlags", "fastmathFlags")]
    return _PROMISES.isdisjoint(op.attrs) and not any(getattr(f, "value", 0) for f in flags)


POISON_BY_FLAGS = t.NoPoisonIf(_promises_nothing)
_PURE = t.Trait(t.PURE, t.SAME_TYPE, POISON_BY_FLAGS)
_SHIFTS = t.Trait(_PURE, POISON_BY_SHIFT)
_DIVIDES = t.Trait(t.NO_EFFECTS, t.SAME_TYPE, POISON_BY_FLAGS)

ADD = define("llvm.add", OverflowingOp, _OVERFLOWING, _PURE, t.COMMUTATIVE)
SUB = define("llvm.sub", OverflowingOp, _OVERFLOWING, _PURE)
MUL = define("llvm.mul", OverflowingOp, _OVERFLOWING, _PURE, t.COMMUTATIVE)
SHL = define("llvm.shl", OverflowingOp, _OVERFLOWING, _SHIFTS)
UDIV = define("llvm.udiv", ExactOp, _EXACT, _DIVIDES)
SDIV = define("llvm.sdiv", ExactOp, _EXACT, _DIVIDES)
UREM = define("llvm.urem", BinaryOp, _BINARY, _DIVIDES)
SREM = define("llvm.srem", BinaryOp, _BINARY, _DIVIDES)
LSHR = define("llvm.lshr", ExactOp, _EXACT, _SHIFTS)
ASHR = define("llvm.ashr", ExactOp, _EXACT, _SHIFTS)
AND = define("llvm.and", BinaryOp, _BINARY, _PURE)
OR = define("llvm.or", OrOp, f"(`disjoint` $is_disjoint^)? {_BINARY}", _PURE)
XOR = define("llvm.xor", BinaryOp, _BINARY, _PURE)
FADD = define("llvm.fadd", FloatBinaryOp, _BINARY, _PURE)
FSUB = define("llvm.fsub", FloatBinaryOp, _BINARY, _PURE)
FMUL = define("llvm.fmul", FloatBinaryOp, _BINARY, _PURE)
FDIV = define("llvm.fdiv", FloatBinaryOp, _BINARY, _PURE)
FREM = define("llvm.frem", FloatBinaryOp, _BINARY, _PURE)


@UDIV.speculatable
@UREM.speculatable
def divides_by_nonzero(op: BinaryOp) -> bool:
    divisor = constant_int(op.rhs)
    return divisor is not None and divisor % 2 ** bit_width(op.rhs.type) != 0


@SDIV.speculatable
@SREM.speculatable
def divides_without_overflow(op: BinaryOp) -> bool:
    divisor, modulus = constant_int(op.rhs), 2 ** bit_width(op.rhs.type)
    return divisor is not None and divisor % modulus not in (0, modulus - 1)


class FNegOp(Operation):
    operand = Operand(lc.FLOATS)
    result = Result(lc.FLOATS)
    fastmath = fastmath_field()


FNEG = define("llvm.fneg", FNegOp, "$operand attr-dict `:` type($result)", _PURE)


class ICmpOp(Operation):
    predicate = Attr(enums.ICMP_PREDICATE)
    lhs = Operand(c.any_of(lc.INTEGERS, lc.POINTERS))
    rhs = Operand(c.any_of(lc.INTEGERS, lc.POINTERS))
    result = Result(lc.BOOLS)


class FCmpOp(Operation):
    predicate = Attr(enums.FCMP_PREDICATE)
    lhs = Operand(lc.FLOATS)
    rhs = Operand(lc.FLOATS)
    result = Result(lc.BOOLS)
    fastmath = fastmath_field()


def _predicate(enum: IntegerEnum) -> Directive:
    def parse(p: Parser) -> IntegerAttr:
        at, word = p.pos, p.string()
        if word not in enum.keywords.numbers:
            raise p.error(f"'{word}' is an incorrect value of the 'predicate' attribute", at)
        return enum.get(word)

    return Directive(parse, lambda op, p, predicate: f'"{enum.keyword(predicate)}"')


DIRECTIVES["ICmpPredicate"] = _predicate(enums.ICMP_PREDICATE)
DIRECTIVES["FCmpPredicate"] = _predicate(enums.FCMP_PREDICATE)
_COMPARISON = "($predicate) $lhs `,` $rhs attr-dict `:` type($lhs)"
_COMPARES = t.Trait(
    t.PURE,
    POISON_BY_FLAGS,
    t.SAME_OPERAND_TYPES,
    t.type_follows(
        "result",
        "lhs",
        lambda type: with_element(type, I1),
        "result type has i1 element type and same shape as operands",
    ),
)
ICMP = define("llvm.icmp", ICmpOp, f"custom<ICmpPredicate>{_COMPARISON}", _COMPARES)
FCMP = define("llvm.fcmp", FCmpOp, f"custom<FCmpPredicate>{_COMPARISON}", _COMPARES)


class SelectOp(Operation):
    condition = Operand(lc.BOOLS)
    true_value = Operand(lc.ANY)
    false_value = Operand(lc.ANY)
    result = Result(lc.ANY)
    fastmath = fastmath_field()


SELECT = define(
    "llvm.select",
    SelectOp,
    "$condition `,` $true_value `,` $false_value attr-dict `:` type($condition) `,` type($result)",
    t.PURE,
    POISON_BY_FLAGS,
    t.all_types_match(
        "true_value",
        "false_value",
        "result",
        summary="all of {trueValue, falseValue, res} have same type",
    ),
)


class CastOp(Operation):
    arg = Operand(lc.ANY)
    result = Result(lc.ANY)


class NonNegativeCastOp(CastOp):
    non_neg = Flag("nonNeg")


class TruncOp(CastOp):
    overflow_flags = _overflow_field()


class IntToPtrOp(CastOp):
    dereferenceable = OptionalAttr(DEREFERENCEABLE)


FREEZE = define("llvm.freeze", CastOp, "$arg attr-dict `:` type($arg)", _PURE)

DEREFERENCEABLE_FORMAT = (
    '(`dereferenceable` `` custom<Stripped>($dereferenceable, "dereferenceable")^)?'
)
_CAST_OPERANDS: dict[type[CastOp], str] = {
    CastOp: "$arg",
    NonNegativeCastOp: "(`nneg` $non_neg^)? $arg",
    TruncOp: f"$arg {_OVERFLOW}",
    IntToPtrOp: f"$arg {DEREFERENCEABLE_FORMAT}",
}


def _cast(
    name: str, source: c.Constraint[Type], result: c.Constraint[Type], kind: type[CastOp] = CastOp
) -> OpDef[Any]:
    format = f"{_CAST_OPERANDS[kind]} attr-dict `:` type($arg) `to` type($result)"
    # A float may be too large for an integer.
    purity = t.PURE if name.startswith("fpto") else t.Trait(t.PURE, POISON_BY_FLAGS)
    return define(f"llvm.{name}", kind, format, purity, arg=source, result=result)


BITCAST = _cast("bitcast", lc.NON_AGGREGATE, lc.NON_AGGREGATE)
ADDRSPACECAST = _cast("addrspacecast", lc.POINTERS, lc.POINTERS)
INTTOPTR = _cast("inttoptr", lc.INTEGERS, lc.POINTERS, IntToPtrOp)
PTRTOINT = _cast("ptrtoint", lc.POINTERS, lc.INTEGERS)
SEXT = _cast("sext", lc.INTEGERS, lc.INTEGERS)
ZEXT = _cast("zext", lc.INTEGERS, lc.INTEGERS, NonNegativeCastOp)
TRUNC = _cast("trunc", lc.INTEGERS, lc.INTEGERS, TruncOp)
SITOFP = _cast("sitofp", lc.INTEGERS, lc.FLOATS)
UITOFP = _cast("uitofp", lc.INTEGERS, lc.FLOATS, NonNegativeCastOp)
FPTOSI = _cast("fptosi", lc.FLOATS, lc.INTEGERS)
FPTOUI = _cast("fptoui", lc.FLOATS, lc.INTEGERS)
FPEXT = _cast("fpext", lc.FLOATS, lc.FLOATS)
FPTRUNC = _cast("fptrunc", lc.FLOATS, lc.FLOATS)


@SEXT.type_verifier
@ZEXT.type_verifier
def verify_extension(op: CastOp) -> None:
    source, result = op.arg.type, op.result.type
    if isinstance(source, VectorType):
        if not isinstance(result, VectorType):
            raise op.error("input type is a vector but output type is an integer")
        if (source.shape, source.scalable) != (result.shape, result.scalable):
            raise op.error("input and output vectors are of incompatible shape")
    elif isinstance(result, VectorType):
        raise op.error("input type is an integer but output type is a vector")
    if bit_width(result) <= bit_width(source):
        raise op.error(
            "integer width of the output type is smaller or equal to the integer width of the "
            "input type"
        )


@BITCAST.type_verifier
def verify_bitcast(op: CastOp) -> None:
    source, result = element_type(op.arg.type), element_type(op.result.type)
    if is_pointer(source) != is_pointer(result):
        raise op.error("can only cast pointers from and to pointers")
    if not (isinstance(source, PointerType) and isinstance(result, PointerType)):
        return
    if source is op.arg.type and result is not op.result.type:
        raise op.error("cannot cast pointer to vector of pointers")
    if source is not op.arg.type and result is op.result.type:
        raise op.error("cannot cast vector of pointers to pointer")
    if source is not result:
        raise op.error(
            "cannot cast pointers of different address spaces, use 'llvm.addrspacecast' instead"
        )
