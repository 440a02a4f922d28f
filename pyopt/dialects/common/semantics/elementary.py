"""The functions of C's `math.h` on float bits: evaluated in f64 by the host, then rounded.

Unlike the operations in `floats`, these are not correctly rounded, and nothing requires it.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Final

from pyopt.dialects.common.semantics import floats
from pyopt.ir.float_formats import FloatFormat


def _unary(
    function: Callable[[float], float],
    pole: Callable[[float], bool] = lambda x: False,
    is_odd: bool = False,
) -> floats.Unary:
    """Python raises where C returns NaN or infinity. At a `pole`, the function is infinite."""

    def evaluate(a: int, format: FloatFormat) -> int:
        if format.is_nan(a):
            return floats.quiet(a, format)
        x = format.to_float(a)
        if pole(x):
            return format.overflow(negative=x <= 0)
        try:
            return format.from_float(function(x))
        except OverflowError:
            return format.overflow(negative=is_odd and x < 0)
        except ValueError:
            return floats.invalid(format)

    return evaluate


def rsqrt(a: int, format: FloatFormat) -> int:
    return floats.div(format.from_float(1.0), floats.sqrt(a, format), format)


# By the name of the `math` op.
UNARY: Final[dict[str, floats.Unary]] = {
    "acos": _unary(math.acos),
    "acosh": _unary(math.acosh),
    "asin": _unary(math.asin),
    "asinh": _unary(math.asinh),
    "atan": _unary(math.atan),
    "atanh": _unary(math.atanh, pole=lambda x: abs(x) == 1),
    "cbrt": _unary(math.cbrt),
    "cos": _unary(math.cos),
    "cosh": _unary(math.cosh),
    "erf": _unary(math.erf),
    "erfc": _unary(math.erfc),
    "exp": _unary(math.exp),
    "exp2": _unary(math.exp2),
    "expm1": _unary(math.expm1),
    "log": _unary(math.log, pole=lambda x: x == 0),
    "log10": _unary(math.log10, pole=lambda x: x == 0),
    "log1p": _unary(math.log1p, pole=lambda x: x == -1),
    "log2": _unary(math.log2, pole=lambda x: x == 0),
    "sin": _unary(math.sin),
    "sinh": _unary(math.sinh, is_odd=True),
    "tan": _unary(math.tan),
    "tanh": _unary(math.tanh),
    "absf": floats.absolute,
    "sqrt": floats.sqrt,
    "rsqrt": rsqrt,
    "ceil": lambda a, format: floats.round_to_integral(a, format, floats.UPWARD),
    "floor": lambda a, format: floats.round_to_integral(a, format, floats.DOWNWARD),
    "round": lambda a, format: floats.round_to_integral(a, format, floats.NEAREST_AWAY),
    "roundeven": lambda a, format: floats.round_to_integral(a, format, floats.NEAREST_EVEN),
    "trunc": lambda a, format: floats.round_to_integral(a, format, floats.TOWARD_ZERO),
}


def atan2(a: int, b: int, format: FloatFormat) -> int:
    return format.from_float(math.atan2(format.to_float(a), format.to_float(b)))


def power(a: int, b: int, format: FloatFormat) -> int:
    x, y = format.to_float(a), format.to_float(b)
    try:
        return format.from_float(math.pow(x, y))
    except (OverflowError, ValueError):
        if x < 0 and not y.is_integer():
            return floats.invalid(format)
        return format.overflow(negative=format.is_negative(a) and y % 2 == 1)


def integer_power(a: int, exponent: int, format: FloatFormat) -> int:
    """By repeated squaring in the format itself, as LLVM's `powi` does it."""
    result = one = format.from_float(1.0)
    for position in range(abs(exponent).bit_length()):
        if abs(exponent) >> position & 1:
            result = floats.mul(result, a, format)
        a = floats.mul(a, a, format)
    return floats.div(one, result, format) if exponent < 0 else result


BINARY: Final[dict[str, floats.Binary]] = {
    "atan2": atan2,
    "copysign": floats.copy_sign,
    "powf": power,
}
