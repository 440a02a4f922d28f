"""IEEE arithmetic in any float format, on bits, computed exactly and rounded once.

A NaN operand comes out quieted, the first if there are two; an invalid operation gives the
format's positive NaN. In a format that has no NaN, it gives poison.
"""

from __future__ import annotations

from collections.abc import Callable
from math import isqrt
from typing import Final

from pyopt.dialects.common.semantics import Poison, integers
from pyopt.ir.float_formats import FINITE, IEEE, NAN_NEGATIVE_ZERO, FloatFormat
from pyopt.ir.twos_complement import to_signed, to_unsigned

Unary = Callable[[int, FloatFormat], int]
Binary = Callable[[int, int, FloatFormat], int]

# The keywords of `arith.truncf`, in the order of their numbers.
NEAREST_EVEN: Final = "to_nearest_even"
DOWNWARD: Final = "downward"
UPWARD: Final = "upward"
TOWARD_ZERO: Final = "toward_zero"
NEAREST_AWAY: Final = "to_nearest_away"
ROUNDINGS: Final = (NEAREST_EVEN, DOWNWARD, UPWARD, TOWARD_ZERO, NEAREST_AWAY)


# Finite numbers as exact values: `significand * 2**exponent`, the significand signed.


def _exact(a: int, format: FloatFormat) -> tuple[int, int]:
    significand, exponent = format.split(a)
    return -significand if format.is_negative(a) else significand, exponent


def _aligned(a: tuple[int, int], b: tuple[int, int]) -> tuple[int, int, int]:
    """Both significands at one exponent, and that exponent."""
    exponent = min(a[1], b[1])
    return a[0] << (a[1] - exponent), b[0] << (b[1] - exponent), exponent


def _rounded(
    negative: bool, magnitude: int, exponent: int, format: FloatFormat, divisor: int = 1
) -> int:
    if negative and not format.sign_bit:
        return invalid(format)
    return format.round(negative, magnitude << max(exponent, 0), divisor << max(-exponent, 0))


def _to_integer(significand: int, exponent: int, rounding: str) -> int:
    unit = 1 << max(-exponent, 0)
    below, rest = divmod(significand << max(exponent, 0), unit)
    if rounding == NEAREST_EVEN:
        return below + (2 * rest + (below & 1) > unit)
    if rounding == NEAREST_AWAY:
        return below + (2 * rest + (below >= 0) > unit)
    goes_up = rounding == UPWARD or (rounding == TOWARD_ZERO and below < 0)
    return below + (goes_up and rest > 0)


# Special values


def invalid(format: FloatFormat) -> int:
    """The result of an operation that has no numeric answer."""
    if format.specials == FINITE:
        raise Poison("the result is NaN, which the type does not have")
    return format.nan


def quiet(nan: int, format: FloatFormat) -> int:
    return nan | format.nan if format.specials == IEEE else nan


def _first_nan(format: FloatFormat, *operands: int) -> int | None:
    for operand in operands:
        if format.is_nan(operand):
            return quiet(operand, format)
    return None


def _zero(negative: bool, format: FloatFormat) -> int:
    return _rounded(negative, 0, 0, format)


def is_normal(a: int, format: FloatFormat) -> bool:
    return format.is_finite(a) and format.split(a)[0] >> format.fraction_bits != 0


# Signs


def negate(a: int, format: FloatFormat) -> int:
    if not format.sign_bit:
        return invalid(format)
    if format.specials == NAN_NEGATIVE_ZERO and a & format.magnitude_mask == 0:
        return a
    return a ^ format.sign_bit


def absolute(a: int, format: FloatFormat) -> int:
    return negate(a, format) if format.is_negative(a) else a


def copy_sign(a: int, b: int, format: FloatFormat) -> int:
    return a if format.is_negative(a) == format.is_negative(b) else negate(a, format)


# Arithmetic


def _sum(a: tuple[int, int], b: tuple[int, int], both_negative: bool, format: FloatFormat) -> int:
    x, y, exponent = _aligned(a, b)
    return _rounded(x + y < 0 or both_negative, abs(x + y), exponent, format)


def add(a: int, b: int, format: FloatFormat) -> int:
    if format.is_finite(a) and format.is_finite(b):
        return _sum(_exact(a, format), _exact(b, format), format.is_negative(a & b), format)
    if (nan := _first_nan(format, a, b)) is not None:
        return nan
    if a == negate(b, format):
        return invalid(format)
    return a if format.is_infinite(a) else b


