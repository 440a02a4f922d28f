"""The patterns of the func dialect."""

from __future__ import annotations

from pyopt.dialects.func import CALL, CALL_INDIRECT, CONSTANT, CallIndirectOp
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter


@CALL_INDIRECT.pattern
def call_directly(op: CallIndirectOp, rewriter: Rewriter) -> PatternResult:
    """call_indirect (constant @f)(x) -> call @f(x)"""
    constant = op.callee.defined_by(CONSTANT)
    if constant is None:
        return None
    return rewriter.create(CALL, op.args, callee=constant.value, outputs=op.result_types)
