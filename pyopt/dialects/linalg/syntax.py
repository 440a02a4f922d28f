"""The text that structured ops share: `{attrs} ins(%a : t) outs(%b : t) -> t`."""

from __future__ import annotations

from collections.abc import Container
from typing import TYPE_CHECKING

from pyopt.dialects.linalg.bodies import Formula, build_body
from pyopt.dialects.linalg.structured import DestinationOp, VariadicOp
from pyopt.ir.core import Value
from pyopt.ir.definition import segment_sizes
from pyopt.ir.enums import EnumAttr
from pyopt.ir.fields import OPERAND_SEGMENTS

if TYPE_CHECKING:
    from pyopt.syntax.op_state import OpState
    from pyopt.syntax.parser import Parser
    from pyopt.syntax.printer import Printer


def parse_operands(p: Parser, state: OpState) -> tuple[list[Value], list[Value]]:
    """`{attrs} ins(...) outs(...)`, each part optional."""
    state.attrs |= p.attr_dict()
    ins, outs = _parse_group(p, "ins"), _parse_group(p, "outs")
    state.operands = ins + outs
    return ins, outs


def _parse_group(p: Parser, keyword: str) -> list[Value]:
    if not p.accept(keyword):
        return []
    p.expect("(")
    refs = p.operands()
    p.expect(":")
    types = p.types()
    p.expect(")")
    return p.resolve_each(refs, types)


def parse_variadic_operands(p: Parser, state: OpState) -> None:
    groups = parse_operands(p, state)
    state.attrs[OPERAND_SEGMENTS] = segment_sizes(groups)


def print_operands(op: DestinationOp, p: Printer) -> str:
    groups = [("ins", op.ins), ("outs", op.destinations)]
    return "".join([f" {word}({p.typed_names(values)})" for word, values in groups if values])


def parse_named(p: Parser, state: OpState, formula: Formula) -> None:
    """The operands and results of an op whose body is not written, but follows from `formula`."""
    parse_variadic_operands(p, state)
    state.attrs |= p.attr_dict()
    state.types = p.optional_arrow_types()
    if len(state.operands) != formula.arity + 1:
        raise p.error(
            "[parseNamedStructuredOpRegion] ods-gen generated region expects "
            f"{formula.arity + 1} args, got {len(state.operands)}"
        )
    state.regions = (build_body(formula, state.operands, state.attrs, state.loc),)


def print_named(op: VariadicOp, p: Printer, elided: Container[str], head: str = "") -> str | None:
    """None if an op of the body has flags or attributes, which only the generic form shows."""
    for inner in op.children():
        flags = [attr for attr in inner.attrs.values() if isinstance(attr, EnumAttr)]
        if inner.discardable_attrs() or any(flag.value for flag in flags):
            return None
    shown = {name: attr for name, attr in op.attrs.items() if name != OPERAND_SEGMENTS}
    text = head + p.attr_dict(shown, elided) + print_operands(op, p)
    return text + p.optional_arrow_types(op.result_types)
