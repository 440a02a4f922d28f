"""A band: loops of one kind, each of which is the whole body of the one before."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from pyopt.dialects.common.loops import SequentialLoop
from pyopt.ir.core import Block, Operation, Value


class Band(tuple[SequentialLoop, ...]):
    """Outermost first. Their induction variables have one type."""

    @staticmethod
    def starting_at(root: SequentialLoop, depth: int | None = None) -> Band:
        """The longest band, or its first `depth` loops."""
        loops = [root]
        while len(loops) != depth and (inner := _sole_inner_loop(loops[-1])):
            loops.append(inner)
        return Band(loops)

    @property
    def root(self) -> SequentialLoop:
        return self[0]

    @property
    def body(self) -> Block:
        return self[-1].body

    @property
    def induction_vars(self) -> list[Value]:
        return [loop.induction_var for loop in self]


def maximal_bands(ops: Iterable[Operation]) -> Iterator[Band]:
    """Each loop among `ops`, which are in the order of `walk`, in one band."""
    taken: set[Operation] = set()
    for op in ops:
        if isinstance(op, SequentialLoop) and op not in taken:
            band = Band.starting_at(op)
            taken.update(band)
            yield band


def _sole_inner_loop(loop: SequentialLoop) -> SequentialLoop | None:
    inner = loop.body.first
    if not isinstance(inner, SequentialLoop) or inner.next is not loop.body.last:
        return None
    has_same_type = inner.induction_var.type is loop.induction_var.type
    return inner if inner.definition is loop.definition and has_same_type else None
