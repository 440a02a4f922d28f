"""Writes affine expressions out as arith ops.

    (d0 + 1) mod 4   ->   %r = remsi (addi %d0, 1), 4;  select (%r < 0), (addi %r, 4), %r

The ops wrap and carry no overflow flags: simplification may reorder a sum so that a part of it
overflows where the whole does not.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any

from pyopt.dialects import arith
from pyopt.dialects.affine import ValueMap
from pyopt.dialects.common.value_map import inputs_of
from pyopt.ir.affine_expr import (
    ADD,
    CEILDIV,
    FLOORDIV,
    MOD,
    MUL,
    AffineBinary,
    AffineConstant,
    AffineExpr,
    constant_value,
)
from pyopt.ir.core import Value
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import error
from pyopt.rewrite.builder import Builder


def expand_map(b: Builder, applied: ValueMap) -> list[Value]:
    return [expand(b, applied, result) for result in applied.map.results]


def expand_extremum(b: Builder, applied: ValueMap, pick: OpDef[Any]) -> Value:
    """The map's results, reduced with `pick`: `arith.minsi` or `arith.maxsi`."""
    return reduce(lambda x, y: b.value(pick, x, y), expand_map(b, applied))


def expand(b: Builder, applied: ValueMap, expr: AffineExpr) -> Value:
    """`expr`, over the operands of `applied`."""
    if isinstance(expr, AffineConstant):
        return b.constant(expr.value)
    if not isinstance(expr, AffineBinary):
        return applied.operands[inputs_of(applied.map).index(expr)]
    divisor = constant_value(expr.rhs)
    if expr.kind not in (ADD, MUL) and divisor is not None and divisor <= 0:
        noun = "modulo" if expr.kind == MOD else "division"
        raise error(b.loc, f"{noun} by non-positive value is not supported")
    return _OPERATORS[expr.kind](b, expand(b, applied, expr.lhs), expand(b, applied, expr.rhs))


def compare(b: Builder, predicate: str, lhs: Value, rhs: Value) -> Value:
    return b.value(arith.CMPI, lhs, rhs, predicate=predicate)


def _add(b: Builder, x: Value, y: Value) -> Value:
    return b.value(arith.ADDI, x, y)


def _multiply(b: Builder, x: Value, y: Value) -> Value:
    return b.value(arith.MULI, x, y)


def _modulo(b: Builder, x: Value, y: Value) -> Value:
    """r = x % y;  r < 0 ? r + y : r"""
    remainder = b.value(arith.REMSI, x, y)
    is_negative = compare(b, "slt", remainder, b.constant(0))
    return b.value(arith.SELECT, is_negative, _add(b, remainder, y), remainder)


def _floor_divide(b: Builder, x: Value, y: Value) -> Value:
    """x < 0 ? -1 - (-1 - x) / y : x / y"""
    zero, minus_one = b.constant(0), b.constant(-1)
    is_negative = compare(b, "slt", x, zero)
    dividend = b.value(arith.SELECT, is_negative, b.value(arith.SUBI, minus_one, x), x)
    quotient = b.value(arith.DIVSI, dividend, y)
    return b.value(arith.SELECT, is_negative, b.value(arith.SUBI, minus_one, quotient), quotient)


def _ceil_divide(b: Builder, x: Value, y: Value) -> Value:
    """x <= 0 ? x / y : (x - 1) / y + 1, which never negates the most negative `x`"""
    zero, one = b.constant(0), b.constant(1)
    truncates = compare(b, "sle", x, zero)
    dividend = b.value(arith.SELECT, truncates, x, b.value(arith.SUBI, x, one))
    quotient = b.value(arith.DIVSI, dividend, y)
    return b.value(arith.SELECT, truncates, quotient, _add(b, quotient, one))


_OPERATORS: dict[str, Callable[[Builder, Value, Value], Value]] = {
    ADD: _add,
    MUL: _multiply,
    MOD: _modulo,
    FLOORDIV: _floor_divide,
    CEILDIV: _ceil_divide,
}
