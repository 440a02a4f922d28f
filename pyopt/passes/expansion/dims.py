"""The pass that resolves tensor.dim and memref.dim of results."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import error
from pyopt.rewrite.context import Context
from pyopt.rewrite.greedy import rewrite_greedily
from pyopt.transforms.conversion.expansion.result_dims import RESOLVE_RESULT_DIMS


def resolve_result_dims(
    op: Operation, context: Context, *, error_on_pattern_iteration_limit: bool = True
) -> None:
    """Answer a dim of an op's result from that op's operands.

    error-on-pattern-iteration-limit: fail if the rewriting does not settle
    """
    if not rewrite_greedily(op, context, RESOLVE_RESULT_DIMS) and error_on_pattern_iteration_limit:
        raise error(op.loc, "dim operation resolution hit pattern iteration limit")
