"""Folds of comparisons and of `select`."""

from __future__ import annotations

from pyopt.dialects import arith, ub
from pyopt.dialects.arith import CmpFOp, CmpIOp, SelectOp
from pyopt.dialects.common.identities import add_folds, equals
from pyopt.dialects.common.lanewise import choose_lanes, filled, fold_constants, fold_numbers
from pyopt.dialects.common.semantics import floats, integers
from pyopt.ir.constants import constant_of
from pyopt.ir.definition import assign
from pyopt.ir.numbers import FloatAttr, bool_attr
from pyopt.ir.types import I1
from pyopt.rewrite.folding import FoldResult


def compare_with_itself(op: CmpIOp) -> FoldResult:
    """x <= x -> true"""
    if op.lhs is not op.rhs:
        return None
    return filled(op.result.type, integers.holds_for_equals(op.keyword))


def compare_bit(op: CmpIOp) -> FoldResult:
    """b != 0, ext(b) != 0 and b == 1 -> b, for an i1"""
    bit = None
    if op.keyword == "ne" and equals(op.rhs, 0):
        extension = op.lhs.defined_by(arith.EXTSI) or op.lhs.defined_by(arith.EXTUI)
        bit = extension.source if extension else op.lhs
    elif op.keyword == "eq" and equals(op.rhs, 1):
        bit = op.lhs
    return bit if bit and bit.type is op.result.type else None


def constant_to_the_right(op: CmpIOp) -> FoldResult:
    """c < x -> x > c"""
    if constant_of(op.lhs) is None or constant_of(op.rhs) is not None:
        return None
    assign(op, predicate=arith.SWAPPED[op.keyword], lhs=op.rhs, rhs=op.lhs)
    return op


add_folds(
    {arith.CMPI: [compare_with_itself, compare_bit, constant_to_the_right]}, last=fold_numbers
)


@arith.CMPF.fold
def compare_scalar_constants(op: CmpFOp) -> FoldResult:
    """One NaN is enough to decide."""
    constants = [attr for attr in map(constant_of, op.operands) if isinstance(attr, FloatAttr)]
    if any(attr.type.format.is_nan(attr.bits) for attr in constants):
        return bool_attr(floats.COMPARISONS[op.keyword] & floats.UNORDERED != 0)
    return fold_constants(op) if len(constants) == 2 else None


@arith.SELECT.fold
def select_known_side(op: SelectOp) -> FoldResult:
    """c ? x : x, true ? x : y and c ? x : poison -> x"""
    if op.true_value is op.false_value or equals(op.condition, 1):
        return op.true_value
    if equals(op.condition, 0) or ub.is_poison(op.true_value):
        return op.false_value
    return op.true_value if ub.is_poison(op.false_value) else None


@arith.SELECT.fold
def select_own_condition(op: SelectOp) -> FoldResult:
    """c ? true : false -> c"""
    is_condition = op.result.type is I1 and equals(op.true_value, 1) and equals(op.false_value, 0)
    return op.condition if is_condition else None


@arith.SELECT.fold
def select_compared(op: SelectOp) -> FoldResult:
    """a == b ? a : b -> b, and a != b ? a : b -> a"""
    compare = op.condition.defined_by(arith.CMPI)
    if compare is None or {*compare.operands} != {op.true_value, op.false_value}:
        return None
    return {"eq": op.false_value, "ne": op.true_value}.get(compare.keyword)


arith.SELECT.fold(choose_lanes)
