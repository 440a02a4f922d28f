"""Natural loops, and the arrays that the accesses in them refer to."""

from pyopt.ir.core import Block, Value
from pyopt.ir.dominance import DominatorTree
from pyopt.translate.llvm.module import Instruction, defined_by, predecessors, without_casts


def find_latches(tree: DominatorTree) -> dict[Block, list[Block]]:
    """For each loop header, the blocks that branch back to it. Outer loops come first."""
    loops = {}
    for header in tree.order:
        latches = [
            block
            for block in predecessors(header)
            if tree.is_reachable(block) and tree.dominates(header, block)
        ]
        if latches:
            loops[header] = latches
    return loops


def loop_blocks(header: Block, latches: list[Block]) -> dict[Block, None]:
    """The ordered set of blocks from which a latch is reached without passing the header."""
    blocks = {header: None}
    pending = list(latches)
    while pending:
        block = pending.pop()
        if block not in blocks:
            blocks[block] = None
            pending += predecessors(block)
    return blocks


def accessed_array(access: Instruction) -> Value:
    """What stands for the array that a getelementptr indexes: its base, or the variable from which
    the base was loaded."""
    base = without_casts(access.operands[0])
    load = defined_by(base, "load")
    return without_casts(load.operands[0]) if load else base
