"""Changes the arguments of blocks, and merges blocks that differ only in the values they use.

^a: use(%x)  br ^c
^b: use(%y)  br ^c     =>     ^a(%v): use(%v)  br ^c
"""

from __future__ import annotations

from collections.abc import Hashable

from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.equivalence import kind_key
from pyopt.ir.interfaces import BranchLike
from pyopt.rewrite.rewriter import Rewriter


def _edges_to(block: Block) -> list[tuple[BranchLike, int]]:
    return [(op, position) for op, position in block.incoming() if isinstance(op, BranchLike)]


def can_change_arguments(block: Block) -> bool:
    """Whether it is known what each branch to `block` passes."""
    return all(isinstance(branch, BranchLike) for branch in block.users)


def passed_to(argument: Value) -> list[Value]:
    """What the known branches pass to a block argument."""
    edges = _edges_to(argument.block)
    return [branch.operands_to(position)[argument.index] for branch, position in edges]


def drop_arguments(block: Block, dropped: list[Value], rewriter: Rewriter) -> None:
    """Remove arguments, and what the branches pass to them."""
    gone = set(dropped)
    kept = [argument for argument in block.args if argument not in gone]
    for branch, position in _edges_to(block):
        passed = branch.operands_to(position)
        branch.set_operands_to(position, [passed[argument.index] for argument in kept])
        rewriter.notify_modified(branch)
    block.set_arguments(kept)


def drop_uniform_arguments(region: Region, rewriter: Rewriter) -> bool:
    """An argument that is passed one value on every edge is that value."""
    changed = False
    for block in region.blocks[1:]:
        uniform: list[Value] = []
        for argument in block.args if can_change_arguments(block) else []:
            passed = set(passed_to(argument))
            if len(passed) == 1 and argument not in passed:
                rewriter.replace_uses(argument, passed.pop())
                uniform.append(argument)
        if uniform:
            drop_arguments(block, uniform, rewriter)
            changed = True
    return changed


def merge_identical_blocks(region: Region, rewriter: Rewriter) -> bool:
    clusters: dict[Hashable, list[Block]] = {}
    for block in region.blocks[1:]:
        if _is_self_contained(block):
            clusters.setdefault(_shape(block), []).append(block)
    merged: list[Block] = []
    for cluster in clusters.values():
        if len(cluster) > 1 and _merge(cluster, rewriter):
            merged += cluster[1:]
    rewriter.erase_block(*merged)
    return bool(merged)


def _defined_in(block: Block) -> list[Value]:
    return block.args + [result for op in block.ops for result in op.results]


def _is_self_contained(block: Block) -> bool:
    if any(region.blocks for op in block.ops for region in op.regions):
        return False
    return all(user.parent is block for value in _defined_in(block) for user in value.users)


def _shape(block: Block) -> Hashable:
    """Equal for blocks that differ only in which values they use from outside."""
    numbers = {value: number for number, value in enumerate(_defined_in(block))}
    ops = [(kind_key(op), *[numbers.get(value) for value in op.operands]) for op in block.ops]
    return block.successors, tuple(block.arg_types), tuple(ops)


def _merge(cluster: list[Block], rewriter: Rewriter) -> bool:
    """Make the first block do the work of all. The values in which they differ become arguments."""
    leader = cluster[0]
    if len({_shape(block) for block in cluster}) > 1:
        return False  # an earlier merge has changed their branches
    differences: dict[tuple[Value, ...], list[tuple[Operation, int]]] = {}
    for ops in zip(*[block.ops for block in cluster]):
        for position, values in enumerate(zip(*[op.operands for op in ops])):
            if values[0].block is not leader and len(set(values)) > 1:
                differences.setdefault(values, []).append((ops[0], position))
    if differences and not all(can_change_arguments(block) for block in cluster):
        return False

    for values, uses in differences.items():
        argument = leader.add_argument(values[0].type, values[0].loc)
        for op, position in uses:
            op.set_operand(position, argument)
            rewriter.notify_modified(op)
    for index, block in enumerate(cluster):
        extra = [values[index] for values in differences]
        for branch, position in _edges_to(block):
            branch.set_operands_to(position, branch.operands_to(position) + extra)
    for block in cluster[1:]:
        for user in list(block.users):
            user.set_successors([leader if old is block else old for old in user.successors])
            rewriter.notify_modified(user)
    return True
