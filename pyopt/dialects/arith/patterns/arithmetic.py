"""Patterns that merge constants, cancel negations and narrow extended arithmetic."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from pyopt.dialects import arith
from pyopt.dialects.arith import AddUIExtendedOp, FloatBinaryOp, MulExtendedOp, WrappingOp
from pyopt.dialects.common.identities import equals
from pyopt.dialects.common.lanewise import filled
from pyopt.dialects.common.semantics.integers import NSW, NUW, fits_signed, fits_unsigned
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation, Value
from pyopt.ir.twos_complement import to_signed, to_unsigned
from pyopt.ir.types import INDEX, bit_width, element_type
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter

_Reading = Callable[[int, int], int]  # the bits of a constant, as signed or as unsigned


class _Shift(NamedTuple):
    """`sign * variable + constant_sign * constant`"""

    sign: int
    variable: Value
    constant_sign: int
    constant: int
    flags: int


def _as_shift(op: Operation | None) -> _Shift | None:
    """x + c, x - c or c - x"""
    if not isinstance(op, WrappingOp) or op.definition not in (arith.ADDI, arith.SUBI):
        return None
    subtracts = op.definition is arith.SUBI
    if (constant := constant_int(op.rhs)) is not None:
        return _Shift(1, op.lhs, -1 if subtracts else 1, constant, op.overflow.value)
    if subtracts and (constant := constant_int(op.lhs)) is not None:
        return _Shift(-1, op.rhs, 1, constant, op.overflow.value)
    return None


def _offset(outer: _Shift, inner: _Shift, width: int, read: _Reading) -> int:
    """The exact constant term of `outer(inner(x))`."""
    inner_term = outer.sign * inner.constant_sign * read(inner.constant, width)
    return inner_term + outer.constant_sign * read(outer.constant, width)


@arith.ADDI.pattern
@arith.SUBI.pattern
def merge_offsets(op: WrappingOp, rewriter: Rewriter) -> PatternResult:
    """(x + c0) + c1 -> x + (c0 + c1), and likewise with subtractions on either side"""
    outer = _as_shift(op)
    inner = _as_shift(outer.variable.op) if outer else None
    if outer is None or inner is None:
        return None
    width = bit_width(op.result.type)
    negates = outer.sign != inner.sign
    subtracts = outer.constant_sign == inner.constant_sign == -1  # x - (c0 + c1)
    signed, unsigned = (
        _offset(outer, inner, width, read) * (-1 if subtracts else 1)
        for read in (to_signed, to_unsigned)
    )

    # A promise survives if the new constant is exact, or if `c - x` broke it for every x anyway.
    keeps_nuw = fits_unsigned(unsigned, width) or (negates and unsigned < 0)
    flags = outer.flags & inner.flags & (NSW * fits_signed(signed, width) | NUW * keeps_nuw)
    if outer.constant_sign == -1 and not (negates or subtracts):
        flags = 0  # MLIR keeps none for (x + c0) - c1

    operands = [inner.variable, rewriter.constant(signed, op.result.type)]
    definition = arith.SUBI if negates or subtracts else arith.ADDI
    return rewriter.value(definition, *(operands[::-1] if negates else operands), overflow=flags)


@arith.ADDI.pattern
def add_negation(op: WrappingOp, rewriter: Rewriter) -> PatternResult:
    """x + y * -1 -> x - y"""
    for kept, other in ((op.lhs, op.rhs), (op.rhs, op.lhs)):
        if (product := other.defined_by(arith.MULI)) and equals(product.rhs, -1):
            return rewriter.value(arith.SUBI, kept, product.lhs)
    return None


@arith.SUBI.pattern
def cancel_minuend(op: WrappingOp, rewriter: Rewriter) -> PatternResult:
    """(a - b) - a -> 0 - b"""
    inner = op.lhs.defined_by(arith.SUBI)
    zero = filled(op.result.type, 0)
    if inner is None or inner.lhs is not op.rhs or zero is None:
        return None
    flags = op.overflow.value & inner.overflow.value
    return rewriter.value(arith.SUBI, rewriter.constant(zero), inner.rhs, overflow=flags)


@arith.MULI.pattern
def merge_factors(op: WrappingOp, rewriter: Rewriter) -> PatternResult:
    """(x * c0) * c1 -> x * (c0 * c1)"""
    inner = op.lhs.defined_by(arith.MULI)
    if inner is None:
        return None
    first, second = constant_int(inner.rhs), constant_int(op.rhs)
    if first is None or second is None:
        return None
    flags = op.overflow.value & inner.overflow.value
    if not fits_signed(first * second, bit_width(op.result.type)):
        flags &= ~NSW
    factor = rewriter.constant(first * second, op.result.type)
    return rewriter.value(arith.MULI, inner.lhs, factor, overflow=flags)


@arith.ADDUI_EXTENDED.pattern
@arith.MULSI_EXTENDED.pattern
@arith.MULUI_EXTENDED.pattern
def drop_unused_half(op: AddUIExtendedOp | MulExtendedOp, rewriter: Rewriter) -> PatternResult:
    """An extended sum or product whose second result is unused -> the plain one"""
    if op.results[1].users:
        return None
    plain = arith.ADDI if isinstance(op, AddUIExtendedOp) else arith.MULI
    return [rewriter.value(plain, op.lhs, op.rhs), op.results[1]]


@arith.MULSI_EXTENDED.pattern
def wide_product_of_one(op: MulExtendedOp, rewriter: Rewriter) -> PatternResult:
    """x * 1 -> (x, extsi(x < 0)); in i1 that constant is -1"""
    type = op.lhs.type
    if bit_width(type) == 1 or element_type(type) is INDEX or not equals(op.rhs, 1):
        return None
    is_negative = rewriter.value(arith.CMPI, op.lhs, rewriter.constant(0, type), predicate="slt")
    return [op.lhs, rewriter.value(arith.EXTSI, is_negative, result=type)]


@arith.MULF.pattern
@arith.DIVF.pattern
def cancel_negations(op: FloatBinaryOp, rewriter: Rewriter) -> PatternResult:
    """-x * -y -> x * y"""
    lhs, rhs = op.lhs.defined_by(arith.NEGF), op.rhs.defined_by(arith.NEGF)
    if lhs is None or rhs is None:
        return None
    return rewriter.value(op.definition, lhs.operand, rhs.operand, fastmath=op.fastmath)
