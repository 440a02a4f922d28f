"""Floats as MLIR prints them: six digits if they are enough, else all digits, else hex bits."""

from __future__ import annotations

from pyopt.ir.float_formats import FloatFormat


def format_float(bits: int, format: FloatFormat) -> str:
    if not format.is_finite(bits):
        return f"0x{bits:X}"
    negative = format.is_negative(bits)
    sign = "-" if negative else ""
    if format.is_zero(bits):
        return sign + "0.000000e+00"
    significand, exponent = format.split(bits)

    digits, power = _decimal(significand, exponent, 6)
    if format.round(negative, int(digits) * 10 ** max(power, 0), 10 ** max(-power, 0)) == bits:
        return f"{sign}{digits[0]}.{digits[1:]:0<6}e{power + len(digits) - 1:+03d}"

    precision = 2 + format.precision * 59 // 196
    digits, power = _decimal(significand, exponent, precision)
    whole = power + len(digits)  # digits before the point
    if power > 3 or whole > precision or whole < -2:
        return f"{sign}{digits[0]}.{digits[1:] or '0'}E{whole - 1:+d}"
    if power >= 0:
        return f"0x{bits:X}"  # without a point it would read as an integer
    if whole > 0:
        return f"{sign}{digits[:whole]}.{digits[whole:]}"
    return f"{sign}0.{'0' * -whole}{digits}"


def _decimal(significand: int, exponent: int, precision: int) -> tuple[str, int]:
    """At most `precision` digits and a power of ten.

    LLVM first cuts digits off by an estimate (196/59 bits a digit) and only then rounds half up,
    so its last digit is not always the nearest one. To print the same, so does this.
    """
    zeros = (significand & -significand).bit_length() - 1
    significand, exponent = significand >> zeros, exponent + zeros
    number: int = significand << exponent if exponent >= 0 else significand * 5**-exponent
    cut = max(number.bit_length() - (precision * 196 + 58) // 59, 0) * 59 // 196
    digits, power = str(number // 10**cut), min(exponent, 0) + cut
    if len(digits) > precision:
        power += len(digits) - precision
        digits = str(int(digits[:precision]) + int(digits[precision] >= "5"))
    stripped = digits.rstrip("0")
    return stripped, power + len(digits) - len(stripped)
