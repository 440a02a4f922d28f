"""Structural equality of ops and regions, as keys that can be compared and hashed.

Locations, and the names of values defined inside, do not count. A key is a snapshot: it does not
follow later changes to the IR.
"""

from __future__ import annotations

from collections.abc import Hashable

from pyopt.ir.core import Block, Operation, Region, Value


def op_key(op: Operation) -> Hashable:
    """Equal for two ops that compute the same from the same operands."""
    parts: list[object] = [op.definition]
    operands = op.operands
    if op.definition.is_commutative and len(operands) == 2:
        parts.append(frozenset(operands))
    else:
        parts += operands
    for result in op.results:
        parts.append(result.type)
    if op.stored_attrs != op.definition.schema.defaults:
        parts.append(frozenset(op.stored_attrs.items()))
    parts += op.successors
    for region in op.regions:
        parts.append(region_key(region))
    return tuple(parts)


def kind_key(op: Operation) -> Hashable:
    """Equal for two ops that differ at most in their operands' values, successors and regions."""
    attrs = frozenset(op.stored_attrs.items())
    return op.definition, attrs, tuple(op.operand_types), tuple(op.result_types)


def region_key(region: Region) -> Hashable:
    """Equal for two regions that compute the same from the same values outside them."""
    blocks = list(region.blocks)
    ops = region.walk()
    blocks += [block for op in ops for inner in op.regions for block in inner.blocks]
    local: list[Block | Value] = [*blocks]
    local += [argument for block in blocks for argument in block.args]
    local += [result for op in ops for result in op.results]
    numbers = {item: number for number, item in enumerate(local)}

    parts: list[object] = [tuple(block.arg_types) for block in blocks]
    for op in ops:
        used: list[Block | Value] = [op.block, *op.operands, *op.successors]
        block_counts = [len(inner.blocks) for inner in op.regions]
        parts.append((kind_key(op), *[numbers.get(item, item) for item in used], *block_counts))
    return tuple(parts)
