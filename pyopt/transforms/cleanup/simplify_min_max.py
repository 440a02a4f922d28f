"""Replaces an `affine.min` or `affine.max` by the result that is always the least or greatest.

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
    """`given` are extra constraints that are known to hold at `op`."""
    selected = _selected_result(op.applied, op.definition is affine.MIN, bounds, given)
    if selected is not None:
        rewriter.replace(op, emit(rewriter.before(op), selected))
    return selected is not None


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
        op.set_maps(
            [_selected_result(bound, is_min, bounds, given) or bound for bound, is_min in sides]
        )
        rewriter.notify_modified(op)


def _selected_result(
    applied: ValueMap, is_min: bool, bounds: Bounds, given: Sequence[Linear]
) -> ValueMap | None:
    options = [form * (1 if is_min else -1) for form in bounds.of_map(*applied)]
    for expr, option in zip(applied.map.results, options):
        if all(bounds.proves(option <= other, given) for other in options if other is not option):
            if bounds.is_unreachable(options, given):
                return None  # dead code, such as an empty loop's body, where anything is provable
            return canonicalized(applied.with_results([expr]))
    return None
