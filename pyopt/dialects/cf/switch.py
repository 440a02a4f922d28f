"""`cf.switch`: a branch chosen by an integer.

cf.switch %flag : i32, [
  default: ^bb1(%a : i32),
  42: ^bb2
]
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from pyopt.ir import constraints as c
from pyopt.ir.core import Block, Value
from pyopt.ir.definition import assign, define, segment_sizes
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.fields import (
    OPERAND_SEGMENTS,
    Attr,
    Operand,
    Operands,
    OptionalAttr,
    Successor,
    Successors,
)
from pyopt.ir.interfaces import BRANCH, BranchLike
from pyopt.ir.numbers import wrap
from pyopt.ir.traits import PURE
from pyopt.ir.twos_complement import to_signed, to_unsigned
from pyopt.ir.types import IntegerType, IntegralType, Type, VectorType, bit_width

if TYPE_CHECKING:
    from pyopt.syntax.op_state import OpState
    from pyopt.syntax.parser import Parser
    from pyopt.syntax.printer import Printer

_INTEGER_ELEMENTS = c.instance(
    DenseElementsAttr,
    "integer elements attribute",
    lambda attr: isinstance(attr.type.element, IntegralType),
)


class Case(NamedTuple):
    value: int  # as an `IntegerAttr` of the flag's type holds it
    dest: Block
    operands: list[Value]


class SwitchOp(BranchLike):
    flag = Operand(c.INTEGER)
    default_operands = Operands()
    case_operands = Operands()
    case_values = OptionalAttr(_INTEGER_ELEMENTS)
    case_operand_segments = Attr(c.DENSE_I32_ARRAY)
    default_destination = Successor()
    case_destinations = Successors()

    @property
    def cases(self) -> list[Case]:
        if self.case_values is None:
            return []
        values = self.case_values.scalars()
        if self.case_values.is_splat:
            values *= self.case_values.type.size
        return [*map(Case, values, self.case_destinations, self.edge_operands()[1:])]

    def edge_operands(self) -> list[list[Value]]:
        remaining = iter(self.case_operands)
        sizes = self.case_operand_segments.values
        return [self.default_operands, *[list(islice(remaining, size)) for size in sizes]]

    def operands_to(self, successor: int) -> list[Value]:
        return self.edge_operands()[successor]

    def set_edge_operands(self, edges: Sequence[Sequence[Value]]) -> None:
        assign(
            self,
            default_operands=edges[0],
            case_operands=[value for edge in edges[1:] for value in edge],
            case_operand_segments=segment_sizes(edges[1:]),
        )


SWITCH = define("cf.switch", SwitchOp, "", BRANCH, PURE)


def switch_fields(type: Type, cases: Sequence[Case]) -> dict[str, Any]:
    """The fields of a switch that hold its cases, as keywords for building one."""
    values = [case.value for case in cases]
    return {
        "case_values": (
            DenseElementsAttr.of_scalars(VectorType.get([len(cases)], type), values)
            if cases
            else None
        ),
        "case_destinations": [case.dest for case in cases],
        "case_operands": [value for case in cases for value in case.operands],
        "case_operand_segments": segment_sizes([case.operands for case in cases]),
    }


@SWITCH.parser
def parse_switch(p: Parser, state: OpState) -> None:
    ref = p.operand()
    p.expect(":")
    type = p.type_of_kind(IntegerType)
    for token in (",", "[", "default", ":"):
        p.expect(token)
    default, default_operands = p.successor_and_operands()
    cases = []
    while p.accept(","):
        value = _parse_case_value(p, type)
        p.expect(":")
        cases.append(Case(value, *p.successor_and_operands()))
    p.expect("]")

    fields = switch_fields(type, cases)
    groups = [[p.resolve(ref, type)], default_operands, fields.pop("case_operands")]
    state.operands = [value for group in groups for value in group]
    state.successors = (default, *fields.pop("case_destinations"))
    state.attrs = p.attr_dict() | {key: attr for key, attr in fields.items() if attr}
    state.attrs[OPERAND_SEGMENTS] = segment_sizes(groups)


def _parse_case_value(p: Parser, type: IntegerType) -> int:
    """Too wide a value is cut to the flag's width, as in MLIR."""
    if not p.at_integer():
        raise p.error("expected integer value")
    return wrap(-p.natural() if p.accept("-") else p.natural(), type)


@SWITCH.printer
def print_switch(op: SwitchOp, p: Printer) -> str | None:
    # mlir-opt prints the cases unsigned, but reads them as signed 64-bit numbers.
    width, cases = bit_width(op.flag.type), op.cases
    numbers = [(to_unsigned if width < 64 else to_signed)(case.value, width) for case in cases]
    if any(number != to_signed(number, 64) for number in numbers):
        return None
    text = f" {p.typed_names([op.flag])}, [{p.newline}  "
    text += f"default: {p.successor(op.default_destination, op.default_operands)}"
    for number, (_, dest, operands) in zip(numbers, cases):
        text += f",{p.newline}  {number}: {p.successor(dest, operands)}"
    end = p.newline if op.case_values else ""
    return f"{text}{end}]{p.attr_dict(op.discardable_attrs())}"


@SWITCH.type_verifier
def verify_switch(op: SwitchOp) -> None:
    sizes, values = op.case_operand_segments.values, op.case_values
    if min(sizes, default=0) < 0:
        raise op.error("'case_operand_segments' attribute cannot have negative elements")
    if sum(sizes) != len(op.case_operands):
        raise op.error(
            f"caseOperands count ({len(op.case_operands)}) does not match with the total size "
            f"({sum(sizes)}) specified in attribute 'case_operand_segments'"
        )
    if values and values.type.element is not op.flag.type:
        raise op.error(
            f"'flag' type ('{op.flag.type}') should match case value type ('{values.type.element}')"
        )
    for noun, count in [("values", values.type.size if values else 0), ("operands", len(sizes))]:
        if count != len(op.case_destinations):
            raise op.error(
                f"number of case {noun} ({count}) should match number of "
                f"case destinations ({len(op.case_destinations)})"
            )
