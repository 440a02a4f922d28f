"""Passes that describe the IR."""

from pyopt.passes.row import Row

PASSES: list[Row] = [
    Row("views", "print_loops", "print-loops"),
    Row("views", "view_op_graph", "view-op-graph"),
    Row("bounds", "answer_queries", "test-affine-reify-value-bounds"),
]
