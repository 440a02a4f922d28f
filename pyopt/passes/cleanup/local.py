"""Passes that tidy each function by itself."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.cleanup.mem2reg.promote import promote_slots
from pyopt.transforms.cleanup.sink import sink_into_branches
from pyopt.transforms.cleanup.strip_debug_info import strip_locations


def mem2reg(op: Operation, context: Context, *, region_simplify: bool = True) -> None:
    """Turn stack slots into values and block arguments.

    A slot is a `memref.alloca` of one element, or an `llvm.alloca`, that is only loaded and stored,
    whole and in its own region. Lower `scf` to `cf` first to promote a slot that a loop uses.
    A load before any store gives `ub.poison` or `llvm.mlir.undef`.
    `--remarks` says why a slot stays.

    region-simplify: has no effect, as in mlir-opt
    """
    promote_slots(op, Rewriter(context))


def control_flow_sink(op: Operation, context: Context) -> None:
    """Move each op without effects into the one branch of an `if` or a switch that uses it.

    An op stays if another thread would then run it, if it synchronizes threads, or if it would
    cease to be an affine symbol.
    """
    sink_into_branches(op, Rewriter(context))


def strip_debuginfo(op: Operation, context: Context) -> None:
    """Make the location of every op and block argument unknown."""
    strip_locations(op, Rewriter(context))
