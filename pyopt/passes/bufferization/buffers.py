"""Passes that improve bufferized code."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.transforms.bufferization import hoisting
from pyopt.transforms.bufferization.function_results import drop_equivalent_results


def drop_results(op: Operation, context: Context) -> None:
    """Remove the results of private functions that are their own arguments."""
    drop_equivalent_results(op, context)


def hoist_from_loops(op: Operation, context: Context) -> None:
    """Move allocations out of the loops whose iterations can share them."""
    hoisting.hoist_buffers_from_loops(op, context)


def hoist_to_dominators(op: Operation, context: Context) -> None:
    """Move each allocation up to the block that dominates all its aliases."""
    hoisting.hoist_buffers_to_dominators(op, context)
