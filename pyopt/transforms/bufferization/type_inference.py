"""Finds the memref type of each tensor, before any op is rewritten."""

from __future__ import annotations

from collections.abc import Iterable

from pyopt.dialects.common.shapes import tensor_type
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import error
from pyopt.ir.types import MemRefType, TensorType
from pyopt.transforms.bufferization.buffer_types import with_dynamic_layout, with_layout
from pyopt.transforms.bufferization.scope import Scope
from pyopt.transforms.bufferization.state import State


class BufferTypes:
    def __init__(self, state: State) -> None:
        self._state = state
        self._types: dict[Value, MemRefType] = {}
        self._pending: set[Value] = set()
        self._has_guessed = False
        # A new tensor that stands for another one is in the same memory space.
        self.originals: dict[Value, Value] = {}

    def infer(self, scope: Scope) -> None:
        """An iter_arg starts with the type of its init, and widens until it is stable."""
        self._pending, self._has_guessed = set(scope.tensors), False
        while self._sweep(scope) and self._has_guessed:
            pass

    def _sweep(self, scope: Scope) -> bool:
        changed = False
        for value in scope.tensors:
            type = self._state.owner(value).buffer_type(value, self)
            changed = changed or self._types.get(value) is not type
            self._types[value] = type
            self._pending.discard(value)
        return changed

    def of(self, value: Value) -> MemRefType:
        return self._types.get(value) or self._state.owner(value).buffer_type(value, self)

    def join(
        self, value: Value, incoming: Iterable[Value], op: Operation, message: str
    ) -> MemRefType:
        """The type of `value`, which is any one of `incoming`. `message` is the error at `op` if
        their memory spaces differ."""
        types = {self._types[value]} if value in self._types else set()
        for source in incoming:
            if source in self._pending:
                self._has_guessed = True
            else:
                types.add(self.of(source))
        if len({type.space for type in types}) > 1:
            raise error(op.loc, message)
        if not types:  # only in unreachable code
            return with_layout(tensor_type(value), "identity-layout-map", self.default_space(value))
        return types.pop() if len(types) == 1 else with_dynamic_layout(types.pop())

    def default_space(self, value: Value) -> Attribute | None:
        if value in self.originals:
            return self.of(self.originals[value]).space
        return self.space_for(tensor_type(value), value.op or value.block.region.op)

    def space_for(self, type: TensorType, op: Operation) -> Attribute | None:
        """The memory space of a tensor about which nothing else is known."""
        options = self._state.options
        if options.must_infer_memory_space:
            raise error(op.loc, "could not infer memory space")
        return type.encoding if options.use_encoding_for_memory_space else None