def sub(a: int, b: int, format: FloatFormat) -> int:
    if format.is_finite(a) and format.is_finite(b):
        y, exponent = _exact(b, format)
        return _sum(_exact(a, format), (-y, exponent), format.is_negative(a & ~b), format)
    return add(a, b if format.is_nan(b) else negate(b, format), format)


def mul(a: int, b: int, format: FloatFormat) -> int:
    negative = format.is_negative(a ^ b)
    if format.is_finite(a) and format.is_finite(b):
        (x, x_exponent), (y, y_exponent) = format.split(a), format.split(b)
        return _rounded(negative, x * y, x_exponent + y_exponent, format)
    if (nan := _first_nan(format, a, b)) is not None:
        return nan
    return invalid(format) if format.is_zero(a) or format.is_zero(b) else format.overflow(negative)


def div(a: int, b: int, format: FloatFormat) -> int:
    if (nan := _first_nan(format, a, b)) is not None:
        return nan
    negative = format.is_negative(a ^ b)
    if format.is_infinite(b):
        return invalid(format) if format.is_infinite(a) else _zero(negative, format)
    if format.is_zero(b) and (format.is_zero(a) or format.specials != IEEE):
        return invalid(format)
    if format.is_zero(b) or format.is_infinite(a):
        return format.overflow(negative)
    (x, x_exponent), (y, y_exponent) = format.split(a), format.split(b)
    return _rounded(negative, x, x_exponent - y_exponent, format, divisor=y)


def rem(a: int, b: int, format: FloatFormat) -> int:
    """C's `fmod`: the result has the sign of `a`."""
    if (nan := _first_nan(format, a, b)) is not None:
        return nan
    if format.is_infinite(a) or format.is_zero(b):
        return invalid(format)
    if format.is_infinite(b):
        return a
    x, y, exponent = _aligned(format.split(a), format.split(b))
    return _rounded(format.is_negative(a), x % y, exponent, format)


def fma(a: int, b: int, c: int, format: FloatFormat) -> int:
    """`a * b + c`, rounded once."""
    if not (format.is_finite(a) and format.is_finite(b)):
        return add(mul(a, b, format), c, format)
    if not format.is_finite(c):
        return quiet(c, format) if format.is_nan(c) else c
    (x, x_exponent), (y, y_exponent) = _exact(a, format), _exact(b, format)
    product = (x * y, x_exponent + y_exponent)
    return _sum(product, _exact(c, format), format.is_negative((a ^ b) & c), format)


