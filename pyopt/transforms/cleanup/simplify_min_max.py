"""Replaces an `affine.min` or `affine.max` by the one result that always wins.

scf.for %i = 0 to 16 step 4 { affine.min (4, 16 - %i) }    ->    ... { 4 }
"""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.bounds import Bounds, Linear
from pyopt.dialects import affine
from pyopt.dialects.affine.compose import canonicalized
from pyopt.ir.core import Operation
from pyopt.rewrite.rewriter import Rewriter


def simplify_extreme(
    op: affine.EvaluationOp, bounds: Bounds, rewriter: Rewriter, given: Sequence[Linear] = ()
) -> bool:
    """`given` are further facts that hold where `op` is."""
    sign = 1 if op.definition is affine.MIN else -1
    options = [form * sign for form in bounds.of_map(*op.applied)]
    for expr, option in zip(op.map.results, options):
        if all(bounds.proves(option <= other, given) for other in options if other is not option):
            if bounds.is_unreachable(options, given):
                return False  # as in an empty loop, where every result wins
            map, operands = canonicalized(op.applied.with_results([expr]))
            rewriter.replace(op, rewriter.before(op).create(affine.APPLY, operands, map=map))
            return True
    return False


def extremes_in(root: Operation) -> list[affine.EvaluationOp]:
    return [op for op in root.walk() if isinstance(op, (affine.MinOp, affine.MaxOp))]
