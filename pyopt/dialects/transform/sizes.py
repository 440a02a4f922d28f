"""Lists of sizes in a script: numbers, parameters, and handles to ops that compute one.

[4, %size, [8]]     the last is scalable: 8 times `vector.vscale`
*(%sizes)           one handle or parameter that holds them all
"""

from __future__ import annotations

from pyopt.ir import constraints as c
from pyopt.ir.core import Operation, Value
from pyopt.ir.elements import DenseArrayAttr
from pyopt.ir.types import DYNAMIC, I1
from pyopt.syntax.format_elements import DIRECTIVES, Directive
from pyopt.syntax.index_lists import merge_indices, parse_index_list, print_index_list
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer
from pyopt.syntax.value_parser import Ref

NO_NUMBERS = DenseArrayAttr.get([])
NO_FLAGS = DenseArrayAttr.get([], I1)
FLAGS = c.DenseArrayOf(I1, "i1 dense array attribute")


def _parse_scalable(p: Parser) -> tuple[list[Ref], DenseArrayAttr, DenseArrayAttr]:
    refs: list[Ref] = []
    flags: list[int] = []

    def size() -> int:
        flags.append(p.accept("["))
        number = DYNAMIC
        if p.at_operand():
            refs.append(p.operand())
        else:
            number = p.integer()
        if flags[-1]:
            p.expect("]")
        return number

    numbers = p.delimited("[]", size, " in dynamic index list")
    return refs, DenseArrayAttr.get(numbers), DenseArrayAttr.get(map(int, flags), I1)


def _print_scalable(
    op: Operation,
    p: Printer,
    values: list[Value],
    static: DenseArrayAttr | None,
    flags: DenseArrayAttr | None,
) -> str:
    texts = [
        str(n) if isinstance(n, int) else p.name(n)
        for n in merge_indices(values, static or NO_NUMBERS)
    ]
    for position, is_scalable in zip(range(len(texts)), (flags or NO_FLAGS).values):
        if is_scalable:
            texts[position] = f"[{texts[position]}]"
    return f"[{', '.join(texts)}]"


def _parse_packed(p: Parser) -> tuple[list[Ref], list[Ref], DenseArrayAttr]:
    if not p.accept("*"):
        return [], *parse_index_list(p)
    p.expect("(")
    packed = p.operand()
    p.expect(")")
    return [packed], [], NO_NUMBERS


def _print_packed(
    op: Operation, p: Printer, packed: list[Value], values: list[Value], static: DenseArrayAttr
) -> str:
    return f"*({p.name(packed[0])})" if packed else print_index_list(op, p, values, static)


DIRECTIVES["ScalableIndexList"] = Directive(_parse_scalable, _print_scalable)
DIRECTIVES["PackedIndexList"] = Directive(_parse_packed, _print_packed)


def verify_sizes(
    op: Operation, values: list[Value], static: DenseArrayAttr, flags: DenseArrayAttr = NO_FLAGS
) -> None:
    if static.values.count(DYNAMIC) != len(values):
        raise op.error(f"expected {static.values.count(DYNAMIC)} dynamic sizes, got {len(values)}")
    if flags.values and len(flags.values) != len(static.values):
        raise op.error(
            f"expected same number of sizes ({len(static.values)}) "
            f"and scalable sizes ({len(flags.values)})"
        )


def require_permutation(op: Operation, order: tuple[int, ...], what: str) -> None:
    if DYNAMIC not in order and sorted(order) != list(range(len(order))):
        raise op.error(f"expects {what} to be a permutation, found {', '.join(map(str, order))}")
