"""Canonicalization patterns of the complex dialect."""

from __future__ import annotations

from pyopt.dialects import arith, complex
from pyopt.ir.core import Operation
from pyopt.ir.types import ComplexType
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter


@complex.RE.pattern
@complex.IM.pattern
def part_of_negation(op: complex.UnaryOp, rewriter: Rewriter) -> PatternResult:
    """re(neg(create(a, b))) -> negf(a), and likewise for `im`"""
    negation = op.complex.defined_by(complex.NEG)
    create = negation.complex.defined_by(complex.CREATE) if negation else None
    if create is None:
        return None
    return rewriter.create(arith.NEGF, create.operands[op.definition is complex.IM])


@complex.BITCAST.pattern
@arith.BITCAST.pattern
def merge_bitcasts(op: Operation, rewriter: Rewriter) -> PatternResult:
    """bitcast(bitcast(x)) -> bitcast(x), where either is the complex dialect's"""
    inner = op.operands[0].op
    kinds = {op.definition, inner.definition if inner else None}
    if inner is None or kinds - {arith.BITCAST} != {complex.BITCAST}:
        return None
    source, target = inner.operands[0], op.result.type
    if source.type is target:
        return source
    wholes = [type for type in (source.type, target) if isinstance(type, ComplexType)]
    if len(wholes) == 1:
        return rewriter.create(complex.BITCAST, source, result=target)
    fits_arith = all(
        arith.BITCAST.schema.results[0].constraint.admits(type) for type in (source.type, target)
    )
    return rewriter.create(arith.BITCAST, source, result=target) if fits_arith else None
