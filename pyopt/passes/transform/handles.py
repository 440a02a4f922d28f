"""What the handles of a script stand for, kept up to date while the payload changes.

The payload op is...                  Its handles...
replaced by an op of its kind         stand for that op
replaced by anything else             are an error to use
consumed, or inside a consumed op     are an error to use
erased, with nothing in its place     no longer hold it, and a remark says so
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from pyopt.dialects.transform.handles import CONSUMES_REPEATS, HandleType, ParamType
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import UNIT
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.diagnostics import Diagnostic, DiagnosticError, error
from pyopt.ir.effects import is_effect_free
from pyopt.ir.interfaces import DestinationStyle
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import ShapedType, Type
from pyopt.passes.transform.failures import (
    Silenceable,
    lost_handle,
    silenceable,
    stale_empty_handle,
    stale_handle,
)
from pyopt.rewrite.context import Context
from pyopt.rewrite.listener import Listener

# The ops, values or attributes that one handle stands for.
Entities = list[Any]


class Handles(Listener):
    def __init__(self, root: Operation, context: Context) -> None:
        self._root = root
        self._context = context
        self._entities: dict[Value, Entities] = {}
        self._holders: dict[Operation | Value, dict[Value, None]] = {}
        self._invalid: dict[Value, Callable[[Operation], DiagnosticError]] = {}  # given the user
        self._transform = root  # the op that is running
        # Of the running transform: the ops that it made, and what took over an op's uses.
        self._new: set[Operation] = set()
        self._successors: dict[Operation, list[Value]] = {}

    def bind(self, handle: Value, entities: Entities) -> None:
        for entity in entities:
            _check_type(handle, entity)
        self._forget(handle)
        self._entities[handle] = list(entities)
        if not isinstance(handle.type, ParamType):
            for entity in entities:
                self._holders.setdefault(entity, {})[handle] = None

    def get(self, handle: Value, user: Operation) -> Entities:
        if handle in self._invalid:
            raise self._invalid[handle](user)
        if handle not in self._entities:
            raise user.error("uses a handle that is defined outside of the running sequence")
        entities = self._entities[handle]
        for entity in entities:
            op = entity.op if isinstance(entity, Value) else entity
            if isinstance(op, Operation) and op.parent is None and not op.contains(self._root):
                failure = user.error("uses a handle to an op that was erased without a rewriter")
                raise failure.note(op.loc, "erased op")
        return list(entities)

    def rows(self, op: Operation) -> Iterator[list[Entities]]:
        """One entity of each of `op`'s operands at a time, as it is when its turn comes."""
        columns = [self.get(handle, op) for handle in op.operands]
        rows = [[Value(h.type, op, 0) for h in op.operands] for _ in zip(*columns)]
        try:
            for row, entities in zip(rows, zip(*columns)):
                for handle, entity in zip(row, entities):
                    self.bind(handle, [entity])
            for row in rows:
                yield [self.get(handle, op) for handle in row]
        finally:
            for row in rows:
                for handle in row:
                    self._forget(handle)

    def release(self, block: Block) -> None:
        """The block has run: its handles need no more following."""
        for handle in [*block.args, *[result for op in block.ops for result in op.results]]:
            self._forget(handle)

    def _forget(self, handle: Value) -> None:
        self._invalid.pop(handle, None)
        for entity in self._entities.pop(handle, ()):
            holders = self._holders.get(entity, {})
            holders.pop(handle, None)
            if not holders:
                self._holders.pop(entity, None)

    def _invalidate(self, handle: Value, report: Callable[[Operation], DiagnosticError]) -> None:
        self._forget(handle)
        self._invalid[handle] = report

    # Consumption

    def consume(self, consumer: Operation, operands: Sequence[tuple[int, Value]]) -> None:
        consumed = [
            (n, handle, _consumed_ops(consumer, n, self._entities[handle]))
            for n, handle in operands
        ]
        for position, operand, ops in consumed:
            for op in ops:
                for entity in _entities_in(op):
                    for handle in list(self._holders.get(entity, ())):
                        report = partial(
                            stale_handle, handle, consumer, position, op.loc, entity.loc
                        )
                        self._invalidate(handle, report)
            if operand not in self._invalid:
                self._invalidate(operand, partial(stale_empty_handle, consumer, position))

    # Following the payload

    @contextmanager
    def changed_by(self, transform: Operation) -> Iterator[None]:
        outer, self._transform = self._transform, transform
        try:
            yield
        finally:
            self._transform = outer
            self._new.clear()
            self._successors.clear()

    def notify_inserted(self, op: Operation) -> None:
        self._new.add(op)

    def notify_uses_replaced(self, old: Value, new: Value) -> None:
        self._substitute(old, new)
        if old.op in self._holders and old.op is not None:
            self._successors.setdefault(old.op, []).append(new)

    def notify_replaced(self, op: Operation, replacement: Operation | Sequence[Value]) -> None:
        values = replacement.results if isinstance(replacement, Operation) else replacement
        for old, new in zip(op.results, values):
            self._substitute(old, new)
        if op not in self._holders:
            return
        if isinstance(replacement, Operation) and replacement.definition is op.definition:
            self._substitute(op, replacement)
        elif successor := self._successor(op, values):
            self._substitute(op, successor)
        elif self._transform.attrs.get("transform.silence_tracking_failures") is not UNIT:
            for handle in list(self._holders[op]):
                self._invalidate(handle, partial(lost_handle, self._transform, op, list(values)))

    def notify_erased(self, op: Operation) -> None:
        if op in self._successors:
            self.notify_replaced(op, self._successors.pop(op))
        if op in self._holders:
            message = f"'{op.name}' was erased by '{self._transform.name}' and leaves its handles"
            self._context.remark(op.loc, message)
        self._substitute(op, None)
        for value in _values_of(op):
            self._substitute(value, None)

    def _substitute(self, old: Operation | Value, new: Operation | Value | None) -> None:
        for handle in self._holders.pop(old, ()):
            swapped = [new if entity is old else entity for entity in self._entities[handle]]
            self._entities[handle] = [entity for entity in swapped if entity is not None]
            if new is not None:
                self._holders.setdefault(new, {})[handle] = None

    def _successor(self, op: Operation, values: Sequence[Value]) -> Operation | None:
        """The op of the same kind that makes these values, or the constant that `op` folded to."""
        makers = dict.fromkeys([_maker(value, op) for value in values])
        # A loop that loses all its results is rebuilt beside the old one, and makes no value.
        beside = [n for n in (op.prev, op.next) if n and n.regions and n.loc is op.loc]
        alike = [one for one in [*makers, *beside] if one and one.definition is op.definition]
        if new := next((one for one in alike if one in self._new), None):
            return new
        only = next(iter(makers)) if len(makers) == 1 else None
        return only if only and (only in alike or only.definition.is_constant) else None


