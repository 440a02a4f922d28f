"""Passes that rewrite complex ops as simpler ones, short of the llvm dialect."""

from pyopt.passes.row import Row

PASSES: list[Row] = [
    Row("linalg", "convert_to_loops", "convert-linalg-to-loops"),
    Row("linalg", "convert_to_affine_loops", "convert-linalg-to-affine-loops"),
    Row("linalg", "convert_to_parallel_loops", "convert-linalg-to-parallel-loops"),
    Row("linalg", "generalize_named_ops", "linalg-generalize-named-ops"),
    Row("linalg", "convert_elementwise", "convert-elementwise-to-linalg"),
    Row("memref", "expand_strided_metadata", "expand-strided-metadata"),
    Row("memref", "expand_ops", "memref-expand"),
    Row("memref", "fold_alias_ops", "fold-memref-alias-ops"),
    Row(
        "dims",
        "resolve_result_dims",
        "resolve-shaped-type-result-dims",
        "resolve-ranked-shaped-type-result-dims",
    ),
    Row("arith", "expand_ops", "arith-expand"),
    Row("affine", "expand_index_ops", "affine-expand-index-ops"),
    Row("affine", "expand_index_ops_as_affine", "affine-expand-index-ops-as-affine"),
    Row("vector", "convert_to_scf", "convert-vector-to-scf"),
    Row("vector", "lower_mask", "lower-vector-mask"),
    Row("vector", "lower_multi_reduction", "lower-vector-multi-reduction"),
]
