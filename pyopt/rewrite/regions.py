"""Simplifies regions between the greedy driver's sweeps: unreachable blocks and dead code go."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container

from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.dominance import is_graph, reverse_post_order
from pyopt.ir.effects import is_dead, is_removable
from pyopt.ir.interfaces import BranchLike
from pyopt.rewrite.blocks import (
    drop_arguments,
    drop_uniform_arguments,
    merge_identical_blocks,
    passed_values,
)
from pyopt.rewrite.rewriter import Rewriter


def simplify_regions(
    root: Operation, rewriter: Rewriter, merge_blocks: bool, skipped: Container[Operation] = ()
) -> bool:
    """Simplify the regions of `root` at any depth, but not in `skipped`. True if any changed."""
    changed = False
    for region in root.regions:
        is_cfg = len(region.blocks) > 1
        if is_cfg:
            changed |= erase_unreachable(region, rewriter)
        for block in region.blocks:
            # Backwards, so that an op is met after its users.
            op = block.last
            while op is not None:
                earlier = op.prev
                if is_dead(op):
                    rewriter.erase(op)
                    changed = True
                elif op.regions and op not in skipped:
                    changed |= simplify_regions(op, rewriter, merge_blocks)
                op = earlier
        if is_cfg or is_graph(region):
            changed |= _erase_dead_cycles(region, rewriter)
        if is_cfg and merge_blocks:
            while merge_identical_blocks(region, rewriter):
                changed = True
            changed |= drop_uniform_arguments(region, rewriter)
    return changed


def erase_unreachable(region: Region, rewriter: Rewriter) -> bool:
    reachable = set(reverse_post_order(region))
    unreachable = [block for block in region.blocks if block not in reachable]
    rewriter.erase_block(*unreachable)
    return bool(unreachable)


def fed_by_cycles(block: Block) -> set[Operation]:
    """In a graph region, the ops that use their own results, and all that depend on those."""
    waiting = {
        op: {v.op for v in op.operands if v.op is not None and v.op.parent is block}
        for op in block.ops
    }
    ready = [op for op, producers in waiting.items() if not producers]
    for op in ready:
        for user in _users(op):
            if op in waiting.get(user, ()):
                waiting[user].remove(op)
                if not waiting[user]:
                    ready.append(user)
    pending = [op for op, producers in waiting.items() if producers]
    found = set(pending)
    while pending:
        op = pending.pop()
        # The rules of an op look at what it holds, too.
        unseen = {*_users(op), op if op.parent is block else op.block.region.op} - found
        found |= unseen
        pending += unseen
    return found


def _users(op: Operation) -> list[Operation]:
    return [user for result in op.results for user in result.users]


def _erase_dead_cycles(region: Region, rewriter: Rewriter) -> bool:
    """Erase the ops and block arguments that only feed each other."""
    ops = [op for block in region.blocks for op in block.ops]
    passed = passed_values(region)
    live = {op for op in ops if not is_removable(op)}
    needed: set[Value] = set()
    pending = [value for op in live for value in _needed_by(op, passed)]
    while pending:
        value = pending.pop()
        if value in needed or value.block.parent is not region:
            continue
        needed.add(value)
        if value.op is None:
            pending += passed.get(value, [])
        elif value.op not in live:
            live.add(value.op)
            pending += _needed_by(value.op, passed)

    changed = drop_arguments(region, passed.keys() - needed, rewriter)
    for op in reversed(ops):
        if op not in live:
            rewriter.erase(op)
    return changed or len(live) < len(ops)


def _needed_by(op: Operation, changeable: Container[Value]) -> list[Value]:
    """What a branch passes to a changeable argument is needed only if that argument is."""
    if op.regions and not op.definition.is_isolated:
        return [operand for inner in op.walk() for operand in inner.operands]
    if not isinstance(op, BranchLike):
        return op.operands
    uses = Counter(op.operands)
    for block, operands in zip(op.successors, op.edge_operands()):
        uses.subtract([v for argument, v in zip(block.args, operands) if argument in changeable])
    return list(+uses)
