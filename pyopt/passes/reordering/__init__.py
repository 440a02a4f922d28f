"""Passes that reorder iterations, as far as their dependences allow."""

from pyopt.passes.row import Row

PASSES: list[Row] = []
