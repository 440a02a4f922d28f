"""The pass that moves invariant code."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.licm import hoist_all_invariant_code


def loop_invariant_code_motion(op: Operation, context: Context) -> None:
    """Move code that is the same in every iteration, and cannot fail, out of its loops."""
    hoist_all_invariant_code(op, Rewriter(context))
