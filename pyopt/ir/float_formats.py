"""The binary layout of every float type, and exact conversion between bits and numbers."""

from __future__ import annotations

import math
from typing import Final

# How a format spends its special bit patterns.
IEEE: Final = "ieee"  # the top exponent holds infinities and NaNs
NAN_ALL_ONES: Final = "fn"  # no infinity; NaN is all ones
NAN_NEGATIVE_ZERO: Final = "fnuz"  # no infinity; NaN takes the place of -0
FINITE: Final = "finite"


class FloatFormat:
    """Bit patterns are plain unsigned ints; finite numbers are `significand * 2**exponent`."""

    def __init__(
        self,
        exponent_bits: int,
        fraction_bits: int,
        specials: str = IEEE,
        bias: int = 0,
        signed: bool = True,
        explicit_one: bool = False,
    ) -> None:
        self.fraction_bits = fraction_bits
        self.precision = fraction_bits + 1
        self.specials = specials
        self.bias = bias or (1 << (exponent_bits - 1)) - 1
        self.has_zero = fraction_bits > 0  # a format of exponents alone has no denormals
        self.stored_one = int(explicit_one) << fraction_bits
        self.exponent_shift = fraction_bits + int(explicit_one)
        self.top_exponent = (1 << exponent_bits) - 1
        self.magnitude_mask = (1 << (exponent_bits + self.exponent_shift)) - 1
        self.sign_bit = self.magnitude_mask + 1 if signed else 0
        self.width = exponent_bits + self.exponent_shift + int(signed)

        self.infinity = self.top_exponent << self.exponent_shift | self.stored_one
        self.nan = self.sign_bit if specials == NAN_NEGATIVE_ZERO else self.magnitude_mask
        self.largest = self.magnitude_mask - int(specials == NAN_ALL_ONES)
        if specials == IEEE:
            self.nan = self.infinity | 1 << (fraction_bits - 1)
            self.largest = (self.top_exponent << self.exponent_shift) - 1

    def is_negative(self, bits: int) -> bool:
        return bits & self.sign_bit != 0

    def is_finite(self, bits: int) -> bool:
        if self.specials == NAN_NEGATIVE_ZERO:
            return bits != self.nan
        magnitude = bits & self.magnitude_mask
        if magnitude >> self.exponent_shift and bits & self.stored_one != self.stored_one:
            return False  # x87 takes a number without its leading one for NaN
        return magnitude <= self.largest

    def is_infinite(self, bits: int) -> bool:
        return self.specials == IEEE and bits & self.magnitude_mask == self.infinity

    def is_nan(self, bits: int) -> bool:
        return not self.is_finite(bits) and not self.is_infinite(bits)

    def is_zero(self, bits: int) -> bool:
        return self.has_zero and bits & self.magnitude_mask == 0 and self.is_finite(bits)

    def split(self, bits: int) -> tuple[int, int]:
        """The magnitude of a finite number as (significand, exponent)."""
        biased = (bits & self.magnitude_mask) >> self.exponent_shift
        fraction = bits & ((1 << self.fraction_bits) - 1)
        if biased == 0 and self.has_zero:
            return fraction, 1 - self.bias - self.fraction_bits
        return fraction | 1 << self.fraction_bits, biased - self.bias - self.fraction_bits

    def round(self, negative: bool, numerator: int, denominator: int = 1) -> int:
        """The bits nearest to a ratio of non-negative integers, ties to even."""
        exponent = numerator.bit_length() - denominator.bit_length()
        if numerator << max(-exponent, 0) < denominator << max(exponent, 0):
            exponent -= 1
        unit = max(exponent, int(self.has_zero) - self.bias) - self.fraction_bits
        divisor = denominator << max(unit, 0)
        significand, rest = divmod(numerator << max(-unit, 0), divisor)
        if 2 * rest + (significand & 1) > divisor:
            significand += 1
        if significand >> self.precision:
            significand, unit = significand >> 1, unit + 1

        magnitude = significand
        if significand >> self.fraction_bits:
            biased = unit + self.fraction_bits + self.bias
            fraction = significand - (1 << self.fraction_bits)
            magnitude = biased << self.exponent_shift | self.stored_one | fraction
        if magnitude > self.largest:
            return self.overflow(negative)
        if magnitude == 0 and self.specials == NAN_NEGATIVE_ZERO:
            return 0
        return magnitude | (self.sign_bit if negative else 0)

    def overflow(self, negative: bool) -> int:
        """What stands for a number too large: infinity, else NaN, else the largest number."""
        magnitude = self.infinity if self.specials == IEEE else self.nan
        return magnitude | (self.sign_bit if negative else 0)

    def from_float(self, value: float) -> int:
        if math.isnan(value):
            return self.nan
        if math.isinf(value):
            return self.overflow(value < 0)
        numerator, denominator = abs(value).as_integer_ratio()
        return self.round(math.copysign(1.0, value) < 0, numerator, denominator)

    def to_float(self, bits: int) -> float:
        """Exact for every format up to f64; wider ones are rounded."""
        if self.is_nan(bits):
            return math.nan
        magnitude = math.inf
        if self.is_finite(bits):
            significand, exponent = self.split(bits)
            if significand.bit_length() + exponent <= 1024:
                magnitude = math.ldexp(float(significand), exponent)
        return -magnitude if self.is_negative(bits) else magnitude


FORMATS: Final = {
    "f16": FloatFormat(5, 10),
    "bf16": FloatFormat(8, 7),
    "tf32": FloatFormat(8, 10),
    "f32": FloatFormat(8, 23),
    "f64": FloatFormat(11, 52),
    "f80": FloatFormat(15, 63, explicit_one=True),
    "f128": FloatFormat(15, 112),
    "f8E5M2": FloatFormat(5, 2),
    "f8E4M3": FloatFormat(4, 3),
    "f8E3M4": FloatFormat(3, 4),
    "f8E4M3FN": FloatFormat(4, 3, NAN_ALL_ONES),
    "f8E5M2FNUZ": FloatFormat(5, 2, NAN_NEGATIVE_ZERO, bias=16),
    "f8E4M3FNUZ": FloatFormat(4, 3, NAN_NEGATIVE_ZERO, bias=8),
    "f8E4M3B11FNUZ": FloatFormat(4, 3, NAN_NEGATIVE_ZERO, bias=11),
    "f8E8M0FNU": FloatFormat(8, 0, NAN_ALL_ONES, signed=False),
    "f6E2M3FN": FloatFormat(2, 3, FINITE),
    "f6E3M2FN": FloatFormat(3, 2, FINITE),
    "f4E2M1FN": FloatFormat(2, 1, FINITE),
}
