"""The passes that restructure scf loops."""

from __future__ import annotations

from functools import partial

from pyopt.dialects import scf
from pyopt.dialects.scf.ranges import constant_trip_count
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import error
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import IntegerType
from pyopt.passes.loops.each_loop import apply_each, inner_first, innermost
from pyopt.rewrite.context import Context
from pyopt.rewrite.greedy import rewrite_greedily
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.fold_range import fold_range
from pyopt.transforms.loops.loop_patterns import LOOP_PATTERNS
from pyopt.transforms.loops.parallel_loops import forall_to_for, forall_to_parallel, parallel_to_for
from pyopt.transforms.loops.specialize import specialize
from pyopt.transforms.loops.tile_parallel import tile_parallel
from pyopt.transforms.loops.unroll import unroll, unroll_fully
from pyopt.transforms.loops.while_loops import for_to_while, rotate_while, uplift_while


def _tidy(op: Operation, context: Context) -> None:
    """Fold and remove dead code, as MLIR does along the way in a pass made of patterns."""
    rewrite_greedily(op, context, {})


def unroll_at_depth(
    op: Operation,
    context: Context,
    *,
    unroll_factor: int = 1,
    loop_depth: int = 0,
    annotate: bool = False,
    unroll_up_to_factor: bool = False,
) -> None:
    """Unroll each scf.for at one depth of nesting.

    unroll-factor: the number of copies of the body, or -1 to unroll fully
    loop-depth: the number of scf.for around the loops to unroll
    annotate: give each op of the body the number of its copy
    unroll-up-to-factor: unroll fully a loop with fewer iterations than the factor
    """

    def number(copied: Operation, copy: int) -> None:
        if annotate:
            copied.set_attr("unrolled_iteration", IntegerAttr.get(copy, IntegerType.get(32, "u")))

    def unroll_one(loop: scf.ForOp, rewriter: Rewriter) -> None:
        count = constant_trip_count(loop.range)
        is_short = unroll_up_to_factor and count is not None and count < unroll_factor
        if unroll_factor == -1 or is_short:
            unroll_fully(loop, rewriter, number)
        else:
            unroll(loop, rewriter, unroll_factor, number)

    def depth(loop: Operation) -> int:
        return sum(isinstance(outer, scf.ForOp) for outer in loop.ancestors())

    loops = [loop for loop in op.find(scf.ForOp) if depth(loop) == loop_depth]
    apply_each(loops, context, "unrolled", unroll_one)


def canonicalize_loops(op: Operation, context: Context) -> None:
    """Simplify affine.min, affine.max and tensor.dim from what is known of scf loops."""
    rewrite_greedily(op, context, LOOP_PATTERNS)


def specialize_for_loops(op: Operation, context: Context) -> None:
    """Give each scf.for up to an affine.min a version for the case that the constant is least."""
    apply_each(inner_first(op, scf.ForOp), context, "specialized", specialize)


def specialize_parallel_loops(op: Operation, context: Context) -> None:
    """Give each scf.parallel up to affine.min bounds a version with constant bounds."""
    apply_each(inner_first(op, scf.ParallelOp), context, "specialized", specialize)


def fold_ranges(op: Operation, context: Context) -> None:
    """Fold additions and multiplications of an induction variable into bounds that do not wrap."""
    apply_each(inner_first(op, scf.ForOp), context, "range-folded", fold_range)


def convert_for_to_while(op: Operation, context: Context) -> None:
    """Turn each scf.for into an scf.while."""
    apply_each(op.find(scf.ForOp), context, "converted to scf.while", for_to_while)
    _tidy(op, context)


def uplift_while_loops(op: Operation, context: Context) -> None:
    """Turn each scf.while that counts up to a fixed bound into an scf.for."""
    _tidy(op, context)
    apply_each(op.find(scf.WhileOp), context, "uplifted", uplift_while)
    _tidy(op, context)


def rotate_while_loops(
    op: Operation, context: Context, *, force_create_check: bool = False
) -> None:
    """Turn each scf.while into a do-while loop under an scf.if.

    force-create-check: also rotate a loop that is a do-while already
    """
    rotate = partial(rotate_while, even_do_while=force_create_check)
    if not force_create_check:
        _tidy(op, context)
    apply_each(inner_first(op, scf.WhileOp), context, "rotated", rotate)
    if not force_create_check:
        _tidy(op, context)


def tile_parallel_loops(
    op: Operation,
    context: Context,
    *,
    parallel_loop_tile_sizes: tuple[int, ...] = (),
    no_min_max_bounds: bool = False,
) -> None:
    """Tile each innermost scf.parallel.

    parallel-loop-tile-sizes: the iterations in a tile, for each dimension
    no-min-max-bounds: run whole tiles, with a test in the body, instead of clipping the last
    """
    for size in parallel_loop_tile_sizes:
        if size <= 0:
            raise error(op.loc, f"tile size cannot be {size}")
    tile = partial(tile_parallel, sizes=parallel_loop_tile_sizes, guard_body=no_min_max_bounds)
    apply_each(innermost(op.find(scf.ParallelOp)), context, "tiled", tile)


def convert_forall_to_for(op: Operation, context: Context) -> None:
    """Turn each scf.forall into a nest of scf.for."""
    apply_each(inner_first(op, scf.ForallOp), context, "converted to scf.for", forall_to_for)


def convert_forall_to_parallel(op: Operation, context: Context) -> None:
    """Turn each scf.forall without shared outputs into an scf.parallel."""
    loops = inner_first(op, scf.ForallOp)
    apply_each(loops, context, "converted to scf.parallel", forall_to_parallel)


def convert_parallel_to_for(op: Operation, context: Context) -> None:
    """Turn each scf.parallel without reductions into a nest of scf.for."""
    apply_each(inner_first(op, scf.ParallelOp), context, "converted to scf.for", parallel_to_for)
