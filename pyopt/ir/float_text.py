"""Float literals. MLIR prints six digits if they are enough, else all digits, else hex bits."""

from __future__ import annotations

from typing import Final

from pyopt.ir.float_formats import FORMATS, FloatFormat

_DOUBLE: Final = FORMATS["f64"]
_FARTHEST_POWER: Final = 10_000  # of ten; beyond it, any literal overflows or underflows any format


def read_float(text: str, format: FloatFormat) -> int:
    """The bits of a decimal literal. MLIR rounds it to f64 first; a wider format is spared that."""
    if format.precision <= _DOUBLE.precision:
        return format.from_float(float(text))
    number, _, exponent = text.lower().partition("e")
    whole, _, fraction = number.partition(".")
    power = min(max(int(exponent or "0") - len(fraction), -_FARTHEST_POWER), _FARTHEST_POWER)
    return _round_decimal(text.startswith("-"), abs(int(whole + fraction)), power, format)


def format_float(bits: int, format: FloatFormat) -> str:
    """Text that both pyopt and mlir-opt read as these bits."""
    text = _format_as_mlir(bits, format)
    if format.precision <= _DOUBLE.precision or "." not in text:
        return text
    reads_back = read_float(text, format) == bits == format.from_float(float(text))
    return text if reads_back else f"0x{bits:X}"


def _round_decimal(negative: bool, digits: int, power: int, format: FloatFormat) -> int:
    return format.round(negative, digits * 10 ** max(power, 0), 10 ** max(-power, 0))


def _format_as_mlir(bits: int, format: FloatFormat) -> str:
    if not format.is_finite(bits):
        return f"0x{bits:X}"
    negative = format.is_negative(bits)
    sign = "-" if negative else ""
    if format.is_zero(bits):
        return sign + "0.000000e+00"
    significand, exponent = format.split(bits)

    digits, power = _decimal(significand, exponent, 6)
    if _round_decimal(negative, int(digits), power, format) == bits:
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
