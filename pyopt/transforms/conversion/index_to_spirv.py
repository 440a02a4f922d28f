"""Rewrites index ops as SPIR-V ops on the target's integer type.

%sum = index.add %a, %b    ->    %sum = spirv.IAdd %a, %b : i32
"""

from __future__ import annotations

from typing import Any

from pyopt.dialects import index, spirv
from pyopt.dialects.spirv import constraints
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import INDEX, IntegerType, Type, bit_width
from pyopt.rewrite.context import Context
from pyopt.rewrite.conversion import ConversionRewriter, apply_conversion
from pyopt.rewrite.type_converter import TypeConverter

_PATTERNS = PatternSet()
_COUNTERPARTS: dict[OpDef[Any], OpDef[Any]] = {
    index.ADD: spirv.I_ADD,
    index.SUB: spirv.I_SUB,
    index.MUL: spirv.I_MUL,
    index.DIVS: spirv.S_DIV,
    index.DIVU: spirv.U_DIV,
    index.REMS: spirv.S_REM,
    index.REMU: spirv.U_MOD,
    index.MAXS: spirv.EXTENDED["GL.SMax"],
    index.MAXU: spirv.EXTENDED["GL.UMax"],
    index.MINS: spirv.EXTENDED["GL.SMin"],
    index.MINU: spirv.EXTENDED["GL.UMin"],
    index.SHL: spirv.SHIFT_LEFT_LOGICAL,
    index.SHRS: spirv.SHIFT_RIGHT_ARITHMETIC,
    index.SHRU: spirv.SHIFT_RIGHT_LOGICAL,
    index.AND: spirv.BITWISE_AND,
    index.OR: spirv.BITWISE_OR,
    index.XOR: spirv.BITWISE_XOR,
}


class _SpirvTypes(TypeConverter):
    def __init__(self, index_width: int) -> None:
        super().__init__()
        self.index = IntegerType.get(index_width)

    def counterpart(self, type: Type) -> Type | None:
        if type is INDEX:
            return self.index
        return type if constraints.SCALAR.admits(type) else None


def convert_index_to_spirv(root: Operation, context: Context, width: int) -> None:
    """Convert the index ops in `root`, for a target whose `index` has `width` bits."""
    apply_conversion(root, context, _PATTERNS, _SpirvTypes(width), is_illegal=lambda op: True)


def _constant(b: ConversionRewriter, value: int, type: Type = INDEX) -> Value:
    type = b.types.convert(type)
    return b.value(spirv.CONSTANT, value=IntegerAttr.get(value, type), result=type)


def _compare(b: ConversionRewriter, predicate: str, lhs: Value, rhs: Value) -> Value:
    return b.value(spirv.INTEGER_COMPARISONS[predicate], lhs, rhs)


@_PATTERNS.add(*_COUNTERPARTS)
def convert_directly(op: Operation, b: ConversionRewriter) -> Value:
    return b.value(_COUNTERPARTS[op.definition], *b.operands(op))


@_PATTERNS.add(index.CONSTANT, index.BOOL_CONSTANT)
def convert_constant(op: index.ConstantOp, b: ConversionRewriter) -> Value:
    return _constant(b, op.value.value, op.result.type)


@_PATTERNS.add(index.SIZEOF)
def convert_sizeof(op: Operation, b: ConversionRewriter) -> Value:
    return _constant(b, bit_width(b.types.convert(INDEX)))


@_PATTERNS.add(index.CMP)
def convert_cmp(op: index.CmpOp, b: ConversionRewriter) -> Value:
    return _compare(b, op.pred.keyword, *b.operands(op))


@_PATTERNS.add(index.CASTS, index.CASTU)
def convert_cast(op: Operation, b: ConversionRewriter) -> Value:
    (value,), type = b.operands(op), b.types.convert(op.result.type)
    is_signed = op.definition is index.CASTS
    if value.type is type:
        return value
    if bit_width(value.type) == 1:
        one = _constant(b, -1 if is_signed else 1, type)
        return b.value(spirv.SELECT, value, one, _constant(b, 0, type))
    if bit_width(type) == 1:
        one = _constant(b, 1)
        return _compare(b, "eq", b.value(spirv.BITWISE_AND, value, one), one)
    if bit_width(value.type) == bit_width(type):
        return b.value(spirv.BITCAST, value, result=type)
    return b.value(spirv.S_CONVERT if is_signed else spirv.U_CONVERT, value, result=type)


@_PATTERNS.add(index.CEILDIVU)
def convert_unsigned_ceiling(op: Operation, b: ConversionRewriter) -> Value:
    """n == 0 ? 0 : (n - 1) / m + 1"""
    n, m = b.operands(op)
    zero, one = _constant(b, 0), _constant(b, 1)
    quotient = b.value(spirv.I_ADD, b.value(spirv.U_DIV, b.value(spirv.I_SUB, n, one), m), one)
    return b.value(spirv.SELECT, _compare(b, "eq", n, zero), zero, quotient)


@_PATTERNS.add(index.CEILDIVS, index.FLOORDIVS)
def convert_rounded_quotient(op: Operation, b: ConversionRewriter) -> Value:
    """n / m, adjusted by one if truncation rounded the wrong way. Nothing here overflows."""
    n, m = b.operands(op)
    upward, zero = op.definition is index.CEILDIVS, _constant(b, 0)
    quotient = b.value(spirv.S_DIV, n, m)
    is_inexact = _compare(b, "ne", b.value(spirv.I_MUL, quotient, m), n)
    signs = [_compare(b, "slt", value, zero) for value in (n, m)]
    rounds_wrong_way = b.value(spirv.LOGICAL_EQUAL if upward else spirv.LOGICAL_NOT_EQUAL, *signs)
    adjusted = b.value(spirv.I_ADD, quotient, _constant(b, 1 if upward else -1))
    return b.value(
        spirv.SELECT, b.value(spirv.LOGICAL_AND, is_inexact, rounds_wrong_way), adjusted, quotient
    )
