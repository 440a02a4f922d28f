"""Passes over linalg's structured ops, tensors and views."""

from pyopt.passes.row import Row

PASSES: list[Row] = []
