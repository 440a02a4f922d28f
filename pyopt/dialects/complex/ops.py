"""The ops of the complex dialect."""

from __future__ import annotations

from pyopt.dialects.arith import FASTMATH
from pyopt.dialects.arith.ops import POISON_BY_FASTMATH
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.attributes import ArrayAttr, Attribute
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef, define
from pyopt.ir.dialects import MATERIALIZERS
from pyopt.ir.fields import Attr, Operand, OptionalAttr, Result
from pyopt.ir.locations import Location
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.ir.types import ComplexType, FloatType, IntegerType, Type

_COMPLEX = c.instance(
    ComplexType,
    "complex type with floating-point elements",
    lambda type: isinstance(type.element, FloatType),
)
_BY_FLAGS = traits.Trait(traits.PURE, POISON_BY_FASTMATH)
_COMPLEX.kind = ComplexType
_FLAGS = "(`fastmath` `` $fastmath^)? attr-dict"


def _is_part(part: str, whole: str, noun: str) -> traits.Trait:
    summary = f"complex element type matches {noun} type"
    return traits.type_follows(part, whole, lambda type: type.element, summary)


class ConstantOp(Operation):
    value = Attr(c.ARRAY_ATTR)
    result = Result(c.COMPLEX)


CONSTANT = define(
    "complex.constant",
    ConstantOp,
    "$value attr-dict `:` type($result)",
    traits.CONSTANT,
    traits.Named("cst"),
    traits.NO_POISON,
)


@CONSTANT.type_verifier
def verify_constant(op: ConstantOp) -> None:
    if len(op.value.items) != 2:
        raise op.error(
            "requires 'value' to be a complex constant, represented as array of two values"
        )
    real, imaginary = op.value.items
    if not (
        isinstance(real, (FloatAttr, IntegerAttr))
        and isinstance(imaginary, (FloatAttr, IntegerAttr))
    ):
        raise op.error("requires attribute's elements to be float or integer attributes")
    assert isinstance(op.result.type, ComplexType)
    element = op.result.type.element
    if real.type is not element or imaginary.type is not element:
        raise op.error(
            f"requires attribute's element types ('{real.type}', '{imaginary.type}') "
            f"to match the element type of the op's return type ('{element}')"
        )


class CreateOp(Operation):
    real = Operand(c.FLOAT)
    imaginary = Operand(c.FLOAT)
    complex = Result(_COMPLEX)


CREATE = define(
    "complex.create",
    CreateOp,
    "$real `,` $imaginary attr-dict `:` type($complex)",
    traits.TOTAL,
    traits.all_types_match("real", "imaginary"),
    _is_part("real", "complex", "real operand"),
)


class UnaryOp(Operation):
    complex = Operand(_COMPLEX)
    fastmath = Attr(FASTMATH, default=FASTMATH.get("none"))
    result = Result(_COMPLEX)


def _unary(name: str, *more: traits.Trait, result: c.Constraint[Type] = _COMPLEX) -> OpDef[UnaryOp]:
    format = f"$complex {_FLAGS} `:` type($complex)"
    return define(f"complex.{name}", UnaryOp, format, _BY_FLAGS, *more, result=result)


RE, IM, ABS, ANGLE = (
    _unary(name, _is_part("result", "complex", "result"), result=c.FLOAT)
    for name in ("re", "im", "abs", "angle")
)
NEG, CONJ = (_unary(name, traits.SAME_TYPE, traits.INVOLUTION) for name in ("neg", "conj"))
EXP, EXPM1, LOG, LOG1P, SQRT, RSQRT, SIGN, SIN, COS, TAN, TANH = (
    _unary(name, traits.SAME_TYPE)
    for name in "exp expm1 log log1p sqrt rsqrt sign sin cos tan tanh".split()  # noqa: SIM905
)


class BinaryOp(Operation):
    lhs = Operand(_COMPLEX)
    rhs = Operand(_COMPLEX)
    fastmath = Attr(FASTMATH, default=FASTMATH.get("none"))
    result = Result(_COMPLEX)


_BINARY = f"$lhs `,` $rhs {_FLAGS} `:` type($result)"
ADD, SUB, MUL, DIV, POW, ATAN2 = (
    define(f"complex.{name}", BinaryOp, _BINARY, _BY_FLAGS, traits.SAME_TYPE)
    for name in ("add", "sub", "mul", "div", "pow", "atan2")
)


class PowiOp(Operation):
    lhs = Operand(_COMPLEX)
    rhs = Operand(c.SIGNLESS_INTEGER)
    fastmath = OptionalAttr(FASTMATH)
    result = Result(_COMPLEX)


POWI = define(
    "complex.powi",
    PowiOp,
    f"{_BINARY} `,` type($rhs)",
    traits.PURE,
    traits.all_types_match("lhs", "result"),
)


class CompareOp(Operation):
    lhs = Operand(_COMPLEX)
    rhs = Operand(_COMPLEX)
    result = Result(c.I1)


EQ, NEQ = (
    define(
        f"complex.{name}",
        CompareOp,
        "$lhs `,` $rhs attr-dict `:` type($lhs)",
        traits.TOTAL,
        traits.all_types_match("lhs", "rhs"),
    )
    for name in ("eq", "neq")
)


class BitcastOp(Operation):
    operand = Operand()
    result = Result()


BITCAST = define(
    "complex.bitcast",
    BitcastOp,
    "$operand attr-dict `:` type($operand) `to` type($result)",
    traits.TOTAL,
)


@BITCAST.type_verifier
def verify_bitcast(op: BitcastOp) -> None:
    source, target = op.operand.type, op.result.type
    if source is target:
        return
    widths = [_width(op, source, "operand"), _width(op, target, "result")]
    if isinstance(source, ComplexType) == isinstance(target, ComplexType):
        raise op.error("requires that either input or output has a complex type")
    if widths[0] != widths[1]:
        raise op.error("casting bitwidths do not match")


def _width(op: Operation, type: Type, noun: str) -> int:
    if isinstance(type, ComplexType):
        return 2 * _width(op, type.element, noun)
    if not isinstance(type, (IntegerType, FloatType)):
        raise op.error(f"{noun} must be int/float/complex")
    return type.width


def materialize(attr: Attribute, type: Type, loc: Location) -> Operation | None:
    if isinstance(attr, ArrayAttr) and isinstance(type, ComplexType):
        return CONSTANT.build(loc, value=attr, result=type)
    return MATERIALIZERS["arith"](attr, type, loc)


MATERIALIZERS["complex"] = materialize
