"""Where values are used, as seen from a block around their users."""

from __future__ import annotations

from pyopt.ir.core import Block, Operation, Value


def ancestor_in(block: Block, op: Operation) -> Operation | None:
    """`op`, or the op around it, that is directly in `block`."""
    return next((peer for peer in [op, *op.ancestors()] if peer.parent is block), None)


def outer_values(op: Operation) -> list[Value]:
    """The operands of `op` and of the ops in it that are defined outside it."""
    used = {value: None for inner in op.walk() for value in inner.operands}
    return [value for value in used if not op.defines(value)] if op.regions else list(used)


def ops_between(first: Operation, last: Operation) -> list[Operation]:
    """Of one block, without the two."""
    ops, op = [], first.next
    while op is not last:
        assert op is not None, "the first op comes after the last"
        ops.append(op)
        op = op.next
    return ops
