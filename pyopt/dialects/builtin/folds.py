"""The folds of the builtin dialect."""

from __future__ import annotations

from pyopt.dialects.builtin import UNREALIZED_CONVERSION_CAST, UnrealizedCastOp
from pyopt.rewrite.folding import FoldResult


@UNREALIZED_CONVERSION_CAST.fold
def fold_cast(op: UnrealizedCastOp) -> FoldResult:
    """cast(x : T to T) -> x, and cast(cast(x : T to U) to T) -> x"""
    if op.operand_types == op.result_types:
        return op.inputs
    inner = op.inputs[0].defined_by(UNREALIZED_CONVERSION_CAST) if op.inputs else None
    if inner and inner.outputs == op.inputs and inner.operand_types == op.result_types:
        return inner.inputs
    return None
