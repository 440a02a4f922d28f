"""Passes that lower to and from linalg ops."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.rewrite.greedy import rewrite_greedily
from pyopt.transforms.conversion.expansion.linalg_loops import convert_linalg_to_loops
from pyopt.transforms.conversion.expansion.to_generic import (
    GENERALIZE,
    convert_elementwise_to_linalg,
)


def convert_to_loops(op: Operation, context: Context) -> None:
    """Lower linalg ops on memrefs to scf.for."""
    convert_linalg_to_loops(op, context, "scf")


def convert_to_affine_loops(op: Operation, context: Context) -> None:
    """Lower linalg ops on memrefs to affine.for."""
    convert_linalg_to_loops(op, context, "affine")


def convert_to_parallel_loops(op: Operation, context: Context) -> None:
    """Lower linalg ops on memrefs to scf.parallel, and their reductions to scf.for."""
    convert_linalg_to_loops(op, context, "parallel")


def generalize_named_ops(op: Operation, context: Context) -> None:
    """Rewrite named linalg ops as linalg.generic."""
    rewrite_greedily(op, context, GENERALIZE)


def convert_elementwise(op: Operation, context: Context) -> None:
    """Rewrite elementwise ops on tensors as linalg.generic."""
    convert_elementwise_to_linalg(op, context)
