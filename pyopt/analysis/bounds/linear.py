"""Linear forms over the unknowns of a program, in exact arithmetic.

Whatever is not linear becomes an unknown named by its structure, so that equal things cancel.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.ir import affine_expr as affine
from pyopt.ir.affine_expr import AffineBinary, AffineConstant, AffineDim, AffineExpr, AffineSymbol
from pyopt.ir.core import Value


class Dim(NamedTuple):
    """The size of one dimension of a shaped value."""

    value: Value
    position: int


class Quotient(NamedTuple):
    """`dividend floordiv divisor`, for a positive divisor."""

    dividend: Linear
    divisor: int


class Nonlinear(NamedTuple):
    kind: str  # of affine expression
    lhs: Linear
    rhs: Linear


# An integer value stands for its signed reading.
Quantity = Value | Dim
Unknown = Value | Dim | Quotient | Nonlinear


class Linear:
    """`a <= b` and the other comparisons give a *fact*: a form that is not negative."""

    __slots__ = ("terms", "constant")

    def __init__(self, terms: dict[Unknown, int], constant: int = 0) -> None:
        self.terms = terms
        self.constant = constant

    @staticmethod
    def of(unknown: Unknown | int) -> Linear:
        return Linear({}, unknown) if isinstance(unknown, int) else Linear({unknown: 1})

    @property
    def value(self) -> int | None:
        return None if self.terms else self.constant

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Linear):
            return False
        return self.constant == other.constant and self.terms == other.terms

    def __hash__(self) -> int:
        return hash((self.constant, frozenset(self.terms.items())))

    def __add__(self, other: Linear | int) -> Linear:
        return self._plus(other, 1)

    def __sub__(self, other: Linear | int) -> Linear:
        return self._plus(other, -1)

    def __mul__(self, other: Linear | int) -> Linear:
        factor = other if isinstance(other, int) else other.value
        if factor is not None:
            terms = {unknown: n * factor for unknown, n in self.terms.items() if factor}
            return Linear(terms, self.constant * factor)
        assert isinstance(other, Linear)
        return Linear.of(Nonlinear(affine.MUL, self, other)) if self.terms else other * self

    def __floordiv__(self, other: Linear | int) -> Linear:
        divisor = other if isinstance(other, int) else other.value
        if divisor is None or divisor <= 0:
            return Linear.of(Nonlinear(affine.FLOORDIV, self, Linear.of(0) + other))
        if any(n % divisor for n in self.terms.values()):
            return Linear.of(Quotient(self, divisor))
        terms = {unknown: n // divisor for unknown, n in self.terms.items()}
        return Linear(terms, self.constant // divisor)

    def __mod__(self, other: Linear | int) -> Linear:
        modulus = other if isinstance(other, int) else other.value
        if modulus is None or modulus <= 0:
            return Linear.of(Nonlinear(affine.MOD, self, Linear.of(0) + other))
        return self - self // modulus * modulus

    def ceildiv(self, other: Linear) -> Linear:
        if other.terms or other.constant <= 0:
            return Linear.of(Nonlinear(affine.CEILDIV, self, other))
        return (self + other - 1) // other

    def __ge__(self, other: Linear | int) -> Linear:
        return self - other

    def __gt__(self, other: Linear | int) -> Linear:
        return self - other - 1

    def __le__(self, other: Linear | int) -> Linear:
        return (self - other) * -1

    def __lt__(self, other: Linear | int) -> Linear:
        return (self <= other) - 1

    def equals(self, other: Linear | int) -> list[Linear]:
        return [self >= other, self <= other]

    def is_multiple_of(self, divisor: Linear) -> bool:
        """Whether that is plain from the form."""
        if divisor.value is not None:
            return divisor.value > 0 and self % divisor == Linear.of(0)
        rest = Linear(
            {unknown: n for unknown, n in self.terms.items() if not _has_factor(unknown, divisor)},
            self.constant,
        )
        unknown, n = next(iter(divisor.terms.items()))
        return rest == divisor * (rest.terms.get(unknown, 0) // n)

    @property
    def is_affine(self) -> bool:
        """Whether it multiplies and divides only by constants."""
        return all(map(is_affine, self.terms))

    def quantities(self) -> list[Quantity]:
        """The values and dimensions in the form, at any depth."""
        return [quantity for unknown in self.terms for quantity in quantities_in(unknown)]

    def _plus(self, other: Linear | int, sign: int) -> Linear:
        if isinstance(other, int):
            return Linear(self.terms, self.constant + sign * other)
        terms = self.terms.copy()
        for unknown, n in other.terms.items():
            terms[unknown] = terms.get(unknown, 0) + sign * n
            if not terms[unknown]:
                del terms[unknown]
        return Linear(terms, self.constant + sign * other.constant)


def _has_factor(unknown: Unknown, factor: Linear) -> bool:
    if not isinstance(unknown, Nonlinear) or unknown.kind != affine.MUL:
        return False
    return factor in (unknown.lhs, unknown.rhs)


def is_affine(unknown: Unknown) -> bool:
    if isinstance(unknown, Quotient):
        return unknown.dividend.is_affine
    return not isinstance(unknown, Nonlinear)


def quantities_in(unknown: Unknown) -> list[Quantity]:
    if isinstance(unknown, Quotient):
        return unknown.dividend.quantities()
    if isinstance(unknown, Nonlinear):
        return unknown.lhs.quantities() + unknown.rhs.quantities()
    return [unknown]


def value_of(quantity: Quantity) -> Value:
    return quantity.value if isinstance(quantity, Dim) else quantity


def from_affine(expr: AffineExpr, dims: Sequence[Linear], symbols: Sequence[Linear]) -> Linear:
    if isinstance(expr, AffineConstant):
        return Linear.of(expr.value)
    if isinstance(expr, AffineDim):
        return dims[expr.position]
    if isinstance(expr, AffineSymbol):
        return symbols[expr.position]
    assert isinstance(expr, AffineBinary)
    lhs, rhs = from_affine(expr.lhs, dims, symbols), from_affine(expr.rhs, dims, symbols)
    if expr.kind == affine.ADD:
        return lhs + rhs
    if expr.kind == affine.MUL:
        return lhs * rhs
    if expr.kind == affine.MOD:
        return lhs % rhs
    return lhs // rhs if expr.kind == affine.FLOORDIV else lhs.ceildiv(rhs)


def to_affine(form: Linear, symbols: Sequence[Quantity]) -> AffineExpr:
    """For a form that `is_affine`."""

    def factor(unknown: Unknown) -> AffineExpr:
        if isinstance(unknown, Quotient):
            return to_affine(unknown.dividend, symbols) // unknown.divisor
        assert not isinstance(unknown, Nonlinear)
        return affine.symbol(symbols.index(unknown))

    plain = [unknown for unknown in symbols if unknown in form.terms]
    expr = affine.constant(0)
    for unknown in [*plain, *[unknown for unknown in form.terms if unknown not in plain]]:
        expr += factor(unknown) * form.terms[unknown]
    return expr + form.constant
