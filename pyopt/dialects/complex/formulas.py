"""What each complex op computes, in terms of its operands' parts.

The lowering builds these formulas and the interpreter runs them. They avoid overflow and
cancellation where the textbook's would lose a result that can be represented.
"""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import Any, Final

from pyopt.dialects import arith, complex
from pyopt.dialects.complex.arithmetic import Complex, Condition, Number, Real
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.enums import EnumAttr

Formula = Callable[..., Complex | Number]


def add(z: Complex, w: Complex) -> Complex:
    return Complex(z.re + w.re, z.im + w.im)


def multiply(z: Complex, w: Complex) -> Complex:
    return Complex(z.re * w.re - z.im * w.im, z.im * w.re + z.re * w.im)


def _times_conjugate(z: Complex, w: Complex) -> Complex:
    return Complex(z.re * w.re + z.im * w.im, z.im * w.re - z.re * w.im)


def _scaled(z: Complex, factor: Real | float) -> Complex:
    return Complex(z.re * factor, z.im * factor)


def _over(z: Complex, divisor: Real) -> Complex:
    return Complex(z.re / divisor, z.im / divisor)


def _is_zero(z: Complex) -> Condition:
    return z.re.is_zero() & z.im.is_zero()


def _is_finite(z: Complex) -> Condition:
    return z.re.is_finite() & z.im.is_finite()


def divide_algebraically(z: Complex, w: Complex) -> Complex:
    """Short, but the square of `w` must not overflow or vanish."""
    return _over(_times_conjugate(z, w), w.re * w.re + w.im * w.im)


def divide(z: Complex, w: Complex) -> Complex:
    """By Smith's method. Where that gives no number, zeros and infinities divide as in C."""
    (a, b), (c, d) = z, w
    steep, flat = c / d, d / c
    by_im = _over(Complex(a * steep + b, b * steep - a), d + steep * c)
    by_re = _over(Complex(a + b * flat, b - a * flat), c + flat * d)
    quotient = abs(c).compare("olt", abs(d)).choose(by_im, by_re)

    z_is_infinite, z_direction = _infinity(z)
    w_is_infinite, w_direction = _infinity(w)
    limit = quotient
    for applies, value in [
        (w_is_infinite & _is_finite(z), _scaled(_times_conjugate(z, w_direction), 0.0)),
        (z_is_infinite & _is_finite(w), _scaled(_times_conjugate(z_direction, w), inf)),
        (_is_zero(w), _scaled(z, c.sign_on(inf))),
    ]:
        limit = applies.choose(value, limit)
    return (quotient.re.is_nan() & quotient.im.is_nan()).choose(limit, quotient)


def _infinity(z: Complex) -> tuple[Condition, Complex]:
    """Whether a part is infinite, and `z` with 1 for such a part and 0 for another."""
    re, im = z.re.is_infinite(), z.im.is_infinite()
    return re | im, Complex(z.re.sign_on(re.select(1.0, 0.0)), z.im.sign_on(im.select(1.0, 0.0)))


def _larger_and_smaller(a: Real, b: Real) -> tuple[Real, Real]:
    a, b = abs(a), abs(b)
    return a.apply(arith.MAXIMUMF, b), a.apply(arith.MINIMUMF, b)


def magnitude(z: Complex) -> Real:
    larger, smaller = _larger_and_smaller(*z)
    ratio = smaller / larger
    length = larger * (ratio * ratio + 1.0).call("sqrt")
    return length.is_nan().select(smaller, length)  # both are zero, or both are infinite


def angle(z: Complex) -> Real:
    return z.im.call("atan2", z.re)


def sign(z: Complex) -> Complex:
    return _is_zero(z).choose(z, _over(z, magnitude(z)))


def _product(a: Real, b: Real) -> Real:
    """Zero even if the other factor has overflowed."""
    product = a * b
    return (product.is_nan() & (a.is_zero() | b.is_zero())).select(0.0, product)


def exp(z: Complex) -> Complex:
    whole, root = z.re.call("exp"), (z.re * 0.5).call("exp")
    overflows = whole.is_infinite()

    def part(factor: Real) -> Real:
        return overflows.select(_product(_product(factor, root), root), whole * factor)

    return Complex(part(z.im.call("cos")), part(z.im.call("sin")))


def expm1(z: Complex) -> Complex:
    """cos(y) - 1 is -2 sin(y / 2)^2, which does not cancel."""
    half = (z.im * 0.5).call("sin")
    real = z.re.call("expm1") * z.im.call("cos") - half * half * 2.0
    return Complex(real, _product(z.re.call("exp"), z.im.call("sin")))


def log(z: Complex) -> Complex:
    return Complex(magnitude(z).call("log"), angle(z))


def log1p(z: Complex) -> Complex:
    """log(larger) + log(1 + ratio^2) / 2, where `larger - 1` is often the real part itself."""
    shifted = Complex(z.re + 1.0, z.im)
    larger, smaller = _larger_and_smaller(*shifted)
    excess = shifted.re.compare("ogt", abs(z.im)).select(z.re, larger - 1.0)
    ratio = smaller / larger
    correction = ratio.is_nan().select(0.0, (ratio * ratio).call("log1p") * 0.5)
    return Complex(excess.call("log1p") + correction, angle(shifted))


