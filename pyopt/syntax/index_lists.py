"""Lists that mix values and numbers, `[%i, 4]`, kept as operands and an array with `DYNAMIC` holes.

Importing this module provides `custom<DynamicIndexList>($values, $static)`, which takes the
brackets as an optional third argument: `"()"`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.elements import DenseArrayAttr
from pyopt.ir.types import DYNAMIC
from pyopt.syntax.format_elements import DIRECTIVES, Directive
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer
from pyopt.syntax.value_parser import Ref

Index = Value | int


def merge_indices(values: Iterable[Value], static: DenseArrayAttr) -> list[Index]:
    remaining = iter(values)
    return [next(remaining) if number == DYNAMIC else number for number in static.values]


def split_indices(indices: Sequence[Index]) -> tuple[list[Value], DenseArrayAttr]:
    values = [index for index in indices if isinstance(index, Value)]
    return values, DenseArrayAttr.get([i if isinstance(i, int) else DYNAMIC for i in indices])


def parse_index_list(p: Parser, brackets: str = "[]") -> tuple[list[Ref], DenseArrayAttr]:
    refs: list[Ref] = []

    def index() -> int:
        if p.at_operand():
            refs.append(p.operand())
            return DYNAMIC
        if not p.at_integer():
            raise p.error("expected integer value")
        return p.integer()

    try:
        return refs, DenseArrayAttr.get(p.delimited(brackets, index, " in dynamic index list"))
    except DiagnosticError as cause:
        raise cause.then(p.error("expected SSA value or integer", p.op_start)) from None


def print_index_list(
    op: Operation, p: Printer, values: list[Value], static: DenseArrayAttr, brackets: str = "[]"
) -> str:
    texts = [str(i) if isinstance(i, int) else p.name(i) for i in merge_indices(values, static)]
    return brackets[0] + ", ".join(texts) + brackets[1]


DIRECTIVES["DynamicIndexList"] = Directive(
    parse_index_list, print_index_list, lambda p: p.peek() in ("[", "(")
)
