"""The transforms that exist for both `scf.for` and `affine.for`, each under one name."""

from __future__ import annotations

from pyopt.analysis.iterations import SequentialLoop
from pyopt.dialects import scf
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops import coalesce, coalesce_affine, unroll, unroll_affine


def unroll_loop(loop: SequentialLoop, rewriter: Rewriter, factor: int | None) -> None:
    """A factor of None unrolls fully."""
    if isinstance(loop, scf.ForOp):
        if factor is None:
            unroll.unroll_fully(loop, rewriter)
        else:
            unroll.unroll(loop, rewriter, factor)
    elif factor is None:
        unroll_affine.unroll_fully(loop, rewriter)
    else:
        unroll_affine.unroll_by_factor(loop, rewriter, factor)


def coalesce_nest(root: SequentialLoop, rewriter: Rewriter) -> SequentialLoop:
    """Returns the outermost loop that is left."""
    if isinstance(root, scf.ForOp):
        return coalesce.coalesce(root, rewriter)
    coalesce_affine.coalesce_nest(root, rewriter)
    return root


def perfect_nest(root: SequentialLoop) -> list[SequentialLoop]:
    if isinstance(root, scf.ForOp):
        return [*coalesce.perfect_nest(root)]
    return [*coalesce_affine.perfect_nest(root)]
