"""Patterns that simplify ops from what is known of the loops around them."""

from __future__ import annotations

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine, memref, scf, tensor
from pyopt.dialects.common.shapes import DimLike, shaped_type
from pyopt.rewrite.greedy import PatternResult, Patterns
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.cleanup.simplify_min_max import simplify_min_max


def settle_extreme(op: affine.EvaluationOp, rewriter: Rewriter) -> PatternResult:
    return simplify_min_max(op, Bounds(rewriter.context.assumptions), rewriter)


def size_of_initial_value(op: DimLike, rewriter: Rewriter) -> PatternResult:
    """dim(carried value) -> dim(its initial value), if the loop keeps that size"""
    loop, type = op.source.op or op.source.block.parent_op, shaped_type(op.source)
    if not isinstance(loop, scf.ForOp) or not type.has_rank:
        return None
    init = loop.init_args[op.source.index if op.source.op else op.source.index - 1]
    bounds = Bounds(rewriter.context.assumptions)
    positions = range(type.rank) if op.dimension is None else [op.dimension]
    is_kept = all(bounds.dim(op.source, k) == bounds.dim(init, k) for k in positions)
    return is_kept and rewriter.update(op, source=init)


LOOP_PATTERNS: Patterns = {
    affine.MIN: [settle_extreme],
    affine.MAX: [settle_extreme],
    memref.DIM: [size_of_initial_value],
    tensor.DIM: [size_of_initial_value],
}
