"""The passes over affine loops."""

from __future__ import annotations

from functools import partial

from pyopt.analysis.aliasing import Aliasing
from pyopt.dialects import affine
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Diagnostic, error
from pyopt.passes.loops.each_loop import inner_first, innermost
from pyopt.rewrite.context import Context, NothingToDo
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops import unroll as unrolling
from pyopt.transforms.loops.licm_memory import hoist_invariant_accesses
from pyopt.transforms.loops.normalize_affine import normalize_for, normalize_parallel
from pyopt.transforms.loops.ranges.affine import divides_trip_count
from pyopt.transforms.loops.ranges.affine_spans import known_trip_count


def move_invariant_code(op: Operation, context: Context) -> None:
    """Move invariant code out of affine loops, with the loads and stores that nothing disturbs."""
    rewriter, aliasing = Rewriter(context), Aliasing(context)
    for loop in inner_first(op, affine.ForOp):
        hoist_invariant_accesses(loop, rewriter, aliasing).report(context)


def unroll(
    op: Operation,
    context: Context,
    *,
    unroll_factor: int = 4,
    unroll_up_to_factor: bool = False,
    unroll_num_reps: int = 1,
    unroll_full_threshold: int = -1,
    cleanup_unroll: bool = False,
) -> None:
    """Unroll the innermost affine loops.

    unroll-factor: the number of copies of the body, or -1 to unroll fully
    unroll-up-to-factor: fully unroll a loop that has fewer iterations than the factor
    unroll-num-reps: unroll the loops that are then innermost, this many times in all
    unroll-full-threshold: with the factor -1, unroll any loop of at most this many iterations
    cleanup-unroll: fully unroll a loop whose trip count the factor does not divide
    """
    if unroll_factor <= 0 and unroll_factor != -1:
        raise error(
            op.loc, "Invalid option: 'unroll-factor' should be greater than 0 or equal to -1"
        )
    rewriter = Rewriter(context)

    def unroll_one(loop: affine.ForOp) -> bool:
        count = known_trip_count(loop)
        is_short = unroll_up_to_factor and count is not None and count < unroll_factor
        is_uneven = cleanup_unroll and not divides_trip_count(loop, unroll_factor)
        if count == 0:
            raise NothingToDo("it never runs")
        if unroll_factor == -1 or is_short or is_uneven:
            unrolling.unroll_fully(loop, rewriter)
        else:
            unrolling.require_iterations(loop, rewriter, unroll_factor)
            unrolling.unroll(loop, rewriter, unroll_factor)
        return True

    def attempt(loop: affine.ForOp) -> bool | None:
        return context.attempt(loop, "unrolled", partial(unroll_one, loop))

    if unroll_factor == -1 and unroll_full_threshold >= 0:
        for loop in inner_first(op, affine.ForOp):
            count = known_trip_count(loop)
            if count is not None and count <= unroll_full_threshold:
                attempt(loop)
        return
    limit = len(op.walk()) * max(unroll_factor, 1) + unrolling.MAX_UNROLLED_OPS
    for done in range(unroll_num_reps):
        loops = innermost(op.find(affine.ForOp))
        if done and sum(unrolling.unrolled_size(loop, unroll_factor) for loop in loops) > limit:
            message = (
                f"stopped unrolling after {done} of {unroll_num_reps} repetitions: another "
                f"could pass the limit of {unrolling.MAX_UNROLLED_OPS} ops"
            )
            context.emit(Diagnostic("warning", loops[0].loc, message))
            break
        outcomes = [attempt(loop) for loop in loops]
        if not any(outcomes):
            break


def normalize(op: Operation, context: Context, *, promote_single_iter: bool = False) -> None:
    """Make affine loops count from 0 in steps of 1.

    promote-single-iter: replace a loop that runs exactly once by its body
    """
    rewriter = Rewriter(context)
    for loop in op.walk_post_order():
        if isinstance(loop, affine.ParallelOp):
            context.attempt(loop, "normalized", partial(normalize_parallel, loop, rewriter))
        elif not isinstance(loop, affine.ForOp):
            continue
        elif promote_single_iter and known_trip_count(loop) == 1:
            unrolling.promote_single_iteration(loop, rewriter)
        else:
            context.attempt(loop, "normalized", partial(normalize_for, loop, rewriter))
