"""Passes that reorder iterations, as far as their dependences allow."""

from pyopt.passes.row import Row

PASSES: list[Row] = [
    Row("bands", "tile_affine_loops", "affine-loop-tile"),
    Row("bands", "tile_loops", "tile-loops"),
    Row("bands", "permute_affine_loops", "test-loop-permutation"),
    Row("bands", "interchange_loops", "interchange-loops"),
    Row("bands", "skew_loops", "skew-loops"),
    Row("bands", "jam_affine_loops", "affine-loop-unroll-jam"),
    Row("bands", "jam_loops", "unroll-and-jam-loops"),
    Row("parallel", "parallelize_affine_loops", "affine-parallelize"),
    Row("parallel", "parallelize_loops", "parallelize-loops"),
    Row("vectors", "super_vectorize", "affine-super-vectorize"),
    Row("vectors", "vectorize_loops", "vectorize-loops"),
    Row("memory", "generate_data_copies", "affine-data-copy-generate"),
    Row("memory", "raise_from_memref", "affine-raise-from-memref"),
    Row("memory", "simplify_affine_structures", "affine-simplify-structures"),
]
