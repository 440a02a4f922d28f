"""The math dialect's ops: their syntax and what they accept."""

from __future__ import annotations

from pyopt.dialects.arith.ops import (
    FASTMATH_FORMAT,
    INT_LIKE,
    POISON_BY_FASTMATH,
    UNIFORM,
    BinaryOp,
    FastMathOp,
    FloatBinaryOp,
    FloatUnaryOp,
    float_binary,
    float_unary,
    gives_bools,
)
from pyopt.ir import constraints as c
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef, define
from pyopt.ir.fields import Operand, Result
from pyopt.ir.traits import (
    ELEMENTWISE,
    NO_EFFECTS,
    NO_POISON,
    PURE,
    SAME_SHAPE,
    TOTAL,
    Named,
    Trait,
    all_types_match,
)

_ON_FLOATS = Trait(PURE, POISON_BY_FASTMATH)
_FLAGS_AND_TYPE = f"{FASTMATH_FORMAT} attr-dict `:` type($result)"

_FUNCTIONS = """
    absf ceil floor round roundeven trunc sqrt rsqrt cbrt exp exp2 expm1 log log2 log10 log1p
    sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc
"""
# By name, such as "sqrt".
FLOAT_UNARY = {name: float_unary(f"math.{name}") for name in _FUNCTIONS.split()}
FLOAT_BINARY = {name: float_binary(f"math.{name}") for name in ("atan2", "copysign", "powf")}


class FmaOp(FastMathOp):
    a = Operand(c.FLOAT_LIKE)
    b = Operand(c.FLOAT_LIKE)
    result = Result(c.FLOAT_LIKE)
    c = Operand(c.FLOAT_LIKE)


class ClampFOp(FastMathOp):
    value = Operand(c.FLOAT_LIKE)
    min = Operand(c.FLOAT_LIKE)
    max = Operand(c.FLOAT_LIKE)
    result = Result(c.FLOAT_LIKE)


class SincosOp(FastMathOp):
    operand = Operand(c.FLOAT_LIKE)
    sin = Result(c.FLOAT_LIKE)
    cos = Result(c.FLOAT_LIKE)


FMA = define("math.fma", FmaOp, f"$a `,` $b `,` $c {_FLAGS_AND_TYPE}", _ON_FLOATS, UNIFORM)
CLAMPF = define(
    "math.clampf",
    ClampFOp,
    f"$value `to` ` ` `[` $min `,` $max `]` {_FLAGS_AND_TYPE}",
    _ON_FLOATS,
    UNIFORM,
)
SINCOS = define(
    "math.sincos",
    SincosOp,
    f"$operand {FASTMATH_FORMAT} attr-dict `:` type($operand)",
    _ON_FLOATS,
    all_types_match("operand", "sin", "cos"),
    SAME_SHAPE,
    ELEMENTWISE,
    Named("sin", "cos"),
)
FPOWI = define(
    "math.fpowi",
    FloatBinaryOp,
    f"$lhs `,` $rhs {FASTMATH_FORMAT} attr-dict `:` type($lhs) `,` type($rhs)",
    _ON_FLOATS,
    all_types_match("lhs", "result"),
    SAME_SHAPE,
    ELEMENTWISE,
    rhs=INT_LIKE,
)


def _classification(name: str) -> OpDef[FloatUnaryOp]:
    format = "$operand attr-dict `:` type($operand)"
    traits = (_ON_FLOATS, gives_bools("operand"), ELEMENTWISE)
    return define(f"math.{name}", FloatUnaryOp, format, *traits, result=c.BOOL_LIKE)


ISFINITE = _classification("isfinite")
ISINF = _classification("isinf")
ISNAN = _classification("isnan")
ISNORMAL = _classification("isnormal")


class IntegerUnaryOp(Operation):
    operand = Operand(INT_LIKE)
    result = Result(INT_LIKE)


def _integer_unary(name: str) -> OpDef[IntegerUnaryOp]:
    return define(
        f"math.{name}", IntegerUnaryOp, "$operand attr-dict `:` type($result)", TOTAL, UNIFORM
    )


ABSI = _integer_unary("absi")
CTLZ = _integer_unary("ctlz")
CTTZ = _integer_unary("cttz")
CTPOP = _integer_unary("ctpop")
IPOWI = define(
    "math.ipowi",
    BinaryOp,
    "$lhs `,` $rhs attr-dict `:` type($result)",
    NO_EFFECTS,  # zero to a negative power divides by zero
    UNIFORM,
    NO_POISON,
)
