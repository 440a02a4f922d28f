"""Brings a function's blocks and variables into the order that SPIR-V demands."""

from pyopt.ir.core import Block, Region
from pyopt.ir.dominance import DominatorTree, reverse_post_order
from pyopt.translate.llvm.builder import Builder
from pyopt.translate.llvm.loops import find_latches, loop_blocks
from pyopt.translate.llvm.module import Function, Global, Instruction, phis, terminator
from pyopt.translate.llvm.types import PRIVATE


def remove_unreachable(body: Region) -> list[Instruction]:
    """Returns the terminators that went with the blocks."""
    reachable = set(reverse_post_order(body))
    dead = [block for block in body.blocks if block not in reachable]
    branches = list(map(terminator, dead))
    for target in {target for block in dead for target in block.successors} & reachable:
        for phi in phis(target):
            phi.set_incoming({b: v for b, v in zip(phi.incoming, phi.operands) if b in reachable})
    for block in dead:
        block.clear()
    body.blocks = [block for block in body.blocks if block in reachable]
    return branches


def sort_by_dominance(body: Region) -> None:
    """Keep the order of the blocks, but hold each back until its dominator has come."""
    if _each_block_follows_a_predecessor(body):
        return
    dominator = DominatorTree(body).parent
    placed: dict[Block, None] = {}
    waiting: dict[Block, list[Block]] = {}
    for block in body.blocks:
        if block in dominator and dominator[block] not in placed:
            waiting.setdefault(dominator[block], []).append(block)
            continue
        ready = [block]
        while ready:
            block = ready.pop()
            placed[block] = None
            ready += reversed(waiting.pop(block, []))
    body.blocks = list(placed)


def _each_block_follows_a_predecessor(body: Region) -> bool:
    """Then a path of earlier blocks leads to each, and its dominators are on that path."""
    reached = {body.entry}
    for block in body.blocks:
        if block not in reached:
            return False
        reached.update(block.successors)
    return True


def hoist_variables(function: Function) -> None:
    """Every OpVariable must come first in the entry block."""
    allocas = [op for op in function.instructions() if op.name == "alloca"]
    entry = function.body.entry
    elsewhere = {op.block: op for op in allocas if op.parent is not entry}
    if elsewhere:
        for header, latches in find_latches(DominatorTree(function.body)).items():
            for block in loop_blocks(header, latches).keys() & elsewhere.keys():
                raise elsewhere[block].error("in a loop is unsupported")
    for op in reversed(allocas):
        op.detach()
        entry.insert(op, entry.first)


def is_private_constant(variable: Global) -> bool:
    is_constant = "constant" in variable.attributes and variable.initializer is not None
    return is_constant and variable.is_internal and variable.pointer.space == PRIVATE


def copy_into_users(variable: Global) -> None:
    """Private memory lives only in functions, so each gets its own copy of a constant there, such
    as the table that LLVM makes of a switch."""
    assert variable.initializer is not None
    users: dict[Region, list[Instruction]] = {}
    for user in variable.users:
        if isinstance(user, Instruction) and user.parent is not None:
            users.setdefault(user.block.region, []).append(user)
    for body, ops in users.items():
        builder = Builder(variable.loc, body.entry, body.entry.first)
        copy = builder.alloca(variable.pointer.pointee, variable.align)
        copy.name = variable.name
        builder.add("store", (variable.initializer, copy))
        variable.replace_uses(copy, ops)
