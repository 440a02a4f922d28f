"""The range of each function in `semantics.integers`, and so of every op that computes one."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial
from typing import Final

from pyopt.analysis.ranges.int_range import IntRange
from pyopt.dialects.common.semantics import integers
from pyopt.ir.twos_complement import to_signed, to_unsigned

Ends = tuple[int, int]


def extremes(function: Callable[[int, int], int], a: Ends, b: Ends) -> Ends:
    """Of a function that only rises or only falls in each operand while the other is fixed."""
    corners = [function(x, y) for x in a for y in b]
    return min(corners), max(corners)


def clamped(ends: Ends, width: int, is_signed: bool = True) -> IntRange:
    """For a result that is poison or undefined where it does not fit."""
    least, greatest = IntRange.full(width).ends(is_signed)
    low, high = (min(max(end, least), greatest) for end in ends)
    return (IntRange.signed if is_signed else IntRange.unsigned)(low, high, width)


def _wrapped(signed: Ends, unsigned: Ends, width: int, flags: int) -> IntRange:
    """From the exact results on the operands read as signed and as unsigned."""
    a = clamped(signed, width) if flags & integers.NSW else IntRange.signed(*signed, width)
    if flags & integers.NUW:
        return a.intersection(clamped(unsigned, width, is_signed=False))
    return a.intersection(IntRange.unsigned(*unsigned, width))


def _wrapping(exact: Callable[[int, int], int], a: IntRange, b: IntRange, flags: int) -> IntRange:
    signed, unsigned = (extremes(exact, a.ends(sign), b.ends(sign)) for sign in (True, False))
    return _wrapped(signed, unsigned, a.width, flags)


def _shift_left(a: IntRange, amount: IntRange, flags: int) -> IntRange:
    if amount.umax >= a.width:
        return IntRange.full(a.width)
    by = amount.ends(False)
    signed, unsigned = (extremes(operator.lshift, a.ends(sign), by) for sign in (True, False))
    return _wrapped(signed, unsigned, a.width, flags)


def _shift_right(is_signed: bool, a: IntRange, amount: IntRange) -> IntRange:
    if amount.umax >= a.width:
        return IntRange.full(a.width)
    ends = extremes(operator.rshift, a.ends(is_signed), amount.ends(False))
    return clamped(ends, a.width, is_signed)


def _monotonic(function: integers.Binary, is_signed: bool, a: IntRange, b: IntRange) -> IntRange:
    """With a bit to spare, nothing overflows and an unsigned operand is a signed one."""
    ends = extremes(lambda x, y: function(x, y, a.width + 1), a.ends(is_signed), b.ends(is_signed))
    return clamped(ends, a.width, is_signed)


def _signed_quotient(function: integers.Binary, a: IntRange, b: IntRange) -> IntRange:
    return IntRange.full(a.width) if b.smin <= 0 <= b.smax else _monotonic(function, True, a, b)


def _unsigned_quotient(function: integers.Binary, a: IntRange, b: IntRange) -> IntRange:
    if not b.umax:
        return IntRange.full(a.width)
    return _monotonic(function, False, a, b._replace(umin=max(b.umin, 1)))


def remainders(dividend: Ends, divisor: Ends) -> Ends:
    """Of a division that rounds down, by a positive divisor."""
    (low, high), (least, greatest) = dividend, divisor
    if least == greatest and low // least == high // least:
        return low % least, high % least
    return 0, greatest - 1 if low < 0 else min(greatest - 1, high)


def _rem_unsigned(a: IntRange, b: IntRange) -> IntRange:
    if not b.umax:
        return IntRange.full(a.width)
    return IntRange.unsigned(*remainders(a.ends(False), b.ends(False)), a.width)


def _rem_signed(a: IntRange, b: IntRange) -> IntRange:
    if b.smin <= 0 <= b.smax:
        return IntRange.full(a.width)
    divisor = (b.smin, b.smax) if b.smin > 0 else (-b.smax, -b.smin)
    ends: list[int] = []
    if a.smax >= 0:
        ends += remainders((max(a.smin, 0), a.smax), divisor)
    if a.smin < 0:
        ends += [-end for end in remainders((max(-a.smax, 0), -a.smin), divisor)]
    return IntRange.signed(min(ends), max(ends), a.width)


def _known_bits(a: IntRange) -> Ends:
    """The bits that all its values start with, followed by zeros and by ones."""
    varying = (1 << (a.umin ^ a.umax).bit_length()) - 1
    return a.umin & ~varying, a.umax | varying


def _bitwise(function: Callable[[int, int], int], a: IntRange, b: IntRange) -> IntRange:
    return IntRange.unsigned(*extremes(function, _known_bits(a), _known_bits(b)), a.width)


def _xor(a: IntRange, b: IntRange) -> IntRange:
    (a_low, a_high), (b_low, b_high) = _known_bits(a), _known_bits(b)
    varying = (a_low ^ a_high) | (b_low ^ b_high)
    return IntRange.unsigned((a_low ^ b_low) & ~varying, (a_low ^ b_low) | varying, a.width)


def _bit_count(a: IntRange) -> IntRange:
    return IntRange.unsigned(0, a.width, a.width)


def cast(is_signed: bool, a: IntRange, width: int) -> IntRange:
    if width > a.width:
        return clamped(a.ends(is_signed), width, is_signed)
    # Truncation keeps the order of a range whose ends both lose the same amount.
    result = IntRange.full(width)
    low, high = to_signed(a.smin, width), to_signed(a.smax, width)
    if high - low == a.smax - a.smin:
        result = IntRange.signed(low, high, width)
    low, high = to_unsigned(a.umin, width), to_unsigned(a.umax, width)
    if high - low == a.umax - a.umin:
        result = result.intersection(IntRange.unsigned(low, high, width))
    return result


def compare(predicate: str, a: IntRange, b: IntRange) -> IntRange:
    """The range of an i1. `predicate` is a key of `integers.COMPARISONS`."""
    holds = integers.COMPARISONS[predicate]
    if predicate not in ("eq", "ne"):
        is_signed = predicate.startswith("s")
        ends = extremes(lambda x, y: holds(x, y, a.width), a.ends(is_signed), b.ends(is_signed))
        return IntRange.unsigned(int(ends[0]), int(ends[1]), 1)
    if a.smax < b.smin or b.smax < a.smin or a.umax < b.umin or b.umax < a.umin:
        return IntRange.exactly(int(predicate == "ne"), 1)
    is_same = a.number is not None and a.number == b.number
    return IntRange.exactly(int(predicate == "eq"), 1) if is_same else IntRange.full(1)


Rules = dict[Callable[..., int], Callable[..., IntRange]]

# (a, b, flags)
WRAPPING: Final[Rules] = {
    integers.add: partial(_wrapping, operator.add),
    integers.sub: partial(_wrapping, operator.sub),
    integers.mul: partial(_wrapping, operator.mul),
    integers.shift_left: _shift_left,
}
# (a, the result's width)
CASTS: Final[Rules] = {
    integers.cast_signed: partial(cast, True),
    integers.cast_unsigned: partial(cast, False),
    integers.truncate: partial(cast, True),
}
# (*operands)
PLAIN: Final[Rules] = {
    integers.div_signed: partial(_signed_quotient, integers.div_signed),
    integers.ceil_div_signed: partial(_signed_quotient, integers.ceil_div_signed),
    integers.floor_div_signed: partial(_signed_quotient, integers.floor_div_signed),
    integers.div_unsigned: partial(_unsigned_quotient, integers.div_unsigned),
    integers.ceil_div_unsigned: partial(_unsigned_quotient, integers.ceil_div_unsigned),
    integers.rem_signed: _rem_signed,
    integers.rem_unsigned: _rem_unsigned,
    integers.shift_right_signed: partial(_shift_right, True),
    integers.shift_right_unsigned: partial(_shift_right, False),
    integers.min_signed: partial(_monotonic, integers.min_signed, True),
    integers.max_signed: partial(_monotonic, integers.max_signed, True),
    integers.min_unsigned: partial(_monotonic, integers.min_unsigned, False),
    integers.max_unsigned: partial(_monotonic, integers.max_unsigned, False),
    integers.bit_and: partial(_bitwise, operator.and_),
    integers.bit_or: partial(_bitwise, operator.or_),
    integers.bit_xor: _xor,
    integers.count_ones: _bit_count,
    integers.count_leading_zeros: _bit_count,
    integers.count_trailing_zeros: _bit_count,
}


def range_of(
    function: Callable[..., int], operands: list[IntRange], width: int, flags: int = 0
) -> IntRange:
    """Of what `function` gives on any values in `operands`. The result has `width` bits."""
    if function in WRAPPING:
        return WRAPPING[function](*operands, flags)
    if function in CASTS:
        return CASTS[function](*operands, width)
    return PLAIN[function](*operands) if function in PLAIN else IntRange.full(width)
