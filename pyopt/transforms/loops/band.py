"""A band: loops of one kind, each of which is the whole body of the one before.

In a *loose* band, pure ops may come before an inner loop, as those that compute its bounds do.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from pyopt.dialects.common.loops import SequentialLoop
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.effects import is_pure
from pyopt.rewrite.rewriter import Rewriter


class Band(tuple[SequentialLoop, ...]):
    """Outermost first. Their induction variables have one type."""

    @staticmethod
    def starting_at(root: SequentialLoop, depth: int | None = None, loose: bool = False) -> Band:
        """The longest band, or its first `depth` loops."""
        loops = [root]
        while len(loops) != depth and (inner := _sole_inner_loop(loops[-1], loose)):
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

    @property
    def between(self) -> list[Operation]:
        """The pure ops in front of the inner loops of a loose band."""
        return [op for loop in self[:-1] for op in loop.body.ops[:-2]]

    @property
    def is_rectangular(self) -> bool:
        """Whether no bound depends on an induction variable of the band."""
        invariant = invariant_ops(self.root)
        operands = [value for loop in self for value in loop.loop_range.operands]
        return all(value.op in invariant or not self.root.defines(value) for value in operands)

    def hoist_invariants(self, rewriter: Rewriter) -> None:
        """Move those of `between` that do not depend on the band in front of it."""
        invariant = invariant_ops(self.root)
        for op in self.between:
            if op in invariant:
                rewriter.before(self.root).move(op)

    def move_body(self, target: Block, rewriter: Rewriter) -> None:
        """Move `between` and the body in front of the terminator of `target`."""
        ops = [*self.between, *self.body.ops[:-1]]
        rewriter.before(target.terminator)
        for op in ops:
            rewriter.move(op)


def invariant_ops(loop: Operation) -> set[Operation]:
    """The pure ops in `loop` that give the same results whenever they run."""
    found: set[Operation] = set()
    for op in loop.walk():
        is_fixed = all(value.op in found or not loop.defines(value) for value in op.operands)
        if is_fixed and not op.regions and is_pure(op):
            found.add(op)
    return found


def maximal_bands(ops: Iterable[Operation], loose: bool = False) -> Iterator[Band]:
    """Each loop among `ops`, which are in the order of `walk`, in one band."""
    taken: set[Operation] = set()
    for op in ops:
        if isinstance(op, SequentialLoop) and op not in taken:
            band = Band.starting_at(op, loose=loose)
            taken.update(band)
            yield band


def _sole_inner_loop(loop: SequentialLoop, loose: bool) -> SequentialLoop | None:
    inner = loop.body.first
    while loose and inner is not None and not inner.regions and is_pure(inner):
        inner = inner.next
    if not isinstance(inner, SequentialLoop) or inner.next is not loop.body.last:
        return None
    has_same_type = inner.induction_var.type is loop.induction_var.type
    return inner if inner.definition is loop.definition and has_same_type else None
