"""Follows tensors back along their use-def chains, through the operands that they alias."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, NamedTuple

from pyopt.ir.core import Value
from pyopt.transforms.bufferization.interface import Use, tensor_uses
from pyopt.transforms.bufferization.scope import Scope
from pyopt.transforms.bufferization.state import State

# Beyond this, a value counts as its own definition. That keeps a chain of selects linear.
_MOST_DEFINITIONS: Final = 8


class Source(NamedTuple):
    use: Use
    is_equivalent: bool


class UseDefChains:
    def __init__(self, scope: Scope, state: State) -> None:
        self._scope = scope
        self._state = state
        self._sources: dict[Value, list[Source]] = {}
        for op in scope.post_order:
            for use in tensor_uses(op):
                for value, is_equivalent in state.aliases(use):
                    self._sources.setdefault(value, []).append(Source(use, is_equivalent))
        self._last_writes: dict[Value, list[Value]] = {}
        for value in scope.tensors:
            self._last_writes[value] = self._find_last_writes(value)
        self._roots = self.equivalence_roots(lambda use: True)

    def sources(self, value: Value) -> list[Source]:
        """The operands whose buffer `value` may get."""
        return self._sources.get(value, [])

    def last_writes(self, value: Value) -> list[Value]:
        """The values that last wrote or allocated the contents of `value`, looking past views."""
        return self._last_writes.get(value, [value])

    def definitions(self, value: Value) -> list[Value]:
        """The last writes with defined contents. If there are none, `value` is undefined."""
        return [write for write in self.last_writes(value) if not self._is_undefined(write)]

    def root(self, value: Value) -> Value:
        """Two tensors with one root get the very same buffer, or else two that do not overlap."""
        return self._roots.get(value, value)

    def equivalence_roots(self, is_in_place: Callable[[Use], bool]) -> dict[Value, Value]:
        """For a tensor that is sure to get the buffer of an earlier one, the earliest."""
        roots: dict[Value, Value] = {}
        for value in self._scope.tensors:
            sources = self.sources(value)
            found = {roots.get(use.value, use.value) for use, _ in sources}
            if len(found) != 1 or not all(same and is_in_place(use) for use, same in sources):
                continue
            carried = self._state.owner(value).carried(value)
            if all(roots.get(end.value, end.value) is start for start, end in carried):
                roots[value] = found.pop()
        return roots

    def _is_undefined(self, value: Value) -> bool:
        return value.op is not None and self._state.model(value.op).leaves_undefined()

    def _find_last_writes(self, value: Value) -> list[Value]:
        op, sources = value.op, self.sources(value)
        if op is None or not sources or not self._state.model(op).only_forwards():
            return [value]
        if any(self._state.writes(use) for use, _ in sources):
            return [value]
        last_writes = list(
            dict.fromkeys(write for use, _ in sources for write in self.last_writes(use.value))
        )
        if op.regions and any(op.defines(x) and not self._is_undefined(x) for x in last_writes):
            return [value]
        return last_writes if len(last_writes) <= _MOST_DEFINITIONS else [value]
