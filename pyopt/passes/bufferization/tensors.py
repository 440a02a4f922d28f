"""Passes that prepare tensors for bufferization."""

from __future__ import annotations

from pyopt.dialects import tensor
from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.rewrite.greedy import rewrite_greedily
from pyopt.transforms.bufferization.empty_tensors import eliminate_empty_tensors, to_alloc_tensor


def eliminate_empty(op: Operation, context: Context) -> None:
    """Compute in the slice that a result is inserted into, instead of in a tensor.empty."""
    eliminate_empty_tensors(op, context)


def allocate_empty(op: Operation, context: Context) -> None:
    """Replace each tensor.empty by a bufferization.alloc_tensor."""
    rewrite_greedily(op, context, {tensor.EMPTY: [to_alloc_tensor]})
