"""The pass that lowers structured control flow."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.transforms.conversion.scf_to_cf import lower_scf_to_cf


def convert_scf_to_cf(
    op: Operation, context: Context, *, allow_pattern_rollback: bool = True
) -> None:
    """Lower the scf dialect to branches between blocks.

    allow-pattern-rollback: accepted for mlir-opt's sake; it makes no difference
    """
    lower_scf_to_cf(op, context)
