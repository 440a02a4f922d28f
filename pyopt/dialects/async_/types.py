"""The types of the async dialect."""

from __future__ import annotations

from pyopt.dialects.common.named_types import named_type
from pyopt.ir import constraints as c
from pyopt.ir.attributes import Show, intern
from pyopt.ir.types import Type
from pyopt.syntax.format_elements import DIRECTIVES, Directive
from pyopt.syntax.parser import Parser
from pyopt.syntax.type_parser import DIALECT_PARSERS

TOKEN, IS_TOKEN = named_type("async.token", "async token type")
GROUP, IS_GROUP = named_type("async.group", "async group type")
CORO_ID, IS_CORO_ID = named_type("async.coro.id", "switched-resume coroutine identifier")
CORO_HANDLE, IS_CORO_HANDLE = named_type("async.coro.handle", "coroutine handle")
CORO_STATE, IS_CORO_STATE = named_type("async.coro.state", "saved coroutine state")


class ValueType(Type):
    """A `payload` that may not be ready yet."""

    __slots__ = ("payload",)

    def __init__(self, payload: Type) -> None:
        self.payload = payload

    def to_text(self, show: Show) -> str:
        return f"!async.value<{show(self.payload)}>"


def _parse_value(p: Parser) -> Type:
    p.expect("<")
    payload = p.type()
    p.expect(">")
    return intern(ValueType, payload)


DIALECT_PARSERS["!async.value"] = _parse_value
# Where only this type can stand, its name is left out: `<f32>`.
DIRECTIVES["AsyncValue"] = Directive(
    lambda p: [_parse_value(p) if p.peek() == "<" else p.type()],
    lambda op, p, types: p.types(types).removeprefix("!async.value"),
)
IS_VALUE = c.instance(ValueType, "async value type")
IS_VALUE_OR_TOKEN = c.any_of(IS_VALUE, IS_TOKEN)
IS_ASYNC = c.any_of(IS_VALUE, IS_TOKEN, IS_GROUP)


def payloads(types: list[Type] | tuple[Type, ...]) -> list[Type]:
    """What these carry. A token carries nothing."""
    return [type.payload for type in types if isinstance(type, ValueType)]
