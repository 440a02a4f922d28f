"""Canonicalization patterns of the index ops."""

from __future__ import annotations

from pyopt.dialects import index
from pyopt.dialects.index import BinaryOp, CmpOp
from pyopt.dialects.index.folds import portable_result
from pyopt.dialects.index.meanings import BINARY
from pyopt.ir.constants import constant_int
from pyopt.rewrite.context import NO_OVERFLOW
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter


def gather_constants(op: BinaryOp, rewriter: Rewriter) -> PatternResult:
    """(x + c0) + c1 -> x + (c0 + c1), for every commutative op: they are all associative"""
    inner = op.lhs.defined_by(op.definition)
    merged = portable_result(op.definition, inner.rhs, op.rhs) if inner else None
    if inner is None or merged is None:
        return None
    return rewriter.value(op.definition, inner.lhs, rewriter.value(index.CONSTANT, value=merged))


for definition in BINARY:
    if definition.is_commutative:
        definition.pattern(gather_constants)


@index.CMP.pattern
def compare_difference(op: CmpOp, rewriter: Rewriter) -> PatternResult:
    """x - y == 0 -> x == y. An ordering is kept only if the difference does not wrap."""
    predicate = op.pred.keyword
    is_exact = predicate.startswith("s") and rewriter.context.assumes(NO_OVERFLOW)
    if predicate not in ("eq", "ne") and not is_exact:
        return None
    if constant_int(op.rhs) == 0 and (difference := op.lhs.defined_by(index.SUB)):
        return rewriter.value(index.CMP, difference.lhs, difference.rhs, pred=op.pred)
    if constant_int(op.lhs) == 0 and (difference := op.rhs.defined_by(index.SUB)):
        return rewriter.value(index.CMP, difference.rhs, difference.lhs, pred=op.pred)
    return None