def sqrt(a: int, format: FloatFormat) -> int:
    if format.is_nan(a):
        return quiet(a, format)
    if format.is_negative(a) and not format.is_zero(a):
        return invalid(format)
    if format.is_zero(a) or format.is_infinite(a):
        return a
    significand, exponent = format.split(a)
    extra = 2 * (format.precision + 2) + exponent % 2
    root = isqrt(significand << extra)
    is_inexact = root * root != significand << extra
    return _rounded(False, root | is_inexact, (exponent - extra) // 2, format)


def round_to_integral(a: int, format: FloatFormat, rounding: str) -> int:
    if not format.is_finite(a):
        return quiet(a, format) if format.is_nan(a) else a
    return _rounded(
        format.is_negative(a), abs(_to_integer(*_exact(a, format), rounding)), 0, format
    )


# Order

EQUAL: Final = 1
GREATER: Final = 2
LESS: Final = 4
UNORDERED: Final = 8

# By the keyword of `arith.cmpf`, in the order of their numbers: the outcomes that make it true.
COMPARISONS: Final = {
    "false": 0,
    "oeq": EQUAL,
    "ogt": GREATER,
    "oge": GREATER | EQUAL,
    "olt": LESS,
    "ole": LESS | EQUAL,
    "one": LESS | GREATER,
    "ord": LESS | GREATER | EQUAL,
    "ueq": UNORDERED | EQUAL,
    "ugt": UNORDERED | GREATER,
    "uge": UNORDERED | GREATER | EQUAL,
    "ult": UNORDERED | LESS,
    "ule": UNORDERED | LESS | EQUAL,
    "une": UNORDERED | LESS | GREATER,
    "uno": UNORDERED,
    "true": UNORDERED | LESS | GREATER | EQUAL,
}


def order(a: int, b: int, format: FloatFormat) -> int:
    """`EQUAL`, `GREATER`, `LESS` or `UNORDERED`."""
    if format.is_nan(a) or format.is_nan(b):
        return UNORDERED
    x, y = _rank(a, format), _rank(b, format)
    return EQUAL if x == y else LESS if x < y else GREATER


def _rank(a: int, format: FloatFormat) -> int:
    magnitude = a & format.magnitude_mask
    return -magnitude if format.is_negative(a) else magnitude


def compare(predicate: str, a: int, b: int, format: FloatFormat) -> bool:
    return COMPARISONS[predicate] & order(a, b, format) != 0


def _is_below(a: int, b: int, format: FloatFormat) -> bool:
    """Like `<` on numbers, but -0 is below +0."""
    outcome = order(a, b, format)
    return outcome == LESS or (outcome == EQUAL and format.is_negative(a))


def minimum(a: int, b: int, format: FloatFormat) -> int:
    """NaN if either is."""
    if (nan := _first_nan(format, a, b)) is not None:
        return nan
    return a if _is_below(a, b, format) else b


def maximum(a: int, b: int, format: FloatFormat) -> int:
    """NaN if either is."""
    if (nan := _first_nan(format, a, b)) is not None:
        return nan
    return b if _is_below(a, b, format) else a


def clamp(a: int, low: int, high: int, format: FloatFormat) -> int:
    return maximum(minimum(a, high, format), low, format)


def min_number(a: int, b: int, format: FloatFormat) -> int:
    """The other operand if one is NaN."""
    return b if format.is_nan(a) else a if format.is_nan(b) else minimum(a, b, format)


def max_number(a: int, b: int, format: FloatFormat) -> int:
    """The other operand if one is NaN."""
    return b if format.is_nan(a) else a if format.is_nan(b) else maximum(a, b, format)


# Casts


def convert(a: int, source: FloatFormat, target: FloatFormat, rounding: str = NEAREST_EVEN) -> int:
    negative = source.is_negative(a)
    if source.is_nan(a):
        return _converted_nan(a, source, target)
    if source.is_infinite(a):
        return target.overflow(negative)
    significand, exponent = _exact(a, source)
    leading = exponent + significand.bit_length() - 1
    unit = max(leading, int(target.has_zero) - target.bias) - target.fraction_bits
    magnitude = abs(_to_integer(significand, exponent - unit, rounding))
    result = _rounded(negative, magnitude, unit, target)
    saturates = rounding in (TOWARD_ZERO, UPWARD if negative else DOWNWARD)
    if saturates and not target.is_finite(result):
        return target.largest | (target.sign_bit if negative else 0)
    return result


def _converted_nan(a: int, source: FloatFormat, target: FloatFormat) -> int:
    """Keeps the sign, and as much of the payload as fits."""
    if source.specials != IEEE:
        return invalid(target)
    payload = to_unsigned(a, source.fraction_bits) << target.fraction_bits >> source.fraction_bits
    if target.specials == NAN_NEGATIVE_ZERO:
        payload = 0
    return invalid(target) | payload | (target.sign_bit if source.is_negative(a) else 0)


def converts_exactly(a: int, source: FloatFormat, target: FloatFormat) -> bool:
    """Whether `target` has the very same value."""
    try:
        return convert(convert(a, source, target), target, source) == a
    except Poison:
        return False


def includes(wide: FloatFormat, narrow: FloatFormat) -> bool:
    """Whether `wide` has every value of `narrow`."""
    extremes = [narrow.largest, narrow.largest | narrow.sign_bit, 1, 0, narrow.overflow(False)]
    return wide.precision >= narrow.precision and all(
        converts_exactly(a, narrow, wide) for a in extremes
    )


def from_signed(a: int, width: int, format: FloatFormat) -> int:
    return _rounded(a < 0, abs(a), 0, format)


def from_unsigned(a: int, width: int, format: FloatFormat) -> int:
    return from_signed(to_unsigned(a, width), width, format)


def truncated(a: int, format: FloatFormat) -> int:
    """The integer part of `a`, at no particular width."""
    if not format.is_finite(a):
        raise Poison("NaN or infinity has no integer value")
    return _to_integer(*_exact(a, format), TOWARD_ZERO)


def to_signed_integer(a: int, format: FloatFormat, width: int) -> int:
    value = truncated(a, format)
    if not integers.fits_signed(value, width):
        raise Poison("the float does not fit the integer type")
    return value


def to_unsigned_integer(a: int, format: FloatFormat, width: int) -> int:
    value = truncated(a, format)
    if not integers.fits_unsigned(value, width):
        raise Poison("the float does not fit the integer type")
    return to_signed(value, width)
