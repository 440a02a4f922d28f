"""Follows a memref one step at a time, within a function: through views, selects and branches."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import takewhile

from pyopt.dialects import arith, memref
from pyopt.dialects.common.region_flow import RegionBranch
from pyopt.ir import traits
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import own_effects
from pyopt.ir.interfaces import BranchLike, CallLike, FunctionLike, ViewLike
from pyopt.ir.types import MemRefType, TensorType

# Maps a value to the values that may flow into it, or that it may flow into.
Links = dict[Value, list[Value]]


def memrefs_in(values: Iterable[Value]) -> list[Value]:
    return [value for value in values if isinstance(value.type, MemRefType)]


def viewed_by(value: Value) -> Value | None:
    """The one memref that `value` is a view of, or another name for."""
    op = value.op
    if isinstance(op, memref.DistinctObjectsOp):
        return op.memrefs[value.index]
    return op.viewed if isinstance(op, ViewLike) and value.index == 0 else None


class MemRefFlow:
    def __init__(self) -> None:
        self._links: dict[Operation, tuple[Links, Links]] = {}
        self._promises: dict[Value, frozenset[Value]] = {}

    def promises(self, value: Value) -> frozenset[Value]:
        """The results of `memref.distinct_objects` that `value` views.

        Only views are followed: through iter_args, two results could come from different executions
        of the op, and those may alias.
        """
        chain: dict[Value, None] = {}
        current: Value | None = value
        while current is not None and current not in chain and current not in self._promises:
            chain[current] = None
            current = viewed_by(current)
        found = self._promises.get(current, frozenset()) if current else frozenset()
        for link in reversed(chain):
            if link.defined_by(memref.DISTINCT_OBJECTS):
                found |= {link}
            self._promises[link] = found
        return found

    def sources(self, value: Value) -> list[Value] | None:
        """The memrefs that `value` may be, or be a view of; None if it starts here."""
        op = value.op
        if viewed := viewed_by(value):
            return [viewed]
        if isinstance(op, arith.SelectOp):
            return [op.true_value, op.false_value]
        if op is None and not value.block.is_entry:
            edges = value.block.incoming()
            passed = [b.operands_to(i)[value.index] for b, i in edges if isinstance(b, BranchLike)]
            return passed if len(passed) == len(edges) else None
        owner = op or value.block.parent_op
        return self._links_of(owner)[0].get(value) if isinstance(owner, RegionBranch) else None

    def leaks(self, starts: Iterable[Value]) -> list[tuple[Operation, Value]]:
        """The uses of these memrefs, and of all they flow to, through which one may escape."""
        leaks: list[tuple[Operation, Value]] = []
        pending = list(starts)
        seen = set(pending)
        while pending:
            value = pending.pop()
            for user in value.users:
                targets = self.targets(value, user)
                if _may_run_in_other_thread(user, value):
                    leaks.append((user.block.region.op, value))
                if targets is None:
                    leaks.append((user, value))
                    targets = memrefs_in(user.results) if isinstance(user, CallLike) else []
                pending += [target for target in targets if target not in seen]
                seen.update(targets)
        return leaks

    def targets(self, value: Value, user: Operation) -> list[Value] | None:
        """The values that `value` flows into through `user`; None if that is unknown."""
        if isinstance(user, (ViewLike, memref.DistinctObjectsOp, arith.SelectOp)):
            return [r for r in memrefs_in(user.results) if value in (self.sources(r) or ())]
        if isinstance(user, BranchLike):
            return [
                argument
                for position, block in enumerate(user.successors)
                for passed, argument in zip(user.operands_to(position), block.args)
                if passed is value
            ]
        owner = user.parent_op if user.definition.is_terminator else user
        if isinstance(owner, RegionBranch):
            return self._links_of(owner)[1].get(value)
        is_returned = isinstance(owner, FunctionLike) and user.has(traits.RETURN_LIKE)
        return [] if is_returned or _only_inspects(user, value) else None

    def _links_of(self, op: RegionBranch) -> tuple[Links, Links]:
        """The backward and forward links. Both are empty if a terminator is unregistered."""
        if op not in self._links:
            backward, forward = self._links[op] = {}, {}
            ends = [block.terminator for region in op.regions for block in region.blocks]
            edges = op.edges() if all(end.definition.is_registered for end in ends) else []
            for edge in edges:
                for operand, input in zip(edge.operands, edge.inputs):
                    backward.setdefault(input, []).append(operand)
                    forward.setdefault(operand, []).append(input)
        return self._links[op]


def _may_run_in_other_thread(user: Operation, value: Value) -> bool:
    between = takewhile(lambda op: op is not value.block.parent_op, user.ancestors())
    return not all(op.has(traits.SAME_THREAD) for op in between)


def _only_inspects(user: Operation, value: Value) -> bool:
    """Whether `user` only reads the descriptor or accesses elements, without capturing `value`.

    A tensor result counts as a capture, as it may share the memory.
    """
    if isinstance(user, (memref.DimOp, memref.RankOp)):
        return True
    accesses_it = any(effect.on is value for effect in own_effects(user) or ())
    return accesses_it and not any(isinstance(type, TensorType) for type in user.result_types)
