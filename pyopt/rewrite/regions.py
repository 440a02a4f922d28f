"""Simplifies the control flow of regions."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.ir.dominance import reverse_post_order
from pyopt.rewrite.rewriter import Rewriter


def simplify_regions(root: Operation, rewriter: Rewriter, merge_blocks: bool) -> bool:
    """Simplify the regions of `root` at any depth. True if anything changed."""
    changed = False
    for op in root.walk():
        for region in op.regions:
            if len(region.blocks) > 1:
                reachable = set(reverse_post_order(region))
                for block in [block for block in region.blocks if block not in reachable]:
                    rewriter.erase_block(block)
                    changed = True
    return changed
