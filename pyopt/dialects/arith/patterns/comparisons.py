"""Patterns that simplify negated comparisons and `select`."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.dialects.arith import BinaryOp, SelectOp
from pyopt.dialects.common.identities import equals
from pyopt.ir.core import Value
from pyopt.ir.types import I1, IntegerType
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.matching import needs_operand_from
from pyopt.rewrite.rewriter import Rewriter


@arith.XORI.pattern
@needs_operand_from(arith.CMPI)
def invert_comparison(op: BinaryOp, rewriter: Rewriter) -> PatternResult:
    """not (a < b) -> a >= b"""
    compare = op.lhs.defined_by(arith.CMPI)
    if compare is None or op.result.type is not I1 or not equals(op.rhs, 1):
        return None
    return rewriter.value(arith.CMPI, *compare.operands, predicate=arith.INVERSE[compare.keyword])


@arith.SELECT.pattern
def skip_nested_select(op: SelectOp, rewriter: Rewriter) -> PatternResult:
    """c ? a : (c ? b : d) -> c ? a : d, and likewise on the other side"""

    def repeated(value: Value) -> SelectOp | None:
        inner = value.defined_by(arith.SELECT)
        return inner if inner and inner.condition is op.condition else None

    if inner := repeated(op.false_value):
        return rewriter.value(arith.SELECT, op.condition, op.true_value, inner.false_value)
    if inner := repeated(op.true_value):
        return rewriter.value(arith.SELECT, op.condition, inner.true_value, op.false_value)
    return None


@arith.SELECT.pattern
def swap_for_negation(op: SelectOp, rewriter: Rewriter) -> PatternResult:
    """not c ? a : b -> c ? b : a"""
    negation = op.condition.defined_by(arith.XORI)
    if negation is None or not equals(negation.rhs, -1):
        return None
    return rewriter.value(arith.SELECT, negation.lhs, op.false_value, op.true_value)


@arith.SELECT.pattern
def select_zero_or_one(op: SelectOp, rewriter: Rewriter) -> PatternResult:
    """c ? 1 : 0 -> extui(c), and c ? 0 : 1 -> extui(not c)"""
    type = op.result.type
    if not isinstance(type, IntegerType) or type.signedness:
        return None
    if equals(op.true_value, 1) and equals(op.false_value, 0):
        bit = op.condition
    elif equals(op.true_value, 0) and equals(op.false_value, 1):
        bit = rewriter.value(arith.XORI, op.condition, rewriter.constant(1, I1))
    else:
        return None
    return bit if type is I1 else rewriter.value(arith.EXTUI, bit, result=type)
