"""Passes that write out affine.delinearize_index and affine.linearize_index."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.rewrite.greedy import rewrite_greedily
from pyopt.transforms.conversion.expansion.index_ops import AS_AFFINE, AS_ARITH


def expand_index_ops(op: Operation, context: Context) -> None:
    """Rewrite affine.delinearize_index and affine.linearize_index as arith ops."""
    rewrite_greedily(op, context, AS_ARITH)


def expand_index_ops_as_affine(op: Operation, context: Context) -> None:
    """Rewrite affine.delinearize_index and affine.linearize_index as affine.apply."""
    rewrite_greedily(op, context, AS_AFFINE)
