"""Makes ops at an insertion point."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self, TypeVar

from mypy_extensions import mypyc_attr

from pyopt.ir.attributes import Attribute
from pyopt.ir.constants import uniform
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.locations import UNKNOWN_LOCATION, Location
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.ir.types import INDEX, FloatType, Type, element_type
from pyopt.rewrite.folding import fold, materialize
from pyopt.rewrite.listener import Listener

O = TypeVar("O", bound=Operation)  # noqa: E741


@mypyc_attr(allow_interpreted_subclasses=True)
class Builder:
    """New ops go into `block` in front of `next_op` (None is the end), with the location `loc`."""

    def __init__(self) -> None:
        self.block: Block | None = None
        self.next_op: Operation | None = None
        self.loc: Location = UNKNOWN_LOCATION
        self.listeners: list[Listener] = []

    # Where to insert. Next to an op, new ops take its location.

    def before(self, op: Operation) -> Self:
        self.block, self.next_op, self.loc = op.parent, op, op.loc
        return self

    def after(self, op: Operation) -> Self:
        self.block, self.next_op, self.loc = op.parent, op.next, op.loc
        return self

    def at_start(self, block: Block) -> Self:
        self.block, self.next_op = block, block.first
        return self

    def at_end(self, block: Block) -> Self:
        self.block, self.next_op = block, None
        return self

    @contextmanager
    def insertion_guard(self) -> Iterator[None]:
        """Come back to the present insertion point afterwards."""
        saved = self.block, self.next_op, self.loc
        yield
        self.block, self.next_op, self.loc = saved

    # Making ops

    def insert(self, op: O) -> O:
        assert self.block is not None, "no insertion point"
        self.block.insert(op, self.next_op)
        self.notify_inserted(op)
        return op

    def create(self, definition: OpDef[O], /, *operands: Any, **fields: Any) -> O:
        """Build an op from its fields, as `OpDef.build` takes them, and insert it."""
        return self.insert(definition.build(self.loc, *operands, **fields))

    def value(self, definition: OpDef[Any], /, *operands: Any, **fields: Any) -> Value:
        """The result of a new op."""
        op: Operation = self.create(definition, *operands, **fields)
        return op.results[0]

    def folded(self, definition: OpDef[Any], /, *operands: Any, **fields: Any) -> Value:
        """Like `value`, but no op is left if it folds."""
        op: Operation = definition.build(self.loc, *operands, **fields)
        assert self.block is not None, "no insertion point"
        self.block.insert(op, self.next_op)  # a fold may look around
        folded = fold(op)
        while folded is not None and not folded:
            folded = fold(op)
        result = folded[0] if folded else None
        if isinstance(result, Attribute):
            constant = materialize(definition.dialect, result, op.result.type, op.loc)
            result = self.insert(constant).result if constant else None
        if result is None:
            self.notify_inserted(op)
            return op.result
        op.erase()
        return result

    def constant(self, value: int | float | Attribute, type: Type = INDEX) -> Value:
        """An `arith.constant`. A number wraps or rounds to the type, and fills a shaped one."""
        attr: Attribute | None
        if isinstance(value, Attribute):
            attr = value
        elif isinstance(element := element_type(type), FloatType):
            attr = uniform(type, FloatAttr.get(float(value), element))
        else:
            attr = uniform(type, IntegerAttr.get(int(value), element))
        constant = None
        if attr is not None:
            constant = materialize("arith", attr, getattr(attr, "type", type), self.loc)
        assert constant is not None, f"no constant {value} of type {type}"
        return self.insert(constant).result

    def index(self, index: Value | int) -> Value:
        """A value as it is, and a number as an index constant."""
        return self.constant(index) if isinstance(index, int) else index

    def clone(self, op: O, mapping: dict[Value, Value] | None = None) -> O:
        return self.insert(op.clone(mapping))

    def notify_inserted(self, op: Operation) -> None:
        for listener in self.listeners:
            listener.notify_inserted(op)
