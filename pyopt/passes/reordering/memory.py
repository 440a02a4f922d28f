"""The passes over affine loads, stores and maps."""

from __future__ import annotations

from functools import partial

from pyopt.dialects import affine, memref
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import error
from pyopt.passes.reordering.versions import attempt, outermost
from pyopt.rewrite.context import Context, NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.reordering.copy_generate import Memories, generate_copies
from pyopt.transforms.reordering.raise_accesses import raise_access
from pyopt.transforms.reordering.regions import footprint
from pyopt.transforms.reordering.simplify_structures import simplify_structures


def generate_data_copies(
    op: Operation,
    context: Context,
    *,
    fast_mem_capacity: int = -1,
    fast_mem_space: int = 1,
    generate_dma: bool = False,
    min_dma_transfer: int = 1024,
    skip_non_unit_stride_loops: bool = False,
    slow_mem_space: int = 0,
    tag_mem_space: int = 0,
    version: bool = False,
) -> None:
    """Copy what each affine nest touches into buffers in fast memory, and back.

    fast-mem-capacity: in KiB, or -1 for no limit; a loop that needs more has its inner loops copied
    fast-mem-space: the memory space of the buffers
    generate-dma: copy rows of a constant length by DMA
    min-dma-transfer: has no effect, as in mlir-opt
    skip-non-unit-stride-loops: copy inside the loops whose step is not 1, such as those over tiles
    slow-mem-space: the memory space of the memrefs to copy
    tag-mem-space: the memory space of the DMA tags
    version: if only a possible overlap of memrefs is in the way, test for it at run time
    """
    if min(slow_mem_space, fast_mem_space, tag_mem_space) < 0:
        raise error(op.loc, "the memory spaces of --affine-data-copy-generate must not be negative")
    memories = Memories(slow_mem_space, fast_mem_space, tag_mem_space, generate_dma)

    def visit(loop: affine.ForOp) -> None:
        size = footprint(loop, context) if fast_mem_capacity >= 0 else 0
        is_too_large = size is None or 0 <= fast_mem_capacity * 1024 < size
        if not is_too_large and not (skip_non_unit_stride_loops and loop.step.value != 1):
            attempt(
                loop, context, "given copies", partial(generate_copies, memories=memories), version
            )
        elif inner_loops := outermost(loop, affine.ForOp):
            for inner in inner_loops:
                visit(inner)
        else:
            why = "what it touches may not fit" if is_too_large else "its step is not 1"
            context.remark(loop.loc, f"loop not given copies: {why}")

    for loop in outermost(op, affine.ForOp):
        visit(loop)


def raise_from_memref(op: Operation, context: Context) -> None:
    """Turn each `memref.load` and `memref.store` with affine subscripts into the affine op."""
    rewriter = Rewriter(context)
    for access in op.walk():
        if isinstance(access, (memref.LoadOp, memref.StoreOp)):
            try:
                raise_access(access, rewriter)
            except NotApplicable as reason:
                context.remark(access.loc, f"access not raised: {reason}")


def simplify_affine_structures(op: Operation, context: Context) -> None:
    """Simplify affine maps and sets, and fold the affine ops that hold them."""
    simplify_structures(op, Rewriter(context))
