"""Finds a place where two loops of a block can meet, past the ops between them.

for ... { store %a }          %x = load %b
%x = load %b            ->    for ... { store %a }
%y = load %a                  for ... { use %x }
for ... { use %x }            %y = load %a
"""

from __future__ import annotations

from typing import NamedTuple

from pyopt.analysis.aliasing import Aliasing, Footprint
from pyopt.analysis.uses import ops_between, outer_values
from pyopt.ir import traits
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import Diagnostic
from pyopt.ir.effects import is_pure, own_effects
from pyopt.ir.fields import ALLOCATE, READ
from pyopt.ir.types import MemRefType
from pyopt.rewrite.context import NO_ALIAS, Context, NotApplicable


class _Summary(NamedTuple):
    """Of an op and those in it. `opaque` are the ones that do more than access their operands."""

    used: set[Operation | None]
    reads: set[Value]
    writes: set[Value]
    opaque: list[Operation]
    footprint: Footprint


def may_not_return(opaque: Operation, context: Context) -> bool:
    """Under `no-alias`, an unknown op does no more than use the memrefs that it is given."""
    return opaque.definition.is_registered or not context.assumes(NO_ALIAS)


class Motion:
    """Answers are remembered: make a new one after a rewrite."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.aliasing = Aliasing(context)
        self._summaries: dict[Operation, _Summary] = {}

    def meeting_point(self, first: Operation, second: Operation) -> Operation:
        """The last op in front of which both may stand. It may be `second` itself."""
        between = ops_between(first, second)
        for position, op in enumerate(between):
            if self.must_precede(first, op):
                self.require_free(second, between[position:])
                return op
        return second

    def last_point_for_copy(self, first: Operation, limit: Operation) -> Operation:
        """The last op, up to `limit`, in front of which running `first` again does the same."""
        own = self._summary(first)
        for op in ops_between(first, limit):
            writes = self._summary(op).footprint.writes
            if any(self.aliasing.overlaps(writes, memref) for memref in own.reads | own.writes):
                return op
        return limit

    def require_free(self, loop: Operation, passed: list[Operation]) -> None:
        """Refuse unless `loop` may move past these ops."""
        for op in passed:
            if self.must_precede(*((op, loop) if op.is_before(loop) else (loop, op))):
                note = Diagnostic("note", op.loc, f"'{op.name}' is here")
                raise NotApplicable(f"'{op.name}' must stay between the two loops", notes=[note])

    def must_precede(self, earlier: Operation, later: Operation) -> bool:
        a, b = self._summary(earlier), self._summary(later)
        if earlier in b.used or (a.opaque and b.opaque):
            return True
        if any(may_not_return(op, self.context) for op in a.opaque) and not is_pure(later):
            return True
        return self._disturbs(a.footprint, b) or self._disturbs(b.footprint, a)

    def _disturbs(self, footprint: Footprint, other: _Summary) -> bool:
        overlaps, touched = self.aliasing.overlaps, footprint.reads | footprint.writes
        return any(overlaps(footprint.writes, memref) for memref in other.reads) or any(
            overlaps(touched, memref) for memref in other.writes
        )

    def _summary(self, op: Operation) -> _Summary:
        if op not in self._summaries:
            used = {value.op for value in outer_values(op)}
            summary = _Summary(used, set(), set(), [], self.aliasing.footprint(op))
            for inner in op.walk():
                effects = own_effects(inner)
                if effects is None or inner.has(traits.SYNCHRONIZES):
                    summary.opaque.append(inner)
                for kind, on in effects or ():
                    if on is None or not isinstance(on.type, MemRefType):
                        summary.opaque.append(inner)
                    elif kind != ALLOCATE:
                        (summary.reads if kind == READ else summary.writes).add(on)
            self._summaries[op] = summary
        return self._summaries[op]
