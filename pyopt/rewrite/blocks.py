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


def can_change_arguments(block: Block) -> bool:
    """Whether it is known what each branch to `block` passes."""
    return not block.is_entry and all(isinstance(branch, BranchLike) for branch in block.users)


def _branches(region: Region) -> list[BranchLike]:
    return [block.last for block in region.blocks if isinstance(block.last, BranchLike)]


def passed_values(region: Region) -> dict[Value, list[Value]]:
    """What the branches pass to each block argument that can be changed."""
    blocks = [block for block in region.blocks if can_change_arguments(block)]
    passed: dict[Value, list[Value]] = {argument: [] for block in blocks for argument in block.args}
    for branch in _branches(region):
        for block, operands in zip(branch.successors, branch.edge_operands()):
            for argument, operand in zip(block.args, operands):
                if argument in passed:
                    passed[argument].append(operand)
    return passed


def drop_arguments(region: Region, dropped: set[Value], rewriter: Rewriter) -> bool:
    """Remove block arguments, and what the branches pass to them. True if there were any."""
    if not dropped:
        return False
    for branch in _branches(region):
        edges = branch.edge_operands()
        kept = [
            [operand for argument, operand in zip(block.args, operands) if argument not in dropped]
            for block, operands in zip(branch.successors, edges)
        ]
        if kept != edges:
            branch.set_edge_operands(kept)
            rewriter.notify_modified(branch)
    for block in {argument.block for argument in dropped}:
        block.set_arguments([argument for argument in block.args if argument not in dropped])
    return True


def drop_uniform_arguments(region: Region, rewriter: Rewriter) -> bool:
    """An argument that is passed one value on every edge is that value."""
    replacements: dict[Value, Value] = {}
    for argument, passed in passed_values(region).items():
        values = {_latest(value, replacements) for value in passed}
        if len(values) == 1 and argument not in values:
            replacements[argument] = values.pop()
            rewriter.replace_uses(argument, replacements[argument])
    return drop_arguments(region, set(replacements), rewriter)


def _latest(value: Value, replacements: dict[Value, Value]) -> Value:
    while value in replacements:
        value = replacements[value]
    return value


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
    extra = {
        block: [values[index] for values in differences] for index, block in enumerate(cluster)
    }
    for user in dict.fromkeys(user for block in cluster for user in block.users):
        if differences and isinstance(user, BranchLike):
            edges = zip(user.successors, user.edge_operands())
            user.set_edge_operands([operands + extra.get(block, []) for block, operands in edges])
        user.set_successors([leader if block in extra else block for block in user.successors])
        rewriter.notify_modified(user)
    return True
