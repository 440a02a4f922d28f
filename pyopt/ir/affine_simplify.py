"""Simplifies an affine expression by flattening it to a sum of terms and building it again.

    (d0 + 4) * 2 - d0 + (d1 * 8 + 8) mod 4    ->    d0 + 8

Terms come out in MLIR's order. Arithmetic is exact, and a symbolic divisor is positive, since a
program in which either fails is undefined.
"""

from __future__ import annotations

from functools import cache
from math import gcd
from typing import Final

from pyopt.ir.affine_expr import (
    ADD,
    FLOORDIV,
    MOD,
    MUL,
    AffineBinary,
    AffineConstant,
    AffineDim,
    AffineExpr,
    AffineSymbol,
    combine,
    constant,
    dim,
    fits_index,
    split_constant,
    summands,
    symbol,
)
from pyopt.ir.affine_map import AffineMap

# A column is (one of these, position). A local stands for a quotient or a non-linear term.
_DIM: Final = 0
_SYMBOL: Final = 1
_LOCAL: Final = 2
_UNIT: Final = (3, 0)

_LONGEST_CYCLE: Final = 8

_Column = tuple[int, int]
_Row = dict[_Column, int]  # the coefficient of each column


@cache
def simplify_map(map: AffineMap) -> AffineMap:
    """Repeating this always reaches a map that it leaves alone."""
    return map.with_results([simplify(r) if _leads_somewhere(r) else r for r in map.results])


def _leads_somewhere(expr: AffineExpr) -> bool:
    """Some semi-affine sums swap their terms for ever; MLIR's canonicalizer hangs on them."""
    later = expr
    for _ in range(_LONGEST_CYCLE):
        later = simplify(later)
        if later is expr:
            return False
    return True


@cache
def simplify(expr: AffineExpr) -> AffineExpr:
    if not expr.is_pure:
        expr = _cancel_symbols(expr)
    flattener = _Flattener()
    row = flattener.flatten(expr)
    if row is None:
        return expr
    rebuilt = flattener.rebuild(row)
    if expr.is_pure or rebuilt is expr:
        return rebuilt
    return flattener.rebuild(row, flattener.semi_affine_order(row))


@cache
def coefficients(expr: AffineExpr, num_dims: int, num_symbols: int) -> tuple[int, ...] | None:
    """The factor of each dimension and symbol, then the constant; None unless `expr` is linear."""
    flattener = _Flattener()
    row = flattener.flatten(expr)
    if row is None or flattener.locals:
        return None
    columns = [(_DIM, i) for i in range(num_dims)] + [(_SYMBOL, i) for i in range(num_symbols)]
    return tuple([row.get(column, 0) for column in [*columns, _UNIT]])


