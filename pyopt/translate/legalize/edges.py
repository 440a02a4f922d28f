"""Leads edges of the control-flow graph through new blocks, and keeps the phis in step."""

from collections import Counter
from collections.abc import Sequence

from pyopt.ir.core import Block, Region
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.module import phis, terminator


def lead_through(block: Block, sources: Sequence[Block], target: Block) -> None:
    """Make the edges from `sources` to `target` pass through `block`, which is new."""
    builder = Builder(terminator(sources[0]).loc, block)
    for phi in phis(target):
        incoming = dict(zip(phi.incoming, phi.operands))
        moved = {source: incoming.pop(source) for source in sources}
        if len(set(moved.values())) == 1:
            incoming[block] = moved[sources[0]]
        else:
            incoming[block] = builder.phi(phi.result.type, moved).result
        phi.set_incoming(incoming)
    builder.jump(target)
    for branch in map(terminator, sources):
        branch.set_successors([block if old is target else old for old in branch.successors])


def join_parallel_edges(body: Region) -> None:
    """Let a block reach a phi by one edge, however many cases of its switch lead there.

    OpPhi names each predecessor once, and LLVM's phi once for each edge. Khronos' reader does not
    make up the difference.
    """
    blocks = []
    for source in body.blocks:
        blocks.append(source)
        if len(set(source.successors)) == len(source.successors):
            continue
        for target, count in Counter(source.successors).items():
            if count > 1 and phis(target):
                junction = Block()
                junction.parent = body
                lead_through(junction, [source], target)
                blocks.append(junction)
    body.blocks = blocks
