"""Frees each buffer just after its last use, so that fewer are live at once.

%a = alloc   use(%a)   other   dealloc %a    ->    %a = alloc   use(%a)   dealloc %a   other
"""

from __future__ import annotations

from pyopt.analysis.uses import ancestor_in
from pyopt.dialects import memref
from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.buffer_flow import BufferFlow


def shorten_lifetimes(root: Operation, context: Context) -> None:
    frees = local_deallocs(root)
    flow = BufferFlow([alloc.result for alloc in frees], set(frees.values()))
    rewriter = Rewriter(context)
    for alloc, free in frees.items():
        if alloc.result in flow.escapes:
            continue
        peers = [ancestor_in(alloc.block, op) for op in flow.users(alloc.result) if op is not free]
        last = alloc
        for peer in peers:
            if peer is None or not peer.is_before(free):
                break
            last = peer if last.is_before(peer) else last
        else:
            if last.next is not free:
                rewriter.after(last).move(free)


def local_deallocs(root: Operation) -> dict[Operation, Operation]:
    """Each allocation that is freed in its own block, with the op that does it."""
    return {
        alloc: free
        for free in root.find(memref.DeallocOp)
        if (alloc := free.memref.defined_by(memref.ALLOC)) and alloc.parent is free.parent
    }
