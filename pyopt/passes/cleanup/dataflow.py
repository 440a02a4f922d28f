"""Passes that follow values through branches, regions and calls."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.cleanup import dead_values
from pyopt.transforms.cleanup.int_ranges import optimize_with_ranges
from pyopt.transforms.cleanup.sccp import propagate_constants


def sccp(op: Operation, context: Context) -> None:
    """Replace the values that are one constant on every path that can run.

    Constants pass through block arguments, the regions of `scf` and `affine` ops, the results of
    calls, and the arguments of private functions whose address is not taken. Branches that are
    never taken stay, for `--canonicalize` to remove.
    """
    propagate_constants(op, Rewriter(context))


def int_range_optimizations(op: Operation, context: Context) -> None:
    """Replace the integers and comparisons that their ranges settle, and idle remainders.

    Each integer has constant bounds, read as signed and as unsigned. They come from constants,
    arithmetic, affine maps, loop bounds, sizes and GPU ids, and pass along the same ways as the
    constants of `--sccp`. A value that keeps growing around a loop has no bounds.
    """
    optimize_with_ranges(op, Rewriter(context))


def remove_dead_values(op: Operation, context: Context, *, canonicalize: bool = True) -> None:
    """Remove the ops, arguments, results and carried values that nothing observable needs.

    A function's signature changes only if it is a private `func.func` whose address is not taken.
    Calls stay, since a callee may have effects.

    canonicalize: drop the dead values that ops with regions carry; otherwise they become poison
    """
    rewriter = Rewriter(context)
    dead_values.remove_dead_values(op, rewriter)
    if canonicalize:
        dead_values.canonicalize_region_branches(op, rewriter)
