"""Passes that simplify any IR."""

from pyopt.passes.row import Row

PASSES: list[Row] = [
    Row("basic", "canonicalize", "canonicalize"),
    Row("basic", "cse", "cse"),
    Row("basic", "symbol_dce", "symbol-dce"),
    Row("basic", "single_fold", "test-single-fold"),
]
