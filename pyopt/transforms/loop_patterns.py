"""Patterns that simplify ops from what is known of the loops around them."""

from __future__ import annotations

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine, scf, tensor
from pyopt.rewrite.greedy import PatternResult, Patterns
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.simplify_extremes import simplify_extreme


def settle_extreme(op: affine.EvaluationOp, rewriter: Rewriter) -> PatternResult:
    return simplify_extreme(op, Bounds(rewriter.context.assumptions), rewriter)


def size_of_initial_value(op: tensor.DimOp, rewriter: Rewriter) -> PatternResult:
    """dim(carried tensor) -> dim(its initial value), if the loop keeps that size"""
    loop, position = op.source.op or op.source.block.parent_op, op.dimension
    if not isinstance(loop, scf.ForOp) or position is None:
        return None
    init = loop.init_args[op.source.index if op.source.op else op.source.index - 1]
    bounds = Bounds(rewriter.context.assumptions)
    is_kept = bounds.dim(op.source, position) == bounds.dim(init, position)
    return is_kept and rewriter.update(op, source=init)


LOOP_PATTERNS: Patterns = {
    affine.MIN: [settle_extreme],
    affine.MAX: [settle_extreme],
    tensor.DIM: [size_of_initial_value],
}
