"""How `$attr` is written in an assembly format, which leaves out what the constraint implies."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from pyopt.ir import constraints as c
from pyopt.ir.attributes import Attribute, StringAttr, format_name, format_symbol, quote
from pyopt.ir.enums import Enum, IntegerEnum
from pyopt.ir.fields import AttrField
from pyopt.ir.numbers import format_scalar
from pyopt.ir.types import NONE, Type
from pyopt.syntax.cursor import is_word

if TYPE_CHECKING:
    from pyopt.syntax.parser import Parser


class Form(NamedTuple):
    starts: Callable[[Any], bool]  # (parser)
    parse: Callable[[Any], Attribute]  # (parser)
    print: Callable[[Any, Any], str]  # (attribute, printer)


def form_of(field: AttrField, is_qualified: bool) -> Form:
    constraint = field.constraint
    if isinstance(constraint, Enum) and not is_qualified:
        return _enum_form(constraint)
    if isinstance(constraint, IntegerEnum):
        return _keyword_form(constraint, field.key)
    if isinstance(constraint, c.IntegerOf):
        type = constraint.type
        return Form(
            lambda p: p.at_integer() or p.peek() in ("true", "false"),
            lambda p: _checked(p, field, type),
            lambda attr, p: format_scalar(attr.value, type),
        )
    if isinstance(constraint, c.DenseArrayOf) and not is_qualified:
        element = constraint.element
        return Form(
            lambda p: p.peek() == "[",
            lambda p: p.dense_array(element),
            lambda attr, p: f"[{attr.format_values()}]",
        )
    if constraint is c.SYMBOL_NAME:
        return Form(
            lambda p: p.at_symbol(),
            lambda p: StringAttr.get(p.symbol_name()),
            lambda attr, p: format_symbol(attr.value),
        )
    if constraint is c.STRING_ATTR:
        return Form(
            lambda p: p.at_string(),
            lambda p: _checked(p, field, NONE),
            lambda attr, p: quote(attr.value),
        )
    return Form(
        lambda p: p.at_attribute(), lambda p: _checked(p, field, None), lambda attr, p: p.show(attr)
    )


def _checked(p: Parser, field: AttrField, type: Type | None) -> Attribute:
    at = p.pos
    attr = p.attribute(type)
    # The verifier judges the value of an integer.
    if not field.constraint.admits(attr) and getattr(attr, "type", None) is not (type or NONE):
        raise p.error("invalid kind of attribute specified", at)
    return attr


def _enum_form(enum: Enum) -> Form:
    def starts(p: Parser) -> bool:
        token = p.peek()
        return token[:1] == "#" or (token == "<" if enum.bracketed else is_word(token))

    return Form(
        starts,
        lambda p: p.attribute() if p.peek()[:1] == "#" else p.enum(enum),
        lambda attr, p: f"<{attr.keyword}>" if enum.bracketed else f" {attr.keyword}",
    )


def _keyword_form(enum: IntegerEnum, key: str) -> Form:
    numbers = enum.keywords.numbers

    def parse(p: Parser) -> Attribute:
        at = p.pos
        if not (p.peek() in numbers or p.at_string()):
            raise p.error(
                "expected string or keyword containing one of the following enum values "
                f"for attribute '{key}' [{', '.join(numbers)}]"
            )
        word = p.word_or_string()
        if word not in numbers:
            raise p.error(f'invalid {key} attribute specification: "{word}"', at)
        return enum.get(word)

    return Form(
        lambda p: p.peek().strip('"') in numbers, parse, lambda a, p: format_name(enum.keyword(a))
    )
