"""Branches. They have the fields of their counterparts in the cf dialect."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from pyopt.dialects import cf
from pyopt.dialects.cf.ops import edge_format
from pyopt.dialects.llvm import constraints as lc
from pyopt.dialects.llvm.loop_annotations import LOOP_ANNOTATION
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.definition import assign, define, segment_sizes
from pyopt.ir.diagnostics import error
from pyopt.ir.fields import OPERAND_SEGMENTS, Attr, Operand, Operands, OptionalAttr, Successors
from pyopt.ir.interfaces import BRANCH, BranchLike
from pyopt.ir.numbers import wrap
from pyopt.ir.twos_complement import to_signed
from pyopt.ir.types import IntegerType, bit_width
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer


def split(values: Sequence[Value], sizes: Sequence[int]) -> list[list[Value]]:
    remaining = iter(values)
    return [list(islice(remaining, size)) for size in sizes]


def verify_segments(op: Operation, name: str, key: str, count: int) -> None:
    """The attribute `key` divides the `count` operands of the group `name` among lists."""
    sizes = op.attrs[key].values  # type: ignore[attr-defined]
    if min(sizes, default=0) < 0:
        raise op.error(f"'{key}' attribute cannot have negative elements")
    if sum(sizes) != count:
        raise op.error(
            f"{name} count ({count}) does not match with the total size ({sum(sizes)}) "
            f"specified in attribute '{key}'"
        )


def _check_weights(op: CondBranchOp | SwitchOp) -> None:
    weights = op.branch_weights.values if op.branch_weights else ()
    if weights and len(weights) != len(op.successors):
        raise error(
            op.loc,
            "expects number of branch weights to match number of successors: "
            f"{len(weights)} vs {len(op.successors)}",
        )
    if weights and not any(weights):
        raise error(op.loc, "branch weights cannot all be zero")


WEIGHTED = t.Trait(BRANCH, check=_check_weights)


class BranchOp(cf.BranchOp):
    loop_annotation = OptionalAttr(LOOP_ANNOTATION)


class CondBranchOp(cf.CondBranchOp):
    loop_annotation = OptionalAttr(LOOP_ANNOTATION)


BR = define(
    "llvm.br", BranchOp, f"{edge_format('dest')} attr-dict", BRANCH, t.PURE, dest_operands=lc.ANY
)
COND_BR = define(
    "llvm.cond_br",
    CondBranchOp,
    cf.COND_BR.format,
    WEIGHTED,
    t.PURE,
    true_dest_operands=lc.ANY,
    false_dest_operands=lc.ANY,
)
UNREACHABLE = define("llvm.unreachable", Operation, "attr-dict", t.TERMINATOR)


class SwitchOp(cf.SwitchOp):
    branch_weights = OptionalAttr(c.DENSE_I32_ARRAY)


SWITCH = define("llvm.switch", SwitchOp, "", WEIGHTED, t.PURE, flag=c.SIGNLESS_INTEGER)


@SWITCH.parser
def parse_switch(p: Parser, state: OpState) -> None:
    ref = p.operand()
    p.expect(":")
    type = p.type_of_kind(IntegerType)
    p.expect(",")
    default, default_operands = p.successor_and_operands()

    def case() -> cf.Case:
        value = wrap(-p.natural() if p.accept("-") else p.natural(), type)
        p.expect(":")
        return cf.Case(value, *p.successor_and_operands())

    fields = cf.switch_fields(type, p.delimited("[]", case))
    groups = [[p.resolve(ref, type)], default_operands, fields.pop("case_operands")]
    state.operands = [value for group in groups for value in group]
    state.successors = (default, *fields.pop("case_destinations"))
    state.attrs = p.attr_dict() | {key: attr for key, attr in fields.items() if attr}
    state.attrs[OPERAND_SEGMENTS] = segment_sizes(groups)


def _print_lines(lines: list[str], p: Printer) -> str:
    return "[" + ",".join([f"{p.newline}  {line}" for line in lines]) + f"{p.newline}]"


@SWITCH.printer
def print_switch(op: SwitchOp, p: Printer) -> str:
    width = bit_width(op.flag.type)
    default = p.successor(op.default_destination, op.default_operands)
    cases = [
        f"{to_signed(value, width)}: {p.successor(dest, passed)}"
        for value, dest, passed in op.cases
    ]
    elided = (OPERAND_SEGMENTS, "case_values", "case_operand_segments")
    return (
        f" {p.typed_names([op.flag])}, {default} {_print_lines(cases, p)}"
        f"{p.attr_dict(op.attrs, elided)}"
    )


@SWITCH.type_verifier
def verify_switch(op: SwitchOp) -> None:
    verify_segments(op, "caseOperands", "case_operand_segments", len(op.case_operands))
    values, count = op.case_values, len(op.case_destinations)
    if (values.type.size if values else 0) != count or len(
        op.case_operand_segments.values
    ) != count:
        raise op.error("expects number of case values to match number of case destinations")
    if values and values.type.element is not op.flag.type:
        raise error(op.loc, "expects case value type to match condition value type")


class IndirectBranchOp(BranchLike):
    addr = Operand(lc.POINTER)
    dest_operands = Operands()
    segments = Attr(c.DENSE_I32_ARRAY, "indbr_operand_segments")
    dests = Successors()

    def edge_operands(self) -> list[list[Value]]:
        return split(self.dest_operands, self.segments.values)

    def operands_to(self, successor: int) -> list[Value]:
        return self.edge_operands()[successor]

    def set_edge_operands(self, edges: Sequence[Sequence[Value]]) -> None:
        passed = [value for edge in edges for value in edge]
        assign(self, dest_operands=passed, segments=segment_sizes(edges))


INDIRECT_BR = define("llvm.indirectbr", IndirectBranchOp, "", BRANCH, t.PURE)


@INDIRECT_BR.parser
def parse_indirect_branch(p: Parser, state: OpState) -> None:
    address = p.resolve(p.operand(), p.colon_type())
    p.expect(",")
    edges: list[tuple[Block, list[Value]]] = p.delimited("[]", p.successor_and_operands)
    state.operands = [address, *[value for _, passed in edges for value in passed]]
    state.successors = tuple(block for block, _ in edges)
    state.attrs = p.attr_dict()
    state.attrs["indbr_operand_segments"] = segment_sizes([passed for _, passed in edges])


@INDIRECT_BR.printer
def print_indirect_branch(op: IndirectBranchOp, p: Printer) -> str:
    edges = [p.newline + p.successor(*edge) for edge in zip(op.dests, op.edge_operands())]
    return (
        f" {p.typed_names([op.addr])}, [{','.join(edges)}{p.newline if edges else ''}]"
        f"{p.attr_dict(op.discardable_attrs())}"
    )


@INDIRECT_BR.type_verifier
def verify_indirect_branch(op: IndirectBranchOp) -> None:
    verify_segments(op, "succOperands", "indbr_operand_segments", len(op.dest_operands))
    if len(op.segments.values) != len(op.dests):
        raise op.error("expects a list of operands for each successor")
