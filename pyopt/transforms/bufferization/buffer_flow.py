"""Follows buffers forward, into callees too, to find those whose lifetime cannot be bounded."""

from __future__ import annotations

from collections.abc import Container, Iterable

from pyopt.analysis.memref_flow import MemRefFlow, memrefs_in, viewed_by
from pyopt.dialects import bufferization
from pyopt.ir import traits
from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.core import Operation, Region, Value
from pyopt.ir.effects import Effect, own_effects
from pyopt.ir.fields import FREE
from pyopt.ir.interfaces import BranchLike, CallLike, FunctionLike
from pyopt.ir.symbols import SymbolTables


class BufferFlow:
    """A buffer *escapes* if it is stored in memory, freed, or given to an op that may keep it.

    By MLIR's calling convention, an external function does none of that to an argument.
    What the `ignored` ops do to a buffer does not count.
    """

    def __init__(self, starts: Iterable[Value], ignored: Container[Operation] = ()) -> None:
        self._flow = MemRefFlow()
        self._symbols = SymbolTables()
        self._ignored = ignored
        self._is_plain: dict[Region, bool] = {}
        self._targets: dict[Value, list[Value]] = {}
        self._sources: dict[Value, list[Value]] = {}
        # Each value whose buffer escapes, with an op through which it does.
        self.escapes: dict[Value, Operation] = {}

        pending = list(starts)
        while pending:
            value = pending.pop()
            if value not in self._targets:
                self._targets[value] = []
                for target in self._step(value):
                    self._sources.setdefault(target, []).append(value)
                    pending.append(target)
        pending = list(self.escapes)
        while pending:
            value = pending.pop()
            for source in self._sources.get(value, ()):
                if source not in self.escapes:
                    self.escapes[source] = self.escapes[value]
                    pending.append(source)

    def aliases(self, starts: Iterable[Value]) -> dict[Value, None]:
        """These values, and every value in the same function that may alias their buffers."""
        found = dict.fromkeys(starts)
        pending = list(found)
        while pending:
            new = [target for target in self._targets[pending.pop()] if target not in found]
            found.update(dict.fromkeys(new))
            pending += new
        return found

    def users(self, start: Value) -> list[Operation]:
        return list(dict.fromkeys(user for alias in self.aliases([start]) for user in alias.users))

    def _step(self, value: Value) -> list[Value]:
        """Records the values that `value` flows into. Returns those, and the callee arguments."""
        targets, arguments = self._targets[value], []
        if not self._has_plain_control_flow(value.block.region):
            self.escapes[value] = value.block.region.op
        if isinstance(value.op, CallLike):  # it may return one buffer twice
            targets += memrefs_in(value.op.results)
        for user in value.users:
            if user in self._ignored or _only_retains(user, value):
                continue
            if capturer := _outliving_op(user, value):
                self.escapes[value] = capturer
            elif isinstance(user, CallLike):
                targets += memrefs_in(user.results)
                arguments += self._arguments_for(value, user)
            elif (flows_into := self._flow.targets(value, user)) is None or _frees(user, value):
                self.escapes[value] = user
            else:
                targets += flows_into
        return targets + arguments

    def _arguments_for(self, value: Value, call: CallLike) -> list[Value]:
        target = call.target
        callee = self._symbols.lookup(call, target) if isinstance(target, SymbolRefAttr) else None
        if not isinstance(callee, FunctionLike) or callee.is_external:
            return []
        return [arg for given, arg in zip(call.arguments, callee.body.entry.args) if given is value]

    def _has_plain_control_flow(self, region: Region) -> bool:
        if region not in self._is_plain:
            ends = [block.last for block in region.blocks]
            self._is_plain[region] = all(
                end
                and end.definition.is_terminator
                and (isinstance(end, BranchLike) or not end.successors)
                for end in ends
            )
        return self._is_plain[region]


def underlying(value: Value) -> Value:
    """The source of the chain of views that ends in `value`."""
    while viewed := viewed_by(value):
        value = viewed
    return value


def _only_retains(user: Operation, value: Value) -> bool:
    return isinstance(user, bufferization.DeallocOp) and value not in user.memrefs


def _frees(user: Operation, value: Value) -> bool:
    return Effect(FREE, value) in (own_effects(user) or ())


def _outliving_op(user: Operation, value: Value) -> Operation | None:
    """An op around `user` whose region may still run once the block of `value` has ended."""
    for op in user.ancestors():
        if op is value.block.parent_op:
            break
        is_opaque = own_effects(op) is None or op.has(traits.SYNCHRONIZES)
        if op.definition.is_terminator or (is_opaque and not op.has(traits.SAME_THREAD)):
            return op
    return None
