"""Passes that fuse, distribute and pipeline loops."""

from pyopt.passes.row import Row

PASSES: list[Row] = [
    Row("loops", "fuse_loops", "fuse-loops"),
    Row("loops", "distribute_loops", "distribute-loops"),
    Row("loops", "fuse_parallel_loops", "scf-parallel-loop-fusion"),
    Row("affine", "fuse_affine_loops", "affine-loop-fusion"),
    Row("scalars", "replace_affine_scalars", "affine-scalrep"),
    Row("pipelining", "pipeline_loops", "pipeline-loops", "test-scf-pipelining"),
]
