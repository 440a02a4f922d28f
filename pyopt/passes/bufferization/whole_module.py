"""The passes that run several transforms of bufferization in turn."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.transforms.bufferization.pipeline import bufferize_module, deallocate_buffers


def bufferize(op: Operation, context: Context) -> None:
    """Take tensors to memrefs that are freed. Public functions do not write to their tensors."""
    bufferize_module(op, context)


def deallocate(
    op: Operation, context: Context, *, private_function_dynamic_ownership: bool = False
) -> None:
    """Free every buffer that does not escape, with as few tests at run time as possible.

    private-function-dynamic-ownership: every private function returns a flag with each memref
    """
    deallocate_buffers(op, context, private_function_dynamic_ownership)