def _maker(value: Value, replaced: Operation) -> Operation | None:
    """The op that defines `value`, behind the casts, reshapes and slices that fit its type."""
    op = value.op
    while op is not None and op.definition is not replaced.definition and _only_reshapes(op):
        op = op.operands[0].op
    return op


def _only_reshapes(op: Operation) -> bool:
    if op.regions or len(op.results) != 1 or not op.operands or not is_effect_free(op):
        return False
    source, result = op.operands[0].type, op.result.type
    if not (isinstance(source, ShapedType) and isinstance(result, ShapedType)):
        return False
    has_other_data = any(isinstance(type, ShapedType) for type in op.operand_types[1:])
    is_insertion = isinstance(op, DestinationStyle)
    return (
        source is not result
        and source.element is result.element
        and (is_insertion or not has_other_data)
    )


def _values_of(op: Operation) -> list[Value]:
    return op.results + [arg for body in op.regions for block in body.blocks for arg in block.args]


def _entities_in(op: Operation) -> Iterator[Operation | Value]:
    for inner in op.walk():
        yield inner
        yield from _values_of(inner)


def _check_type(handle: Value, entity: Any) -> None:
    type, message = handle.type, ""
    if isinstance(type, HandleType) and type.op_name not in (None, entity.name):
        message = f"incompatible payload operation name expected {type.op_name} vs {entity.name}"
        failure = Silenceable(Diagnostic("error", handle.loc, message))
        raise failure.note(entity.loc, "payload operation")
    if isinstance(type, ParamType):
        if type.integer and not (isinstance(entity, IntegerAttr) and entity.type is type.integer):
            message = f"expected parameter to be an integer attribute of type '{type.integer}'"
        elif type.kind == "type" and not isinstance(entity, Type):
            message = "expected type attribute"
        elif type.kind == "affine_map" and not isinstance(entity, AffineMap):
            message = "expected affine map attribute"
    if message:
        raise Silenceable(Diagnostic("error", handle.loc, f"{message}, got {entity}"))


def _consumed_ops(consumer: Operation, position: int, entities: Entities) -> list[Operation]:
    """The ops that go with a handle. A value takes its op along, and an argument its block."""
    consumed: dict[Operation, None] = {}
    for entity in entities:
        if isinstance(entity, Value):
            consumed |= dict.fromkeys([entity.op] if entity.op else entity.block.ops)
            continue
        if entity in consumed and not consumer.has(CONSUMES_REPEATS):
            message = (
                f"a handle passed as operand #{position} and consumed by this operation "
                "points to a payload entity more than once"
            )
            raise silenceable(consumer, message).note(entity.loc, "repeated target op")
        if ancestor := next((a for a in entity.ancestors() if a in consumed), None):
            message = (
                "transform operation consumes a handle pointing to an ancestor "
                "payload operation before its descendant"
            )
            failure = error(consumer.loc, message).note(ancestor.loc, "ancestor payload op")
            raise failure.note(entity.loc, "descendant payload op")
        consumed[entity] = None
    return list(consumed)
