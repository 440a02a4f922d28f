"""Scalar replacement, which needs no isl."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.scalar_replacement import replace_scalars


def replace_affine_scalars(op: Operation, context: Context) -> None:
    """Forward affine stores to loads, and remove repeated loads and overwritten stores."""
    replace_scalars(op, Rewriter(context))
