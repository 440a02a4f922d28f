"""Lowers the math dialect to LLVM's intrinsics. What has none is left for `libm`.

%r = math.rsqrt %x : f32    ->    %s = llvm.intr.sqrt(%x)
                                  %r = llvm.fdiv %one, %s
"""

from __future__ import annotations

from math import inf
from typing import Any, Final

from pyopt.dialects import llvm, math
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import I32, Type
from pyopt.rewrite.context import NotApplicable
from pyopt.transforms.conversion.to_llvm import build
from pyopt.transforms.conversion.to_llvm.build import Builder, Row, by_rows
from pyopt.transforms.conversion.to_llvm.scalars import one_to_one
from pyopt.transforms.conversion.to_llvm.types import llvm_types

MATH: Final = PatternSet()

_SAME_NAME: Final = """
    ceil floor round roundeven trunc sqrt exp exp2 log log2 log10 sin cos tan asin acos atan sinh
    cosh tanh
"""
# Of `llvm.is.fpclass`, which has a bit for each kind of number and each sign.
_NAN, _INFINITE, _NORMAL, _FINITE = 0b11, 0b1000000100, 0b0100001000, 0b0111111000

# The intrinsic, and its attributes.
_INTRINSICS: Final[dict[OpDef[Any], tuple[str, dict[str, int]]]] = {
    **{math.FLOAT_UNARY[name]: (name, {}) for name in _SAME_NAME.split()},
    math.FLOAT_UNARY["absf"]: ("fabs", {}),
    math.FLOAT_BINARY["atan2"]: ("atan2", {}),
    math.FLOAT_BINARY["copysign"]: ("copysign", {}),
    math.FLOAT_BINARY["powf"]: ("pow", {}),
    math.FMA: ("fma", {}),
    math.CTPOP: ("ctpop", {}),
    math.CTLZ: ("ctlz", {"is_zero_poison": 0}),
    math.CTTZ: ("cttz", {"is_zero_poison": 0}),
    math.ABSI: ("abs", {"is_int_min_poison": 0}),
    math.ISNAN: ("is.fpclass", {"bit": _NAN}),
    math.ISINF: ("is.fpclass", {"bit": _INFINITE}),
    math.ISNORMAL: ("is.fpclass", {"bit": _NORMAL}),
    math.ISFINITE: ("is.fpclass", {"bit": _FINITE}),
}


@MATH.add(*_INTRINSICS)
def lower_to_intrinsic(op: Operation, b: Builder) -> list[Value]:
    build.require_llvm_floats(op)
    name, fields = _INTRINSICS[op.definition]
    return one_to_one(op, b, llvm.intrinsic(name), **fields)


@MATH.add(math.FPOWI)
def lower_fpowi(op: Operation, b: Builder) -> list[Value]:
    build.require_llvm_floats(op)
    if op.operands[1].type is not I32:
        raise NotApplicable("LLVM has code only for an exponent that is one 'i32'")
    return one_to_one(op, b, llvm.intrinsic("powi"))


class _Floats:
    """Makes float ops with the flags of `op`."""

    def __init__(self, op: Operation, b: Builder) -> None:
        build.require_llvm_floats(op)
        self.op, self.b, self.flags = op, b, build.fastmath_of(op)

    def __call__(self, kind: OpDef[Any] | str, *operands: Value, **fields: Any) -> Value:
        if isinstance(kind, str):
            return build.intrinsic(self.b, kind, *operands, fastmath=self.flags, **fields)
        return self.b.value(kind, *operands, fastmath=self.flags)

    def rows(self, lower: Row) -> list[Value]:
        return by_rows(self.op, self.b, lower)


@MATH.add(math.FLOAT_UNARY["rsqrt"])
def lower_rsqrt(op: Operation, b: Builder) -> list[Value]:
    f = _Floats(op, b)
    return f.rows(lambda x, types: f(llvm.FDIV, build.constant(b, 1, types[0]), f("sqrt", *x)))


@MATH.add(math.FLOAT_UNARY["log1p"])
def lower_log1p(op: Operation, b: Builder) -> list[Value]:
    if not llvm_types(b).options.approximate_log1p:
        raise NotApplicable("log(1 + x) is inexact near 0")
    f = _Floats(op, b)
    return f.rows(lambda x, types: f("log", f(llvm.FADD, build.constant(b, 1, types[0]), *x)))


@MATH.add(math.FLOAT_UNARY["expm1"])
def lower_expm1(op: Operation, b: Builder) -> list[Value]:
    """Kahan's formula: (exp(x) - 1) * x / log(exp(x)), since exp(x) - 1 cancels near 0."""
    f = _Floats(op, b)

    def lower(operands: list[Value], types: list[Type]) -> Value:
        (x,), (type,) = operands, types
        one, power = build.constant(b, 1, type), f("exp", x)
        rough = f(llvm.FSUB, power, one)
        if f.flags.has("afn"):
            return rough
        exact = f(llvm.FMUL, rough, f(llvm.FDIV, x, f("log", power)))
        for limit in (-1, inf):
            is_limit = build.compare(b, "oeq", rough, build.constant(b, limit, type))
            exact = build.select(b, is_limit, rough, exact)
        return build.select(b, build.compare(b, "oeq", power, one), x, exact)

    return f.rows(lower)


@MATH.add(math.CLAMPF)
def lower_clampf(op: Operation, b: Builder) -> list[Value]:
    f = _Floats(op, b)
    return f.rows(lambda x, _: f("maximum", f("minimum", x[0], x[2]), x[1]))


@MATH.add(math.SINCOS)
def lower_sincos(op: Operation, b: Builder) -> list[Value]:
    f = _Floats(op, b)
    return f.rows(
        lambda x, types: build.members(b, f("sincos", *x, result=llvm.StructType.get(types)))
    )
