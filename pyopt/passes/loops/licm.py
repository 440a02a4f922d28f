"""The pass that moves invariant code."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.ir.interfaces import LoopLike
from pyopt.passes.loops.each_loop import inner_first
from pyopt.rewrite.context import Context
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.licm import hoist_invariant_code


def loop_invariant_code_motion(op: Operation, context: Context) -> None:
    """Move code that is the same in every iteration, and cannot fail, out of its loops."""
    rewriter = Rewriter(context)
    for loop in inner_first(op, LoopLike):  # so that an op leaves as many loops as it can
        hoist_invariant_code(loop, rewriter).report(context)
