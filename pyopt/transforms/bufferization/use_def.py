"""Follows tensors back along their use-def chains, through the operands that they alias."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, NamedTuple

from pyopt.ir.core import Value
from pyopt.transforms.bufferization.interface import Use, tensor_uses
from pyopt.transforms.bufferization.scope import Scope
from pyopt.transforms.bufferization.state import State

# A value may always stand for its own definitions, which keeps a chain of selects linear.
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
        self._leaves: dict[Value, list[Value]] = {}
        for value in scope.tensors:
            self._leaves[value] = self._find_leaves(value)
        self._roots = self.equivalence_roots(lambda use: True)

    def sources(self, value: Value) -> list[Source]:
        """The operands whose buffer `value` may get."""
        return self._sources.get(value, [])

    def leaves(self, value: Value) -> list[Value]:
        """Where the contents of `value` were last written, or its buffer made, behind all views."""
        return self._leaves.get(value, [value])

    def definitions(self, value: Value) -> list[Value]:
        """The leaves that hold anything. Without any, the contents of `value` are undefined."""
        return [leaf for leaf in self.leaves(value) if not self._is_undefined(leaf)]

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

    def _find_leaves(self, value: Value) -> list[Value]:
        op, sources = value.op, self.sources(value)
        if op is None or not sources or not self._state.model(op).only_forwards():
            return [value]
        if any(self._state.writes(use) for use, _ in sources):
            return [value]
        leaves = list(dict.fromkeys(leaf for use, _ in sources for leaf in self.leaves(use.value)))
        if op.regions and any(op.defines(x) and not self._is_undefined(x) for x in leaves):
            return [value]
        return leaves if len(leaves) <= _MOST_DEFINITIONS else [value]
