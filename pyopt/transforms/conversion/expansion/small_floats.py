"""Rewrites casts to and from bf16, f8E8M0FNU and f4E2M1FN as integer arithmetic on the bits.

arith.extf %x : bf16 to f32   ->   bitcast(extui(bitcast(%x)) << 16)
"""

from __future__ import annotations

from itertools import pairwise
from typing import Any, Final

from pyopt.dialects import arith
from pyopt.ir.core import Value
from pyopt.ir.definition import OpDef
from pyopt.ir.enums import EnumAttr
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import (
    BF16,
    F16,
    F32,
    F64,
    I16,
    I32,
    FloatType,
    IntegerType,
    ShapedType,
    Type,
    bit_width,
    element_type,
    with_element,
)
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.conversion.expand_affine import compare

E8M0: Final = FloatType.get("f8E8M0FNU")
E2M1: Final = FloatType.get("f4E2M1FN")

EXPAND_BF16: Final = PatternSet()
EXPAND_E8M0: Final = PatternSet()
EXPAND_E2M1: Final = PatternSet()


def require_constants(type: Type) -> Type:
    """`type`, which must be one that a constant can have."""
    if isinstance(type, ShapedType) and not type.is_static:
        raise NotApplicable(f"the expansion needs constants, and there are none of '{type}'")
    return type


def bits_of(b: Builder, value: Value) -> Value:
    integer = IntegerType.get(bit_width(value.type))
    return b.value(arith.BITCAST, value, result=with_element(value.type, integer))


def resize_float(b: Builder, value: Value, type: Type, fastmath: EnumAttr | None = None) -> Value:
    """`value` as a float of `type`, which is its own or has another width."""
    if value.type is type:
        return value
    cast: OpDef[Any] = arith.EXTF if bit_width(type) > bit_width(value.type) else arith.TRUNCF
    return b.value(cast, value, result=type, fastmath=fastmath)


def _is_cast(op: arith.ExtFOp, source: Type | None, result: Type | None) -> bool:
    """Whether `op` converts between these element types. None stands for any."""
    if source not in (None, element_type(op.source.type)):
        return False
    if result not in (None, element_type(op.result.type)):
        return False
    require_constants(op.result.type)
    return True


def _require_default_rounding(op: arith.TruncFOp) -> None:
    if op.rounding_mode not in (None, arith.ROUNDING_MODE.get("to_nearest_even")):
        raise NotApplicable("the expansion rounds only to the nearest even number")


def _at_least(least: FloatType, op: arith.TruncFOp, b: Builder) -> Value:
    """The operand, as an f32 if its type is narrower than `least`."""
    if bit_width(op.source.type) >= least.width:
        return op.source
    return resize_float(b, op.source, with_element(op.source.type, F32), op.fastmath)


def _widened_bits(b: Builder, bits: Value) -> Value:
    return b.value(arith.EXTUI, bits, result=with_element(bits.type, I32))


def _narrowed_bits(b: Builder, bits: Value, like: Value) -> Value:
    integer = IntegerType.get(bit_width(like.type))
    return b.value(arith.TRUNCI, bits, result=with_element(bits.type, integer))


def _with_number(b: Builder, definition: OpDef[Any], value: Value, number: int) -> Value:
    return b.value(definition, value, b.constant(number, value.type))


def _from_f32_bits(b: Builder, bits: Value, op: arith.ExtFOp) -> Value:
    number = b.value(arith.BITCAST, bits, result=with_element(bits.type, F32))
    return resize_float(b, number, op.result.type, op.fastmath)


@EXPAND_BF16.add(arith.EXTF)
def extend_bf16(op: arith.ExtFOp, b: Rewriter) -> PatternResult:
    if not _is_cast(op, BF16, F32):
        return None
    bits = _widened_bits(b, bits_of(b, op.source))
    return _from_f32_bits(b, _with_number(b, arith.SHLI, bits, 16), op)


@EXPAND_BF16.add(arith.TRUNCF)
def truncate_to_bf16(op: arith.TruncFOp, b: Rewriter) -> PatternResult:
    """Round to nearest even: (bits + 0x7FFF + lowest kept bit) >> 16"""
    if not _is_cast(op, F32, BF16):
        return None
    _require_default_rounding(op)
    wide, narrow = with_element(op.source.type, I32), with_element(op.source.type, I16)
    is_nan = b.value(arith.CMPF, op.source, op.source, predicate="une")
    almost_half, nan = b.constant(0x7FFF, wide), b.constant(0x7FC0, narrow)
    shift, one = b.constant(16, wide), b.constant(1, wide)
    bits = bits_of(b, op.source)
    last_kept = b.value(arith.ANDI, b.value(arith.SHRUI, bits, shift), one)
    rounded = b.value(arith.ADDI, bits, b.value(arith.ADDI, last_kept, almost_half))
    kept = _narrowed_bits(b, b.value(arith.SHRUI, rounded, shift), op.result)
    return b.value(arith.BITCAST, b.value(arith.SELECT, is_nan, nan, kept), result=op.result.type)


