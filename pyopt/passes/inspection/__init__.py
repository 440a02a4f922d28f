"""Passes that describe the IR."""

from pyopt.passes.row import Row

PASSES: list[Row] = [
    Row("views", "print_loops", "print-loops"),
    Row("dependences", "print_dependences", "print-dependences"),
    Row("dependences", "check_pairs", "test-memref-dependence-check"),
    Row("views", "view_op_graph", "view-op-graph"),
    Row("bounds", "answer_queries", "test-affine-reify-value-bounds"),
]
