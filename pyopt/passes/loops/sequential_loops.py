"""The passes that treat `scf.for` and `affine.for` alike."""

from __future__ import annotations

from functools import partial

from pyopt.analysis.iterations import SequentialLoop
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import error
from pyopt.passes.loops.each_loop import apply_each, innermost
from pyopt.rewrite.context import Context
from pyopt.transforms.loops.sequential_loops import coalesce_nest, perfect_nest, unroll_loop


def unroll_loops(op: Operation, context: Context, *, factor: int = 4, full: bool = False) -> None:
    """Unroll the innermost scf and affine loops by a factor, or all of them fully.

    factor: the number of copies of the body
    full: replace each loop with a constant trip count by copies of its body, inner loops first
    """
    if factor < 1:
        raise error(op.loc, f"the factor of --unroll-loops must be positive, not {factor}")
    loops = [loop for loop in op.walk_post_order() if isinstance(loop, SequentialLoop)]
    if not full:
        loops = innermost(loops)
    apply_each(loops, context, "unrolled", partial(unroll_loop, factor=None if full else factor))


def coalesce_loops(op: Operation, context: Context) -> None:
    """Turn each perfect nest of scf or affine loops with independent bounds into one loop."""
    loops = [loop for loop in op.walk() if isinstance(loop, SequentialLoop)]
    roots: list[SequentialLoop] = []
    skipped = set(innermost(loops))
    for loop in loops:
        if loop not in skipped:
            roots.append(loop)
            skipped.update(perfect_nest(loop))
    apply_each(roots, context, "coalesced", coalesce_nest)
