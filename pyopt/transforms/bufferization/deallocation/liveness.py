"""Liveness: the live-in values of each block of a region."""

from __future__ import annotations

from collections.abc import Container

from pyopt.ir.core import Block, Operation, Region, Value


def defined_in(block: Block) -> list[Value]:
    return block.args + [result for op in block.ops for result in op.results]


def live_at_entry(region: Region, wanted: Container[Value]) -> dict[Block, list[Value]]:
    """Only the `wanted` values that the region's own blocks define."""
    live: dict[Block, list[Value]] = {block: [] for block in region.blocks}
    for defining_block in region.blocks if len(region.blocks) > 1 else []:
        for value in defined_in(defining_block):
            seen = {defining_block}
            pending = [_block_in(region, user) for user in value.users] if value in wanted else []
            while pending:
                block = pending.pop()
                if block not in seen:
                    seen.add(block)
                    live[block].append(value)
                    pending += [branch.block for branch in block.users]
    return live


def _block_in(region: Region, op: Operation) -> Block:
    while op.block.region is not region:
        op = op.block.region.op
    return op.block
