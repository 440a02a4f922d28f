"""Passes that lower one dialect to another."""

from pyopt.passes.row import Row

PASSES: list[Row] = [
    Row("lower_affine", "lower", "lower-affine"),
    Row("complex", "convert_to_standard", "convert-complex-to-standard"),
    Row("spirv", "convert_index", "convert-index-to-spirv"),
    Row("control_flow", "convert_scf_to_cf", "convert-scf-to-cf"),
]
