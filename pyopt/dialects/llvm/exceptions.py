"""Exception handling: a call with a second successor, where an exception lands and goes on."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.llvm import calls, enums
from pyopt.dialects.llvm import constraints as lc
from pyopt.dialects.llvm.arithmetic import BITCAST
from pyopt.dialects.llvm.branches import WEIGHTED
from pyopt.dialects.llvm.constants import ZERO
from pyopt.dialects.llvm.functions import FUNC, FuncOp
from pyopt.dialects.llvm.globals import ADDRESS_OF
from pyopt.dialects.llvm.symbols import optional_keyword, spaced
from pyopt.dialects.llvm.types import ArrayType
from pyopt.ir import constraints as c
from pyopt.ir.attributes import UNIT
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import assign, define
from pyopt.ir.diagnostics import error
from pyopt.ir.fields import Flag, Operand, Operands, OptionalAttr, Result, Successor
from pyopt.ir.interfaces import BranchLike
from pyopt.ir.traits import TERMINATOR
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer


class InvokeOp(calls.FunctionCall, BranchLike):
    normal_dest_operands = Operands(lc.ANY)
    unwind_dest_operands = Operands(lc.ANY)
    bundle_operands = Operands(lc.ANY)
    branch_weights = OptionalAttr(c.DENSE_I32_ARRAY)
    normal_dest = Successor()
    unwind_dest = Successor()

    def operands_to(self, successor: int) -> list[Value]:
        return self.unwind_dest_operands if successor else self.normal_dest_operands

    def set_edge_operands(self, edges: Sequence[Sequence[Value]]) -> None:
        assign(self, normal_dest_operands=edges[0], unwind_dest_operands=edges[1])


INVOKE = define("llvm.invoke", InvokeOp, "", WEIGHTED)
INVOKE.type_verifier(calls.verify_call_types)


@INVOKE.parser
def parse_invoke(p: Parser, state: OpState) -> None:
    state.attrs["CConv"] = optional_keyword(p, enums.CALLING_CONVENTION)
    refs = calls.parse_callee(p, state)
    p.expect("to")
    normal, normal_operands = p.successor_and_operands()
    p.expect("unwind")
    unwind, unwind_operands = p.successor_and_operands()
    state.successors = (normal, unwind)
    is_direct = "callee" in state.attrs
    calls.parse_call_end(p, state, refs, normal_operands, unwind_operands, is_direct=is_direct)


@INVOKE.printer
def print_invoke(op: InvokeOp, p: Printer) -> str:
    normal, unwind = [p.successor(*edge) for edge in zip(op.successors, op.edge_operands())]
    callee = spaced(op.cconv.keyword if op.cconv.value else "", calls.print_callee(op, p))
    return f"{callee} to {normal} unwind {unwind}{calls.print_call_end(op, p, op.arguments)}"


@INVOKE.verifier
def verify_invoke(op: InvokeOp) -> None:
    if op.unwind_dest.first is None:
        raise error(op.loc, "must have at least one operation in unwind destination")
    if not isinstance(op.unwind_dest.first, LandingPadOp):
        raise error(
            op.loc, "first operation in unwind destination should be a llvm.landingpad operation"
        )


class LandingPadOp(Operation):
    cleanup = Flag()
    clauses = Operands(lc.ANY)
    result = Result(lc.ANY)


LANDING_PAD = define("llvm.landingpad", LandingPadOp)


def clause_keyword(clause: Value) -> str:
    return "filter" if isinstance(clause.type, ArrayType) else "catch"


@LANDING_PAD.parser
def parse_landing_pad(p: Parser, state: OpState) -> None:
    if p.accept("cleanup"):
        state.attrs["cleanup"] = UNIT
    while p.accept("("):
        if not p.accept("filter"):
            p.expect("catch")
        state.operands.append(p.resolve(p.operand(), p.colon_type()))
        p.expect(")")
    state.attrs |= p.attr_dict()
    state.types = [p.colon_type()]


@LANDING_PAD.printer
def print_landing_pad(op: LandingPadOp, p: Printer) -> str:
    clauses = [f"({clause_keyword(value)} {p.typed_names([value])}) " for value in op.clauses]
    return (
        f" {'cleanup ' * op.cleanup}{''.join(clauses)}{p.attr_dict(op.discardable_attrs())}"
        f": {p.show(op.result.type)}"
    )


@LANDING_PAD.verifier
def verify_landing_pad(op: LandingPadOp) -> None:
    function = op.enclosing(FuncOp)
    if function and not function.personality:
        raise error(op.loc, "llvm.landingpad needs to be in a function with a personality")
    if not (op.cleanup or op.clauses):
        raise error(
            op.loc, "landingpad instruction expects at least one clause or cleanup attribute"
        )
    for index, clause in enumerate(op.clauses):
        if clause_keyword(clause) == "filter":
            continue
        if cast := clause.defined_by(BITCAST):
            if not cast.arg.defined_by(ADDRESS_OF):
                raise error(op.loc, "constant clauses expected").note(
                    cast.loc,
                    "global addresses expected as operand to bitcast used in clauses "
                    "for landingpad",
                )
        elif not (clause.defined_by(ZERO) or clause.defined_by(ADDRESS_OF)):
            raise error(
                op.loc, f"clause #{index} is not a known constant - null, addressof, bitcast"
            )


class ResumeOp(Operation):
    value = Operand(lc.ANY)


RESUME = define("llvm.resume", ResumeOp, "$value attr-dict `:` type($value)", TERMINATOR)


@FUNC.region_verifier
def verify_exception_types(function: FuncOp) -> None:
    ops = [op for op in function.walk() if op.definition in (LANDING_PAD, RESUME)]
    types = [(op.results or op.operands)[0].type for op in ops]
    for op, type in zip(ops, types):
        if type is not types[0]:
            noun = "result" if op.results else "input"
            raise error(
                function.loc,
                f"'{op.name}' should have a consistent {noun} type inside a function",
            )
