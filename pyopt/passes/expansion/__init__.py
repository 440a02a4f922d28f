"""Passes that rewrite complex ops as simpler ones, short of the llvm dialect."""

from pyopt.passes.row import Row

PASSES: list[Row] = []
