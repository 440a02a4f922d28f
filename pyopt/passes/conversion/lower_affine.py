"""The pass that lowers the affine dialect."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.transforms.conversion.lower_affine import lower_affine


def lower(op: Operation, context: Context) -> None:
    """Lower the affine dialect to scf, arith, memref and vector."""
    lower_affine(op, context)