@EXPAND_E8M0.add(arith.EXTF)
def extend_e8m0(op: arith.ExtFOp, b: Rewriter) -> PatternResult:
    """The byte is an f32's exponent, except that 255 is NaN and 0 is the subnormal 2^-127."""
    if not _is_cast(op, E8M0, None):
        return None
    byte, wide = bits_of(b, op.source), with_element(op.source.type, I32)
    byte_nan, nan, shift = b.constant(-1, byte.type), b.constant(-1, wide), b.constant(23, wide)
    bits = b.value(arith.SHLI, _widened_bits(b, byte), shift)
    if element_type(op.result.type) is not F16:  # where 2^-127 rounds to zero anyway
        is_least = compare(b, "eq", byte, b.constant(0, byte.type))
        bits = b.value(arith.SELECT, is_least, b.constant(1 << 22, wide), bits)
    return _from_f32_bits(b, b.value(arith.SELECT, compare(b, "eq", byte, byte_nan), nan, bits), op)


@EXPAND_E8M0.add(arith.TRUNCF)
def truncate_to_e8m0(op: arith.TruncFOp, b: Rewriter) -> PatternResult:
    """Keeps only the exponent, rounded up if the significand is at least 1.5."""
    if not _is_cast(op, None, E8M0):
        return None
    _require_default_rounding(op)
    source = _at_least(F32, op, b)
    type = element_type(source.type)
    if type is not F32 and type is not F64:
        raise NotApplicable(f"there is no expansion from '{type}'")
    bits, format = bits_of(b, source), type.format
    halves = _with_number(b, arith.SHRUI, bits, format.fraction_bits - 1)
    exponent = _with_number(b, arith.SHRUI, _with_number(b, arith.ADDI, halves, 1), 1)
    byte = _with_number(b, arith.SUBI, exponent, format.bias - E8M0.format.bias)
    byte = _with_number(b, arith.MINUI, byte, 255)  # NaN, also for what is negative or too large
    is_least = compare(b, "ult", bits, b.constant(format.from_float(1.5 * 2.0**-127), bits.type))
    byte = b.value(arith.SELECT, is_least, b.constant(0, byte.type), byte)
    return b.value(arith.BITCAST, _narrowed_bits(b, byte, op.result), result=op.result.type)


@EXPAND_E2M1.add(arith.EXTF)
def extend_e2m1(op: arith.ExtFOp, b: Rewriter) -> PatternResult:
    """From 1.0 on, the three low bits are the top of an f32 whose exponent is 126 greater."""
    if not _is_cast(op, E2M1, None):
        return None
    bits = _widened_bits(b, bits_of(b, op.source))
    code, half = _with_number(b, arith.ANDI, bits, 7), 126 << 23
    normal = _with_number(b, arith.ADDI, _with_number(b, arith.SHLI, code, 22), half)
    is_normal = compare(b, "ugt", code, b.constant(1, code.type))
    magnitude = b.value(arith.SELECT, is_normal, normal, _with_number(b, arith.MULI, code, half))
    sign = _with_number(b, arith.SHLI, _with_number(b, arith.SHRUI, bits, 3), 31)
    return _from_f32_bits(b, b.value(arith.ORI, sign, magnitude), op)


@EXPAND_E2M1.add(arith.TRUNCF)
def truncate_to_e2m1(op: arith.TruncFOp, b: Rewriter) -> PatternResult:
    """The magnitude's code is the number of midpoints, between the eight values, below it."""
    if not _is_cast(op, None, E2M1):
        return None
    _require_default_rounding(op)
    source = _at_least(F16, op, b)
    bits, width = bits_of(b, source), bit_width(source.type)
    magnitude = _with_number(b, arith.ANDI, bits, (1 << width - 1) - 1)
    magnitude = b.value(arith.BITCAST, magnitude, result=source.type)
    code = _with_number(b, arith.SHLI, _with_number(b, arith.SHRUI, bits, width - 1), 3)
    for below, (low, high) in enumerate(pairwise(map(E2M1.format.to_float, range(8)))):
        midpoint = b.constant((low + high) / 2, source.type)
        is_past = b.value(arith.CMPF, magnitude, midpoint, predicate="uge" if below % 2 else "ugt")
        code = b.value(arith.ADDI, code, b.value(arith.EXTUI, is_past, result=code.type))
    return b.value(arith.BITCAST, _narrowed_bits(b, code, op.result), result=op.result.type)
