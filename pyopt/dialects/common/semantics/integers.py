"""Two's complement arithmetic at any width.

Operands and results are signed values that fit `width`; the unsigned operations reinterpret them.
`flags` is a union of `NSW`, `NUW` and `EXACT`, each a promise that makes poison when it is broken.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Final

from pyopt.dialects.common.semantics import BrokenPromise, Poison, Undefined
from pyopt.ir.twos_complement import to_signed, to_unsigned

Unary = Callable[[int, int], int]  # (a, width)
Binary = Callable[[int, int, int], int]  # (a, b, width)
Comparison = Callable[[int, int, int], bool]

NSW: Final = 1  # no signed wrap
NUW: Final = 2  # no unsigned wrap
EXACT: Final = 4  # no remainder, and no set bit shifted out


def signed_min(width: int) -> int:
    return -((1 << width) >> 1)


def signed_max(width: int) -> int:
    return ((1 << width) - 1) >> 1


def fits_signed(value: int, width: int) -> bool:
    return value == to_signed(value, width)


def fits_unsigned(value: int, width: int) -> bool:
    return value >> width == 0


# Wrapping arithmetic


def _wrapped(signed: int, unsigned: int, width: int, flags: int) -> int:
    """From the exact results on the operands read as signed and as unsigned."""
    result = to_signed(signed, width)
    if flags & NSW and result != signed:
        raise BrokenPromise("signed overflow under nsw", result)
    if flags & NUW and not fits_unsigned(unsigned, width):
        raise BrokenPromise("unsigned overflow under nuw", result)
    return result


def _wrapping(exact: Callable[[int, int], int], a: int, b: int, width: int, flags: int) -> int:
    if not flags:
        return to_signed(exact(a, b), width)
    return _wrapped(exact(a, b), exact(to_unsigned(a, width), to_unsigned(b, width)), width, flags)


def add(a: int, b: int, width: int, flags: int = 0) -> int:
    return _wrapping(operator.add, a, b, width, flags)


def sub(a: int, b: int, width: int, flags: int = 0) -> int:
    return _wrapping(operator.sub, a, b, width, flags)


def mul(a: int, b: int, width: int, flags: int = 0) -> int:
    return _wrapping(operator.mul, a, b, width, flags)


def negate(a: int, width: int) -> int:
    return to_signed(-a, width)


def absolute(a: int, width: int) -> int:
    """The least value is its own absolute value."""
    return to_signed(abs(a), width)


def carry(a: int, b: int, width: int) -> bool:
    """Whether the unsigned sum overflows."""
    return not fits_unsigned(to_unsigned(a, width) + to_unsigned(b, width), width)


def mul_high_signed(a: int, b: int, width: int) -> int:
    return to_signed(a * b >> width, width)


def mul_high_unsigned(a: int, b: int, width: int) -> int:
    return to_signed(to_unsigned(a, width) * to_unsigned(b, width) >> width, width)


def power(base: int, exponent: int, width: int) -> int:
    """A negative exponent divides, rounding toward zero."""
    if exponent >= 0:
        return to_signed(pow(base, exponent, 1 << width), width)
    _require_divisor(base)
    return (base if exponent % 2 else 1) if abs(base) == 1 else 0


# Division


def _require_divisor(b: int) -> None:
    if b == 0:
        raise Undefined("division by zero")


def _require_signed_quotient(a: int, b: int, width: int) -> None:
    _require_divisor(b)
    if b == -1 and a == signed_min(width):
        raise Undefined("signed division overflow")


def _quotient(quotient: int, remainder: int, flags: int) -> int:
    if flags & EXACT and remainder:
        raise BrokenPromise("an exact operation has a remainder", quotient)
    return quotient


def div_unsigned(a: int, b: int, width: int, flags: int = 0) -> int:
    _require_divisor(b)
    quotient, remainder = divmod(to_unsigned(a, width), to_unsigned(b, width))
    return _quotient(to_signed(quotient, width), remainder, flags)


def div_signed(a: int, b: int, width: int, flags: int = 0) -> int:
    """Rounds toward zero."""
    _require_signed_quotient(a, b, width)
    return _quotient(a // b if (a < 0) == (b < 0) else -(-a // b), a % b, flags)


def ceil_div_unsigned(a: int, b: int, width: int) -> int:
    _require_divisor(b)
    return to_signed(-(-to_unsigned(a, width) // to_unsigned(b, width)), width)


def ceil_div_signed(a: int, b: int, width: int) -> int:
    _require_signed_quotient(a, b, width)
    return -(-a // b)


def floor_div_signed(a: int, b: int, width: int) -> int:
    _require_signed_quotient(a, b, width)
    return a // b


def rem_unsigned(a: int, b: int, width: int) -> int:
    _require_divisor(b)
    return to_signed(to_unsigned(a, width) % to_unsigned(b, width), width)


def rem_signed(a: int, b: int, width: int) -> int:
    """Has the sign of `a`. Undefined wherever the quotient is."""
    return a - b * div_signed(a, b, width)


def mod_signed(a: int, b: int, width: int) -> int:
    """Has the sign of `b`. Undefined wherever the quotient is."""
    return a - b * floor_div_signed(a, b, width)


# Bits


def bit_and(a: int, b: int, width: int) -> int:
    return a & b


def bit_or(a: int, b: int, width: int) -> int:
    return a | b


def bit_xor(a: int, b: int, width: int) -> int:
    return a ^ b


def bit_not(a: int, width: int) -> int:
    return to_signed(~a, width)


def _require_shift(amount: int, width: int) -> None:
    if not 0 <= amount < width:
        raise Poison("the shift amount is not less than the width")


def shift_left(a: int, amount: int, width: int, flags: int = 0) -> int:
    _require_shift(amount, width)
    return _wrapping(operator.lshift, a, amount, width, flags)


def shift_right_signed(a: int, amount: int, width: int, flags: int = 0) -> int:
    _require_shift(amount, width)
    return _quotient(to_signed(a >> amount, width), to_unsigned(a, amount), flags)


def shift_right_unsigned(a: int, amount: int, width: int, flags: int = 0) -> int:
    return shift_right_signed(to_unsigned(a, width), amount, width, flags)


def count_ones(a: int, width: int) -> int:
    return to_signed(to_unsigned(a, width).bit_count(), width)


def count_leading_zeros(a: int, width: int) -> int:
    return to_signed(width - to_unsigned(a, width).bit_length(), width)


def count_trailing_zeros(a: int, width: int) -> int:
    return count_ones(~a & (a - 1), width)


# Order


def _signed(compare: Callable[[int, int], bool]) -> Comparison:
    return lambda a, b, width: compare(a, b)


def _unsigned(compare: Callable[[int, int], bool]) -> Comparison:
    return lambda a, b, width: compare(to_unsigned(a, width), to_unsigned(b, width))


# By the keyword of `arith.cmpi` and `index.cmp`, in the order of their numbers.
COMPARISONS: Final[dict[str, Comparison]] = {
    "eq": _signed(operator.eq),
    "ne": _signed(operator.ne),
    "slt": _signed(operator.lt),
    "sle": _signed(operator.le),
    "sgt": _signed(operator.gt),
    "sge": _signed(operator.ge),
    "ult": _unsigned(operator.lt),
    "ule": _unsigned(operator.le),
    "ugt": _unsigned(operator.gt),
    "uge": _unsigned(operator.ge),
}


def holds_for_equals(predicate: str) -> bool:
    return COMPARISONS[predicate](0, 0, 1)


def min_signed(a: int, b: int, width: int) -> int:
    return min(a, b)


def max_signed(a: int, b: int, width: int) -> int:
    return max(a, b)


def min_unsigned(a: int, b: int, width: int) -> int:
    return a if to_unsigned(a, width) < to_unsigned(b, width) else b


def max_unsigned(a: int, b: int, width: int) -> int:
    return a if to_unsigned(a, width) > to_unsigned(b, width) else b


# Casts


def cast_signed(a: int, width: int, new_width: int) -> int:
    """Extends with the sign, or truncates."""
    return to_signed(a, new_width)


def cast_unsigned(a: int, width: int, new_width: int) -> int:
    """Extends with zeros, or truncates."""
    return to_signed(to_unsigned(a, width), new_width)


def truncate(a: int, width: int, new_width: int, flags: int = 0) -> int:
    return _wrapped(a, to_unsigned(a, width), new_width, flags)
