"""Builds a bound of a value or dimension as IR."""

from __future__ import annotations

from typing import Any

from pyopt.analysis.bounds import Bounds, Dim, Linear, Quantity
from pyopt.analysis.bounds.linear import to_affine
from pyopt.dialects import affine, arith, memref, tensor
from pyopt.ir import affine_expr
from pyopt.ir.affine_expr import AffineBinary, AffineConstant, AffineExpr, AffineSymbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.ir.definition import OpDef
from pyopt.ir.types import INDEX, TensorType
from pyopt.rewrite.builder import Builder

_ARITH_OPS: dict[str, OpDef[Any]] = {
    affine_expr.ADD: arith.ADDI,
    affine_expr.MUL: arith.MULI,
    affine_expr.FLOORDIV: arith.FLOORDIVSI,
    affine_expr.CEILDIV: arith.CEILDIVSI,
}


def reify(form: Linear, bounds: Bounds, builder: Builder, use_arith: bool = False) -> Value:
    """Emit the linear expression `form` as an `affine.apply`, or as arith ops if `use_arith`."""
    quantities = bounds.nearest_first(set(form.quantities()))
    operands = [_operand(quantity, builder) for quantity in quantities]
    expr = to_affine(form, quantities)
    if use_arith or not isinstance(expr, AffineBinary):
        return _with_arith(expr, operands, builder)
    return builder.value(affine.APPLY, operands, map=AffineMap.get(0, len(operands), [expr]))


def _operand(quantity: Quantity, builder: Builder) -> Value:
    if isinstance(quantity, Dim):
        dim = tensor.DIM if isinstance(quantity.value.type, TensorType) else memref.DIM
        return builder.value(dim, quantity.value, builder.constant(quantity.position))
    if quantity.type is INDEX:
        return quantity
    return builder.value(arith.INDEX_CAST, quantity, result=INDEX)


def _with_arith(expr: AffineExpr, symbols: list[Value], builder: Builder) -> Value:
    if isinstance(expr, AffineConstant):
        return builder.constant(expr.value)
    if isinstance(expr, AffineSymbol):
        return symbols[expr.position]
    assert isinstance(expr, AffineBinary)
    lhs, rhs = _with_arith(expr.lhs, symbols, builder), _with_arith(expr.rhs, symbols, builder)
    if expr.kind != affine_expr.MOD:
        return builder.value(_ARITH_OPS[expr.kind], lhs, rhs)
    multiple = builder.value(arith.MULI, builder.value(arith.FLOORDIVSI, lhs, rhs), rhs)
    return builder.value(arith.SUBI, lhs, multiple)
