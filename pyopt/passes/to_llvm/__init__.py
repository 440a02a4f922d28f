"""Passes that lower to the llvm dialect."""

from pyopt.passes.row import Row

PASSES: list[Row] = []
