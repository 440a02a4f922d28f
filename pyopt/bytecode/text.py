"""The parser, for what bytecode stores as text, and to judge what was decoded by the same rules."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from pyopt.bytecode.codecs import Invalid
from pyopt.ir.attributes import Attribute
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.types import Type
from pyopt.syntax.lexer import Source
from pyopt.syntax.parser import Parser

T = TypeVar("T")


def parse_all(text: str, parse: Callable[[Parser], T], allow_unregistered: bool = True) -> T:
    p = Parser(Source(text), allow_unregistered)
    try:
        found = parse(p)
        if p.peek():
            raise p.syntax_error("unexpected trailing characters")
    except DiagnosticError as failure:
        raise Invalid(failure.diagnostics[0].message) from None
    return found


def reparsed(attr: Attribute) -> Attribute:
    """`attr` if the parser would take it. Its parts are known to be valid, and stand as aliases."""
    aliases: dict[str, Attribute] = {}

    def alias(part: Attribute) -> str:
        name = f"{'!' if isinstance(part, Type) else '#'}part{len(aliases)}"
        aliases[name] = part
        return name

    def parse(p: Parser) -> Attribute:
        p.aliases.update(aliases)
        return p.attribute()

    return parse_all(attr.to_text(alias), parse)
