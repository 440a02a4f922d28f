"""Patterns that merge factors, cancel negations and narrow extended arithmetic."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.dialects.arith import AddUIExtendedOp, FloatBinaryOp, MulExtendedOp, WrappingOp
from pyopt.dialects.common.identities import equals
from pyopt.dialects.common.lanewise import filled
from pyopt.dialects.common.semantics.integers import NSW, fits_signed
from pyopt.ir.constants import constant_int
from pyopt.ir.types import INDEX, bit_width, element_type
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.matching import needs_constant_operand, needs_operand_from
from pyopt.rewrite.rewriter import Rewriter


@arith.ADDI.pattern
@needs_operand_from(arith.MULI)
def add_negation(op: WrappingOp, rewriter: Rewriter) -> PatternResult:
    """x + y * -1 -> x - y"""
    for kept, other in ((op.lhs, op.rhs), (op.rhs, op.lhs)):
        if (product := other.defined_by(arith.MULI)) and equals(product.rhs, -1):
            return rewriter.value(arith.SUBI, kept, product.lhs)
    return None


@arith.SUBI.pattern
@needs_operand_from(arith.SUBI)
def cancel_minuend(op: WrappingOp, rewriter: Rewriter) -> PatternResult:
    """(a - b) - a -> 0 - b"""
    inner = op.lhs.defined_by(arith.SUBI)
    zero = filled(op.result.type, 0)
    if inner is None or inner.lhs is not op.rhs or zero is None:
        return None
    flags = op.overflow.value & inner.overflow.value
    return rewriter.value(arith.SUBI, rewriter.constant(zero), inner.rhs, overflow=flags)


@arith.MULI.pattern
@needs_constant_operand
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
@needs_operand_from(arith.NEGF)
def cancel_negations(op: FloatBinaryOp, rewriter: Rewriter) -> PatternResult:
    """-x * -y -> x * y"""
    lhs, rhs = op.lhs.defined_by(arith.NEGF), op.rhs.defined_by(arith.NEGF)
    if lhs is None or rhs is None:
        return None
    return rewriter.value(op.definition, lhs.operand, rhs.operand, fastmath=op.fastmath)
