"""Passes that fuse structured ops, and move slices of tensors."""

from __future__ import annotations

from pyopt.dialects.common.loops import SequentialLoop
from pyopt.ir.core import Operation
from pyopt.passes.loops.each_loop import inner_first
from pyopt.rewrite.context import Context
from pyopt.rewrite.greedy import rewrite_greedily
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.structured.fusion.elementwise import fuse_elementwise_ops
from pyopt.transforms.structured.hoist_subsets import hoist_subsets
from pyopt.transforms.structured.slice_patterns import MERGE_SLICES
from pyopt.transforms.structured.vectorization.transfers import FOLD_SLICES_INTO_TRANSFERS


def fuse_elementwise(op: Operation, context: Context) -> None:
    """Fuse each linalg.generic on tensors into the one that reads its result."""
    fuse_elementwise_ops(op, context)


def hoist_invariant_subsets(op: Operation, context: Context) -> None:
    """Carry the part of a tensor that a loop reads and rewrites through the loop by itself."""
    rewriter = Rewriter(context)
    for loop in inner_first(op, SequentialLoop):
        hoist_subsets(loop, rewriter)


def fold_subset_ops(op: Operation, context: Context) -> None:
    """Fold slices of tensors into one another, and into vector transfers."""
    rewrite_greedily(op, context, FOLD_SLICES_INTO_TRANSFERS + MERGE_SLICES)
