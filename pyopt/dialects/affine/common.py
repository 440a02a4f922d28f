"""What the affine ops share: their maps, and the syntax for a map with its operands."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import INDEX
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer

A = TypeVar("A", bound=Attribute)


class MappedOp(Operation):
    """An op that evaluates affine maps."""

    @property
    def maps(self) -> list[ValueMap]:
        raise NotImplementedError

    def set_maps(self, maps: Sequence[ValueMap]) -> None:
        """Each must have as many results as the one it replaces, except in a min or a max."""
        raise NotImplementedError


def divides_safely(op: MappedOp) -> bool:
    """A divisor that is not positive is undefined, so it keeps an op from being speculated."""
    return all(applied.has_positive_divisors() for applied in op.maps)


def parse_attribute(p: Parser, kind: type[A]) -> A:
    at, attr = p.pos, p.attribute()
    if not isinstance(attr, kind):
        raise p.error("invalid kind of attribute specified", at)
    return attr


def parse_map_operands(p: Parser) -> tuple[list[Value], list[Value]]:
    """`(%d0, %d1)[%s0]`"""
    dims = p.operands("()")
    symbols = p.operands("[]") if p.peek() == "[" else []
    return p.resolve_all(dims, INDEX), p.resolve_all(symbols, INDEX)


def print_map_operands(p: Printer, applied: ValueMap) -> str:
    symbols = applied.symbols
    return f"({p.names(applied.dims)})" + (f"[{p.names(symbols)}]" if symbols else "")


def parse_subscripts(p: Parser, brackets: str = "[]") -> ValueMap:
    """`[%i + 1, symbol(%n)]`"""
    map, refs = p.affine_map_of_values(brackets)
    return ValueMap(map, p.resolve_all(refs, INDEX))
