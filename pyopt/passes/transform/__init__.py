"""The interpreter of transform scripts."""

from pyopt.passes.row import Row

PASSES: list[Row] = [
    Row("script", "run_script", "transform-interpreter"),
    Row("script", "erase_script", "test-transform-dialect-erase-schedule"),
]
