"""Folds of integer arithmetic. The table at the end lists them in the order they are tried."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.dialects.arith import AddUIExtendedOp, BinaryOp, MulExtendedOp
from pyopt.dialects.common.identities import (
    absorbing,
    add_folds,
    equals,
    for_equal_operands,
    neutral,
    zero_for,
)
from pyopt.dialects.common.lanewise import filled, fold_numbers
from pyopt.dialects.common.semantics.integers import signed_max, signed_min
from pyopt.ir.core import Value
from pyopt.rewrite.folding import FoldResult
from pyopt.rewrite.matching import needs_operand_from


def _other_operand(op: BinaryOp | None, known: Value) -> Value | None:
    """For a commutative `op` that has `known` as one operand, the other."""
    if op is None or known not in op.operands:
        return None
    return op.lhs if op.rhs is known else op.rhs


def _either_way(op: BinaryOp) -> list[tuple[Value, Value]]:
    return [(op.lhs, op.rhs), (op.rhs, op.lhs)]


@needs_operand_from(arith.SUBI)
def add_back(op: BinaryOp) -> FoldResult:
    """(a - b) + b -> a"""
    for first, second in _either_way(op):
        if (difference := first.defined_by(arith.SUBI)) and difference.rhs is second:
            return difference.lhs
    return None


@needs_operand_from(arith.ADDI)
def take_back(op: BinaryOp) -> FoldResult:
    """(a + b) - b -> a"""
    return _other_operand(op.lhs.defined_by(arith.ADDI), op.rhs)


@needs_operand_from(arith.MULI)
def divide_back(op: BinaryOp) -> FoldResult:
    """(a * b) / b -> a, if the product does not wrap"""
    product = op.lhs.defined_by(arith.MULI)
    promise = "nsw" if op.definition is arith.DIVSI else "nuw"
    if product is None or not product.overflow.has(promise):
        return None
    return _other_operand(product, op.rhs)


@needs_operand_from(arith.XORI)
def xor_back(op: BinaryOp) -> FoldResult:
    """(a ^ b) ^ b -> a"""
    for first, second in _either_way(op):
        if other := _other_operand(first.defined_by(arith.XORI), second):
            return other
    return None


def _complement_mask(op: BinaryOp) -> Value | None:
    """If the operands are x and x ^ -1, that -1."""
    for first, second in _either_way(op):
        flipped = second.defined_by(arith.XORI)
        if flipped and flipped.lhs is first and equals(flipped.rhs, -1):
            return flipped.rhs
    return None


@needs_operand_from(arith.XORI)
def and_complement(op: BinaryOp) -> FoldResult:
    """x & ~x -> 0"""
    return filled(op.result.type, 0) if _complement_mask(op) else None


@needs_operand_from(arith.XORI)
def or_complement(op: BinaryOp) -> FoldResult:
    """x | ~x -> -1"""
    return _complement_mask(op)


@needs_operand_from(arith.ANDI)
def and_again(op: BinaryOp) -> FoldResult:
    """(a & b) & b -> a & b"""
    for first, second in _either_way(op):
        if _other_operand(first.defined_by(arith.ANDI), second):
            return first
    return None


def _first_and_zero(op: AddUIExtendedOp | MulExtendedOp, first: Value) -> FoldResult:
    zero = filled(op.results[1].type, 0)
    return [first, zero] if zero else None


def carry_of_zero(op: AddUIExtendedOp) -> FoldResult:
    """x + 0 -> (x, false)"""
    return _first_and_zero(op, op.lhs) if equals(op.rhs, 0) else None


def wide_product_of_zero(op: MulExtendedOp) -> FoldResult:
    """x * 0 -> (0, 0)"""
    return [op.rhs, op.rhs] if equals(op.rhs, 0) else None


def wide_product_of_one(op: MulExtendedOp) -> FoldResult:
    """x * 1 -> (x, 0), unsigned"""
    return _first_and_zero(op, op.lhs) if equals(op.rhs, 1) else None


add_folds(
    {
        arith.ADDI: [neutral(0), add_back],
        arith.SUBI: [for_equal_operands(0), neutral(0), take_back],
        arith.MULI: [absorbing(0), neutral(1)],
        arith.DIVSI: [neutral(1), divide_back],
        arith.DIVUI: [neutral(1), divide_back],
        arith.CEILDIVSI: [neutral(1)],
        arith.CEILDIVUI: [neutral(1)],
        arith.FLOORDIVSI: [neutral(1)],
        arith.REMSI: [zero_for(1)],
        arith.REMUI: [zero_for(1)],
        arith.ANDI: [absorbing(0), neutral(-1), and_complement, and_again],
        arith.ORI: [neutral(0), absorbing(-1), or_complement],
        arith.XORI: [neutral(0), for_equal_operands(0), xor_back],
        arith.MAXSI: [absorbing(signed_max), neutral(signed_min)],
        arith.MINSI: [absorbing(signed_min), neutral(signed_max)],
        arith.MAXUI: [absorbing(-1), neutral(0)],
        arith.MINUI: [absorbing(0), neutral(-1)],
        arith.ADDUI_EXTENDED: [carry_of_zero],
        arith.MULSI_EXTENDED: [wide_product_of_zero],
        arith.MULUI_EXTENDED: [wide_product_of_zero, wide_product_of_one],
    }
)
add_folds(
    {shift: [neutral(0)] for shift in (arith.SHLI, arith.SHRSI, arith.SHRUI)}, last=fold_numbers
)
