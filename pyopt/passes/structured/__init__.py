"""Passes over linalg's structured ops, tensors and views."""

from pyopt.passes.row import Row

PASSES: list[Row] = [
    Row("tensors", "fuse_elementwise", "linalg-fuse-elementwise-ops"),
    Row("tensors", "hoist_invariant_subsets", "loop-invariant-subset-hoisting"),
    Row("tensors", "fold_subset_ops", "fold-tensor-subset-ops"),
]
