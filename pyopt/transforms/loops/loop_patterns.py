"""Patterns that simplify `affine.min`, `affine.max` and `dim` ops by the loops around them."""

from __future__ import annotations

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.bounds.linear import value_of
from pyopt.dialects import affine, memref, scf, tensor
from pyopt.dialects.common.shapes import DimLike, shaped_type
from pyopt.ir.core import Value
from pyopt.rewrite.greedy import PatternResult, Patterns
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.cleanup.simplify_min_max import simplify_min_max


def simplify_min_max_in_loop(op: affine.EvaluationOp, rewriter: Rewriter) -> PatternResult:
    return simplify_min_max(op, Bounds(rewriter.context.assumptions), rewriter)


def dim_of_iter_arg(op: DimLike, rewriter: Rewriter) -> PatternResult:
    """dim(iter_arg or loop result) -> dim(init), if the loop preserves that size

    A chain of loops is followed back to its first init, and equal `dim` ops along the chain are
    rewritten at the same time. One loop at a time would take quadratic time.
    """
    chain = {op.source: None}
    while (init := _initial_value(next(reversed(chain)), op, rewriter)) and init not in chain:
        chain[init] = None
    *later, first = chain
    for value in later:
        for user in list(value.users):
            is_equal = isinstance(user, DimLike) and user.dimension == op.dimension
            if is_equal and user.definition is op.definition:
                rewriter.update(user, source=first)
    return bool(later)


def _initial_value(carried: Value, op: DimLike, rewriter: Rewriter) -> Value | None:
    """The init of the iter_arg or loop result `carried`, if it has the size that `op` queries."""
    loop, type = carried.op or carried.block.parent_op, shaped_type(carried)
    if not isinstance(loop, scf.ForOp) or not type.has_rank:
        return None
    init = loop.init_args[carried.index if carried.op else carried.index - 1]
    bounds = Bounds(rewriter.context.assumptions, lambda quantity: value_of(quantity) is init)
    positions = range(type.rank) if op.dimension is None else [op.dimension]
    return init if all(bounds.dim(carried, k) == bounds.dim(init, k) for k in positions) else None


LOOP_PATTERNS: Patterns = {
    affine.MIN: [simplify_min_max_in_loop],
    affine.MAX: [simplify_min_max_in_loop],
    memref.DIM: [dim_of_iter_arg],
    tensor.DIM: [dim_of_iter_arg],
}
