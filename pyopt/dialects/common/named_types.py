"""Types that are only a name, such as `!async.token`."""

from __future__ import annotations

from pyopt.ir import constraints as c
from pyopt.ir.attributes import Show
from pyopt.ir.types import Type
from pyopt.syntax.type_parser import DIALECT_PARSERS


class NamedType(Type):
    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    def to_text(self, show: Show) -> str:
        return f"!{self.name}"


def named_type(name: str, summary: str) -> tuple[Type, c.Constraint[Type]]:
    """Register `!name`. Returns the type, and the constraint that admits it alone."""
    type = NamedType(name)
    DIALECT_PARSERS[f"!{name}"] = lambda p: type
    return type, c.exactly(type, summary)