def sqrt(z: Complex) -> Complex:
    """The larger part is sqrt((|x| + |z|) / 2), scaled away from the ends of the range."""
    is_large = (abs(z.re) + abs(z.im)).compare("ogt", 1.0)
    scaled = _scaled(z, is_large.select(0.25, 4.0))
    larger = ((abs(scaled.re) + magnitude(scaled)) * 0.5).call("sqrt") * is_large.select(2.0, 0.5)
    smaller = larger.is_zero().select(0.0, abs(z.im) / (larger * 2.0))
    is_endless = z.im.is_infinite()
    larger, smaller = is_endless.select(inf, larger), is_endless.select(inf, smaller)
    is_left = z.re.compare("olt", 0.0)
    return Complex(is_left.select(smaller, larger), z.im.sign_on(is_left.select(larger, smaller)))


def _real(number: Real) -> Complex:
    return Complex(number, number.arithmetic.real(0.0))


def rsqrt(z: Complex) -> Complex:
    return divide(_real(z.re.arithmetic.real(1.0)), sqrt(z))


def sin(z: Complex) -> Complex:
    x, y = z
    return Complex(_product(x.call("sin"), y.call("cosh")), x.call("cos") * y.call("sinh"))


def cos(z: Complex) -> Complex:
    x, y = z
    return Complex(x.call("cos") * y.call("cosh"), -_product(x.call("sin"), y.call("sinh")))


def tanh(z: Complex) -> Complex:
    """Kahan's formula."""
    x, y = z
    tangent, sine = y.call("tan"), x.call("sinh")
    stretched = (tangent * tangent + 1.0) * sine
    numerator, divisor = stretched * x.call("cosh"), stretched * sine + 1.0
    is_far = x.is_infinite() | numerator.is_infinite() | divisor.is_infinite()
    limit = Complex(x.sign_on(1.0), tangent.sign_on(0.0))
    return is_far.choose(limit, _over(Complex(numerator, tangent), divisor))


def _times_i(z: Complex) -> Complex:
    return Complex(-z.im, z.re)


def _over_i(z: Complex) -> Complex:
    return Complex(z.im, -z.re)


def power(z: Complex, w: Complex) -> Complex:
    length, direction = magnitude(z), angle(z)
    size = length.call("powf", w.re) * (-_product(w.im, direction)).call("exp")
    phase = _product(w.re, direction) + _product(w.im, length.call("log"))
    return Complex(_product(size, phase.call("cos")), _product(size, phase.call("sin")))


def integer_power(z: Complex, n: Number) -> Complex:
    arithmetic = n.arithmetic
    exponent = arithmetic.compute(arith.SITOFP, [n], arithmetic.type)
    return power(z, _real(Real(arithmetic, exponent, arithmetic.type)))


def atan2(y: Complex, x: Complex) -> Complex:
    """-i log((x + iy) / sqrt(x^2 + y^2))"""
    return _over_i(log(divide(add(x, _times_i(y)), sqrt(add(multiply(x, x), multiply(y, y))))))


# Every implementation gives the same bits for these.
EXACT: Final[dict[OpDef[Any], Formula]] = {
    complex.ADD: add,
    complex.SUB: lambda z, w: Complex(z.re - w.re, z.im - w.im),
    complex.MUL: multiply,
    complex.NEG: lambda z: Complex(-z.re, -z.im),
    complex.CONJ: lambda z: Complex(z.re, -z.im),
    complex.EQ: lambda z, w: z.re.compare("oeq", w.re) & z.im.compare("oeq", w.im),
    complex.NEQ: lambda z, w: z.re.compare("une", w.re) | z.im.compare("une", w.im),
}
FORMULAS: Final[dict[OpDef[Any], Formula]] = {
    **EXACT,
    complex.DIV: divide,
    complex.ABS: magnitude,
    complex.ANGLE: angle,
    complex.SIGN: sign,
    complex.EXP: exp,
    complex.EXPM1: expm1,
    complex.LOG: log,
    complex.LOG1P: log1p,
    complex.SQRT: sqrt,
    complex.RSQRT: rsqrt,
    complex.SIN: sin,
    complex.COS: cos,
    complex.TAN: lambda z: _over_i(tanh(_times_i(z))),
    complex.TANH: tanh,
    complex.POW: power,
    complex.POWI: integer_power,
    complex.ATAN2: atan2,
}


def flags_for_steps(op: Operation) -> EnumAttr:
    """An inexact formula meets NaN and infinity on the way, which `op`'s flags may rule out."""
    flags = op.attrs.get("fastmath")
    bits = flags.value if isinstance(flags, EnumAttr) else 0
    numbers = arith.FASTMATH.keywords.numbers
    promises = 0 if op.definition in EXACT else numbers["nnan"] | numbers["ninf"]
    return arith.FASTMATH.get(bits & ~promises)
