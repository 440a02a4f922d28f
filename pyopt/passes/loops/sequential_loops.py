"""The passes that treat `scf.for` and `affine.for` alike."""

from __future__ import annotations

from functools import partial

from pyopt.dialects.common.loops import SequentialLoop
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import error
from pyopt.passes.loops.each_loop import apply_each, innermost
from pyopt.rewrite.context import Context
from pyopt.transforms.loops.band import maximal_bands
from pyopt.transforms.loops.coalesce import coalesce
from pyopt.transforms.loops.unroll import unroll, unroll_fully


def unroll_loops(op: Operation, context: Context, *, factor: int = 4, full: bool = False) -> None:
    """Unroll the innermost scf and affine loops by a factor, or all of them fully.

    factor: the number of copies of the body
    full: replace each loop with a constant trip count by copies of its body, inner loops first
    """
    if factor < 1:
        raise error(op.loc, f"the factor of --unroll-loops must be positive, not {factor}")
    loops = [loop for loop in op.walk_post_order() if isinstance(loop, SequentialLoop)]
    if full:
        apply_each(loops, context, "unrolled", unroll_fully)
    else:
        apply_each(innermost(loops), context, "unrolled", partial(unroll, factor=factor))


def coalesce_loops(op: Operation, context: Context) -> None:
    """Turn each perfect nest of scf or affine loops with independent bounds into one loop."""
    loops = op.find(SequentialLoop)
    leaves = set(innermost(loops))
    roots = [band.root for band in maximal_bands(loops) if band.root not in leaves]
    apply_each(roots, context, "coalesced", coalesce)
