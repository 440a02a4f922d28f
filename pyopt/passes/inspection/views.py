"""Passes that change nothing, and describe the IR on standard error."""

from __future__ import annotations

import sys

from pyopt.analysis.loop_tree import describe_loops
from pyopt.analysis.op_graph import op_graph
from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context


def print_loops(op: Operation, context: Context) -> None:
    """Show each loop nest as a tree, with trip counts or their bounds, on standard error."""
    for line in describe_loops(op, context.assumptions):
        print(line, file=sys.stderr)


def view_op_graph(op: Operation, context: Context, *, max_label_len: int = 60) -> None:
    """Write the data flow as a Graphviz graph to standard error.

    max-label-len: cut longer lines of a label
    """
    print(op_graph(op, max_label_len), file=sys.stderr)
