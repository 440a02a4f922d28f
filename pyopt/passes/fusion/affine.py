"""Fusion of affine nests by slices."""

from __future__ import annotations

from typing import Literal

from pyopt.dialects import affine
from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.affine.buffers import FastMemory
from pyopt.transforms.fusion.affine.greedy import fuse_nests
from pyopt.transforms.fusion.affine.pair import Options


def fuse_affine_loops(
    op: Operation,
    context: Context,
    *,
    compute_tolerance: float = 0.3,
    fast_mem_space: int = -1,
    local_buf_threshold: int = 0,
    maximal: bool = False,
    mode: Literal["greedy", "producer", "sibling"] = "greedy",
) -> None:
    """Fuse affine nests into their consumers, and into nests that read the same memref.

    compute-tolerance: the fraction by which fusion may add to the ops that run
    fast-mem-space: the memory space for small private buffers, or -1 for that of the original
    local-buf-threshold: the size in KiB up to which a private buffer is small
    maximal: fuse as deep as is legal, whatever is then computed again
    mode: fuse producers into consumers, siblings, or both
    """
    fast = FastMemory(fast_mem_space, local_buf_threshold * 1024) if fast_mem_space >= 0 else None
    options, rewriter = Options(compute_tolerance, maximal, fast), Rewriter(context)
    for owner in op.walk_post_order():
        for block in [block for region in owner.regions for block in region.blocks]:
            if sum(isinstance(inner, affine.ForOp) for inner in block.ops) > 1:
                fuse_nests(block, mode, options, rewriter)
