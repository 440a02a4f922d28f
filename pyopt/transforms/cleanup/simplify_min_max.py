"""Replaces an `affine.min` or `affine.max` by the one result that always wins.

scf.for %i = 0 to 16 step 4 { affine.min (4, 16 - %i) }    ->    ... { 4 }
"""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.bounds import Bounds, Linear
from pyopt.dialects import affine
from pyopt.dialects.affine.compose import canonicalized, emit
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir.core import Operation
from pyopt.rewrite.rewriter import Rewriter


def simplify_min_max(
    op: affine.EvaluationOp, bounds: Bounds, rewriter: Rewriter, given: Sequence[Linear] = ()
) -> bool:
    """`given` are further facts that hold where `op` is."""
    winner = _winner(op.applied, op.definition is affine.MIN, bounds, given)
    if winner is not None:
        rewriter.replace(op, emit(rewriter.before(op), winner))
    return winner is not None


def min_max_users(root: Operation) -> list[affine.MappedOp]:
    """The ops inside `root` that take the least or the greatest result of a map."""
    kinds = (affine.MinOp, affine.MaxOp, affine.ForOp)
    return [op for op in root.walk()[1:] if isinstance(op, kinds)]


def simplify_min_max_user(
    op: affine.MappedOp, bounds: Bounds, rewriter: Rewriter, given: Sequence[Linear]
) -> None:
    if isinstance(op, affine.EvaluationOp):
        simplify_min_max(op, bounds, rewriter, given)
    elif any(len(bound.map.results) > 1 for bound in op.maps):
        sides = zip(op.maps, (False, True))
        op.set_maps([_winner(bound, is_min, bounds, given) or bound for bound, is_min in sides])
        rewriter.notify_modified(op)


def _winner(
    applied: ValueMap, is_min: bool, bounds: Bounds, given: Sequence[Linear]
) -> ValueMap | None:
    options = [form * (1 if is_min else -1) for form in bounds.of_map(*applied)]
    for expr, option in zip(applied.map.results, options):
        if all(bounds.proves(option <= other, given) for other in options if other is not option):
            if bounds.is_unreachable(options, given):
                return None  # as in an empty loop, where every result wins
            return canonicalized(applied.with_results([expr]))
    return None
