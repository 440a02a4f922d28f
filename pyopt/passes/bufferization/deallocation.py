"""The passes that `buffer-deallocation-pipeline` is made of, and those that follow it."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.transforms.bufferization.deallocation.lifetimes import shorten_lifetimes
from pyopt.transforms.bufferization.deallocation.lower import (
    convert_bufferization_to_memref,
    lower_deallocations,
)
from pyopt.transforms.bufferization.deallocation.ownership import insert_deallocations
from pyopt.transforms.bufferization.deallocation.realloc import expand_reallocs
from pyopt.transforms.bufferization.deallocation.simplify import simplify_deallocations


def insert(
    op: Operation, context: Context, *, private_function_dynamic_ownership: bool = False
) -> None:
    """End each block with a bufferization.dealloc of the buffers that it owns.

    private-function-dynamic-ownership: every private function returns a flag with each memref
    """
    insert_deallocations(op, context, private_function_dynamic_ownership)


def simplify(op: Operation, context: Context) -> None:
    """Split each bufferization.dealloc into parts that cannot alias each other."""
    simplify_deallocations(op, context)


def lower(op: Operation, context: Context) -> None:
    """Lower bufferization.dealloc to comparisons of pointers and memref.dealloc."""
    lower_deallocations(op, context)


def convert_to_memref(op: Operation, context: Context) -> None:
    """Lower bufferization.clone and bufferization.dealloc to the memref dialect."""
    convert_bufferization_to_memref(op, context)


def expand_realloc(op: Operation, context: Context, *, emit_deallocs: bool = True) -> None:
    """Expand memref.realloc to an allocation and a copy, made only if the buffer grows.

    emit-deallocs: free the old buffer
    """
    expand_reallocs(op, context, emit_deallocs)


def free_early(op: Operation, context: Context) -> None:
    """Move each memref.dealloc up to the last use of its buffer."""
    shorten_lifetimes(op, context)
