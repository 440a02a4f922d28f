"""Expansions of the intrinsics on floats that OpenCL has no function for."""

from collections.abc import Callable
from itertools import pairwise

from pyopt.ir.core import Value
from pyopt.ir.types import I1, FloatType, IntegerType, Type
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.module import Function, Scalar, number
from pyopt.translate.llvm.types import (
    scalar,
    shaped_like,
    width,
)

# Takes the builder and the call's operands.
Expand = Callable[..., Value]


def call_intrinsic(name: str, b: Builder, *operands: Value) -> Value:
    """Of an intrinsic that SPIR-V has."""
    return b.call(Function(f"llvm.{name}", b.loc), operands, operands[0].type).result


def ieee_extreme(predicate: str, of_zeros: str) -> Expand:
    def expand(b: Builder, x: Value, y: Value) -> Value:
        """Unlike `minnum` and `maxnum`, it keeps a NaN, and puts -0 below +0."""
        bits = shaped_like(x.type, IntegerType.get(width(x.type)))
        tie = b.bitcast(b.binary(of_zeros, b.bitcast(x, bits), b.bitcast(y, bits)), x.type)
        result = b.select(b.compare("fcmp", predicate, x, y), x, y)
        result = b.select(b.compare("fcmp", "oeq", x, y), tie, result)
        return b.select(b.compare("fcmp", "uno", x, y), b.binary("fadd", x, y), result)

    return expand


def number_extreme(extreme: Expand, b: Builder, x: Value, y: Value) -> Value:
    """Like `minimum` or `maximum`, but a number wins over a NaN."""
    x = b.select(b.compare("fcmp", "uno", x, x), y, x)
    return extreme(b, x, b.select(b.compare("fcmp", "uno", y, y), x, y))


def is_in_class(b: Builder, x: Value, mask: Value) -> Value:
    """Each class is a range of bit patterns. The mask lists the two kinds of NaN, then the classes
    from negative infinity up to positive infinity."""
    float_type = scalar(x.type)
    assert isinstance(float_type, FloatType) and isinstance(mask, Scalar)
    format = float_type.format
    bits = b.bitcast(x, shaped_like(x.type, IntegerType.get(format.width)))
    magnitude = b.binary("and", bits, format.magnitude_mask)
    starts = [0, 1, 1 << format.fraction_bits, format.infinity, format.infinity + 1]
    positive = [(bits, start, end) for start, end in pairwise(starts)]
    negative = [
        (bits, start + format.sign_bit, end + format.sign_bit) for _, start, end in positive
    ]
    nans = [(magnitude, starts[-1], format.nan), (magnitude, format.nan, format.sign_bit)]
    result: Value = number(shaped_like(x.type, I1), False)
    for position, (value, start, end) in enumerate([*nans, *reversed(negative), *positive]):
        if mask.bits >> position & 1:
            is_inside = b.icmp("ult", b.binary("sub", value, start), end - start)
            result = b.binary("or", result, is_inside)
    return result


def rounded_to_integer(rounding: str, b: Builder, type: Type, x: Value) -> Value:
    return b.value("fptosi", type, call_intrinsic(rounding, b, x))


def saturated_to_integer(name: str, b: Builder, type: Type, x: Value) -> Value:
    """The limits are powers of two, which a float holds exactly, unless they are infinite to it."""
    float_type = scalar(x.type)
    assert isinstance(float_type, FloatType)
    beyond = 1 << width(type) - (name == "fptosi")
    lowest = -beyond if name == "fptosi" else 0
    result = b.value(name, type, x)
    for predicate, limit, value in [("ole", lowest, lowest), ("oge", beyond, beyond - 1)]:
        is_past = b.compare("fcmp", predicate, x, float_type.format.round(limit < 0, abs(limit)))
        result = b.select(is_past, number(type, value), result)
    return b.select(b.compare("fcmp", "ord", x, x), result, 0)
