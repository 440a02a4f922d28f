"""An op's types and attributes. A program has few distinct signatures, so the verifier checks
each only once.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyopt.ir.core import Operation


class Signature:
    __slots__ = ("operand_types", "result_types", "attrs", "num_edges", "is_verified")

    def __init__(self, op: Operation) -> None:
        self.operand_types = op.operand_types
        self.result_types = op.result_types
        self.attrs = op.attrs.copy()
        self.num_edges = len(op.regions) + len(op.successors)
        self.is_verified = False

    def describes(self, op: Operation) -> bool:
        operands, results = op.operands, op.results
        operand_types, result_types = self.operand_types, self.result_types
        if op.attrs != self.attrs or len(operands) != len(operand_types):
            return False
        position = 0
        for operand in operands:
            if operand.type is not operand_types[position]:
                return False
            position += 1  # noqa: SIM113 (enumerate costs a tenth of the verifier's time)
        if len(results) != len(result_types):
            return False
        for result in results:
            if result.type is not result_types[result.index]:
                return False
        return len(op.regions) + len(op.successors) == self.num_edges


def signature_of(op: Operation, seen: dict[tuple[object, ...], Signature]) -> Signature:
    """An op remembers its last one: checking that takes half as long as looking it up."""
    known = op.last_signature
    if known is None or not known.describes(op):
        parts: list[object] = [op.definition, len(op.operands), len(op.regions), len(op.successors)]
        for value in op.operands + op.results:
            parts.append(value.type)
        parts += op.attrs.items()
        key = tuple(parts)
        known = seen.get(key)
        if known is None:
            known = seen[key] = Signature(op)
        op.last_signature = known
    return known
