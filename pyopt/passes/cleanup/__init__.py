"""Passes that simplify any IR."""

from pyopt.passes.row import Row

PASSES: list[Row] = [
    Row("basic", "canonicalize", "canonicalize", reports_changes=True),
    Row("basic", "cse", "cse", reports_changes=True),
    Row("basic", "symbol_dce", "symbol-dce"),
    Row("basic", "single_fold", "test-single-fold"),
    Row("inlining", "inline", "inline"),
    Row("dataflow", "sccp", "sccp"),
    Row("dataflow", "int_range_optimizations", "int-range-optimizations"),
    Row("dataflow", "remove_dead_values", "remove-dead-values"),
    Row("local", "mem2reg", "mem2reg"),
    Row("local", "control_flow_sink", "control-flow-sink"),
    Row("local", "strip_debuginfo", "strip-debuginfo"),
]