class _Flattener:
    def __init__(self) -> None:
        self.locals: list[AffineExpr] = []

    def flatten(self, expr: AffineExpr) -> _Row | None:
        """None if a constant divisor is not positive, or a coefficient overflows."""
        if isinstance(expr, AffineDim):
            return {(_DIM, expr.position): 1}
        if isinstance(expr, AffineSymbol):
            return {(_SYMBOL, expr.position): 1}
        if isinstance(expr, AffineConstant):
            return {_UNIT: expr.value}
        assert isinstance(expr, AffineBinary)
        lhs, rhs = self.flatten(expr.lhs), self.flatten(expr.rhs)
        if lhs is None or rhs is None:
            return None
        if expr.kind == ADD:
            row = _add(lhs, rhs)
        elif not isinstance(expr.rhs, AffineConstant):
            row = {self._local(combine(expr.kind, self.rebuild(lhs), self.rebuild(rhs))): 1}
        elif expr.kind == MUL:
            row = {column: factor * expr.rhs.value for column, factor in lhs.items()}
        elif expr.rhs.value > 0:
            row = self._divide(expr.kind, lhs, expr.rhs.value)
        else:
            return None
        return row if all(fits_index(factor) for factor in row.values()) else None

    def _divide(self, kind: str, row: _Row, divisor: int) -> _Row:
        common = gcd(divisor, *row.values())
        reduced = {column: factor // common for column, factor in row.items()}
        if common == divisor:
            return {} if kind == MOD else reduced
        dividend, rest = self.rebuild(reduced), constant(divisor // common)
        if kind == MOD:
            # x mod c = x - (x floordiv c) * c
            return _add(row, {self._local(combine(FLOORDIV, dividend, rest)): -divisor})
        return {self._local(combine(kind, dividend, rest)): 1}

    def _local(self, expr: AffineExpr) -> _Column:
        if expr not in self.locals:
            self.locals.append(expr)
        return _LOCAL, self.locals.index(expr)

    def _term(self, column: _Column) -> AffineExpr:
        kind, position = column
        if kind == _LOCAL:
            return self.locals[position]
        if column == _UNIT:
            return constant(1)
        return dim(position) if kind == _DIM else symbol(position)

    def rebuild(self, row: _Row, order: list[_Column] | None = None) -> AffineExpr:
        expr = constant(0)
        for column in order or sorted(row):
            expr += self._term(column) * row[column]
        return expr

    def semi_affine_order(self, row: _Row) -> list[_Column]:
        """Simple terms by position, as in `d0 + d0 * s0 + s0 + d1 * s1 + s1`, then the others."""

        def rank(column: _Column) -> tuple[int, ...]:
            kind, position = column
            if kind in (_DIM, _SYMBOL):
                return (0, position, 0 if kind == _DIM else 3)
            term = self._term(column)
            if kind == _LOCAL and isinstance(term, AffineBinary) and term.depth == 1:
                lhs, rhs = term.lhs, term.rhs
                if isinstance(lhs, AffineSymbol):
                    return (0, lhs.position, 4, position)
                if isinstance(lhs, AffineDim) and isinstance(rhs, AffineSymbol):
                    return (0, lhs.position, 2, rhs.position, position)
                if isinstance(lhs, AffineDim):
                    return (0, lhs.position, 1, -position)
            return (1, kind, position)

        return sorted(row, key=rank)


def _add(lhs: _Row, rhs: _Row) -> _Row:
    for column, factor in rhs.items():
        lhs[column] = lhs.get(column, 0) + factor
    return lhs


def _cancel_symbols(expr: AffineExpr) -> AffineExpr:
    """Carry out the divisions by a symbol that flattening cannot see through."""
    if not isinstance(expr, AffineBinary):
        return expr
    kind, lhs, rhs = expr.kind, _cancel_symbols(expr.lhs), _cancel_symbols(expr.rhs)
    if kind == MOD and (_is_rounded_down(lhs, rhs) or _exact_quotient(lhs, rhs)):
        return constant(0)
    quotient = _rounded_quotient(kind, lhs, rhs) if kind not in (ADD, MUL, MOD) else None
    return quotient or combine(kind, lhs, rhs)


def _is_rounded_down(expr: AffineExpr, modulus: AffineExpr) -> bool:
    """Whether `expr` is `x - x mod modulus`."""
    terms = summands(expr)
    for index, term in enumerate(terms):
        inner, factor = split_constant(term, MUL, 1)
        if factor == -1 and isinstance(inner, AffineBinary) and inner.kind == MOD:
            others = sum(terms[:index] + terms[index + 1 :], constant(0))
            if inner.rhs is modulus and simplify(others - inner.lhs) is constant(0):
                return True
    return False


def _exact_quotient(expr: AffineExpr, divisor: AffineExpr) -> AffineExpr | None:
    """`expr / divisor`, if the divisor is a symbol that is a factor of each term."""
    if not isinstance(divisor, AffineSymbol):
        return None
    if not isinstance(expr, AffineBinary):
        return constant(1) if expr is divisor else expr if expr is constant(0) else None
    lhs, rhs = _exact_quotient(expr.lhs, divisor), _exact_quotient(expr.rhs, divisor)
    if expr.kind == MUL:
        return lhs * expr.rhs if lhs else expr.lhs * rhs if rhs else None
    return combine(expr.kind, lhs, rhs) if lhs and rhs and expr.kind in (ADD, MOD) else None


def _rounded_quotient(kind: str, expr: AffineExpr, divisor: AffineExpr) -> AffineExpr | None:
    """((x * s) floordiv w + y * s) floordiv s -> x floordiv w + y

    Only one term of a sum may round, or their remainders could add up to a whole.
    """
    exact = _exact_quotient(expr, divisor)
    if exact or not isinstance(expr, AffineBinary) or expr.kind not in (kind, ADD):
        return exact
    lhs, rhs = _exact_quotient(expr.lhs, divisor), expr.rhs
    if expr.kind == kind:
        lhs = _rounded_quotient(kind, expr.lhs, divisor)
        return combine(kind, lhs, rhs) if lhs else None
    whole, other = (lhs, rhs) if lhs else (_exact_quotient(rhs, divisor), expr.lhs)
    part = _rounded_quotient(kind, other, divisor) if whole else None
    if not whole or not part:
        return None
    return whole + part if lhs else part + whole
