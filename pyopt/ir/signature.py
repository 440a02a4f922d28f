"""An op's kind, types and attributes. A program has few distinct signatures, so the verifier checks
each only once.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyopt.ir.core import Operation

Signature = tuple[object, ...]


def signature_of(op: Operation) -> Signature:
    definition = op.definition
    parts: list[object] = [definition, len(op.regions), len(op.successors)]
    for value in op.operands:
        parts.append(value.type)
    parts.append(None)
    for value in op.results:
        parts.append(value.type)
    if op.stored_attrs is not definition.schema.defaults:
        parts.append(None)
        parts += op.stored_attrs.items()
    return tuple(parts)
