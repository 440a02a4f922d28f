"""Passes that reorder iterations, as far as their dependences allow."""

from pyopt.passes.row import Row

PASSES: list[Row] = [
    Row("parallel", "parallelize_affine_loops", "affine-parallelize"),
    Row("parallel", "parallelize_loops", "parallelize-loops"),
]
