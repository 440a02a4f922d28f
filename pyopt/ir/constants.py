"""Asks whether a value is a constant, whichever dialect's op defines it."""

from __future__ import annotations

from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Value
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import ShapedType, Type


def constant_of(value: Value) -> Attribute | None:
    op = value.op
    return op.stored_attrs.get("value") if op is not None and op.definition.is_constant else None


def typed_constant(value: Value) -> Attribute | None:
    """A constant whose attribute has the value's own type, as not every constant op demands."""
    attr = constant_of(value)
    return attr if getattr(attr, "type", None) is value.type else None


def constant_int(value: Value | int) -> int | None:
    """A scalar integer constant, read as signed: `true` is -1. An int stands for itself."""
    if isinstance(value, int):
        return value
    attr = constant_of(value)
    return attr.value if isinstance(attr, IntegerAttr) and attr.type is value.type else None


def uniform_of(value: Value) -> Attribute | None:
    """A constant, with a splat reduced to its element."""
    if value.op is None or not value.op.definition.is_constant:
        return None  # as for most operands of most folds: this way takes a third of the time
    attr = typed_constant(value)
    return attr.element() if isinstance(attr, DenseElementsAttr) and attr.is_splat else attr


def uniform_int(value: Value) -> int | None:
    """Like `constant_int`, for splats too."""
    attr = uniform_of(value)
    return attr.value if isinstance(attr, IntegerAttr) else None


def uniform(type: Type, element: Attribute) -> Attribute | None:
    """`element` for a scalar type, its splat for a shaped one; None if the shape is dynamic."""
    if not isinstance(type, ShapedType):
        return element
    return DenseElementsAttr.splat(type, element) if type.is_static else None
