"""Branches, calls, returns, and the regions that keep SPIR-V's control flow structured."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from pyopt.dialects import cf
from pyopt.dialects.cf.ops import edge_format
from pyopt.dialects.cf.switch import parse_switch, print_switch, verify_switch
from pyopt.dialects.spirv import constraints as s
from pyopt.dialects.spirv import enums
from pyopt.dialects.spirv.structure import FuncOp
from pyopt.ir import constraints as c
from pyopt.ir.attributes import ArrayAttr, SymbolRefAttr
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.enums import Enum
from pyopt.ir.fields import Attr, Body, Operand, Operands, OptionalAttr, OptionalResult, Results
from pyopt.ir.interfaces import BRANCH, CallLike
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.traits import PURE, RETURN_LIKE, TERMINATOR, has_parent
from pyopt.ir.types import I32
from pyopt.syntax.format_elements import DIRECTIVES, Directive

if TYPE_CHECKING:
    from pyopt.syntax.op_state import OpState
    from pyopt.syntax.parser import Parser
    from pyopt.syntax.printer import Printer


# Branches are those of cf but for their syntax.


class BranchConditionalOp(cf.CondBranchOp):
    branch_weights = OptionalAttr(c.I32_ARRAY)  # type: ignore[assignment]


class SwitchOp(cf.SwitchOp):
    case_values = OptionalAttr(cf.SWITCH.schema.fields["case_values"].constraint, "literals")


_BRANCHES = (BRANCH, PURE, s.IN_FUNCTION)

UNCONDITIONAL_BRANCH = define("spirv.Branch", cf.BranchOp, cf.BR.format, *_BRANCHES)
BRANCH_CONDITIONAL = define(
    "spirv.BranchConditional",
    BranchConditionalOp,
    f"$condition (custom<BranchWeights>($branch_weights)^)? `,` {edge_format('true_dest')} "
    f"`,` {edge_format('false_dest')} attr-dict",
    *_BRANCHES,
)
DIRECTIVES["BranchWeights"] = Directive(
    lambda p: ArrayAttr.get(p.delimited("[]", lambda: p.attribute(I32))),
    lambda op, p, weights: str(c.integers_in(weights)),
    lambda p: p.peek() == "[",
)


@BRANCH_CONDITIONAL.type_verifier
def verify_weights(op: BranchConditionalOp) -> None:
    weights = op.attrs.get("branch_weights")
    if isinstance(weights, ArrayAttr) and len(weights.items) != 2:
        raise op.error("must have exactly two branch weights")
    if isinstance(weights, ArrayAttr) and not any(c.integers_in(weights)):
        raise op.error("branch weights cannot both be zero")


SWITCH = define("spirv.Switch", SwitchOp, "", *_BRANCHES, flag=s.INTEGER)
SWITCH.printer(print_switch)
SWITCH.type_verifier(verify_switch)


@SWITCH.parser
def parse_literal_switch(p: Parser, state: OpState) -> None:
    parse_switch(p, state)
    if "case_values" in state.attrs:
        state.attrs["literals"] = state.attrs.pop("case_values")


# Leaving and calling functions


class ReturnValueOp(Operation):
    value = Operand(s.ANY)


_RETURNS = (PURE, RETURN_LIKE, s.IN_FUNCTION)

KILL = define("spirv.Kill", Operation, "attr-dict", TERMINATOR)
UNREACHABLE = define("spirv.Unreachable", Operation, "attr-dict", TERMINATOR, s.IN_FUNCTION)
RETURN = define("spirv.Return", Operation, "attr-dict", *_RETURNS)
RETURN_VALUE = define(
    "spirv.ReturnValue", ReturnValueOp, "$value attr-dict `:` type($value)", *_RETURNS
)


@RETURN.verifier
@RETURN_VALUE.verifier
def verify_return(op: Operation) -> None:
    function = op.enclosing(FuncOp)
    if function is None or list(function.function_type.results) == op.operand_types:
        return
    results = function.function_type.results
    if not op.operands:
        raise op.error("cannot be used in functions returning value")
    if len(results) != 1:
        raise op.error(f"returns 1 value but enclosing function requires {len(results)} results")
    raise op.error(
        f"return value's type ('{op.operands[0].type}') mismatch with "
        f"function's result type ('{results[0]}')"
    )


class FunctionCallOp(CallLike):
    callee = Attr(c.FLAT_SYMBOL_REF)
    args = Operands(s.ANY)
    arg_attrs = OptionalAttr(c.DICTIONARY_ARRAY)
    res_attrs = OptionalAttr(c.DICTIONARY_ARRAY)
    return_value = OptionalResult(s.ANY)

    @property
    def target(self) -> SymbolRefAttr:
        return self.callee


FUNCTION_CALL = define(
    "spirv.FunctionCall",
    FunctionCallOp,
    "$callee `(` $args `)` attr-dict `:` functional-type($args, results)",
    s.IN_FUNCTION,
)


@FUNCTION_CALL.symbol_verifier
def verify_call(op: FunctionCallOp, symbols: SymbolTables) -> None:
    callee = symbols.lookup(op, op.callee)
    if not isinstance(callee, FuncOp):
        raise op.error(f"callee function '{op.callee.value}' not found in nearest symbol table")
    for noun, expected, given in [
        ("operand", callee.function_type.inputs, op.operand_types),
        ("result", callee.function_type.results, op.result_types),
    ]:
        if len(expected) != len(given):
            raise op.error(
                f"has incorrect number of {noun}s for callee: "
                f"expected {len(expected)}, but provided {len(given)}"
            )
        for wanted, found in zip(expected, given):
            if wanted is not found:
                raise op.error(
                    f"{noun} type mismatch: expected {noun} type '{wanted}', but provided '{found}'"
                )


class AssumeTrueOp(Operation):
    condition = Operand(s.BOOL)


ASSUME_TRUE = define("spirv.KHR.AssumeTrue", AssumeTrueOp, "$condition attr-dict")


# Structured regions. The last block of each holds only the `spirv.mlir.merge` that leaves it.


class StructuredOp(Operation):
    outputs = Results()
    body = Body()


class SelectionOp(StructuredOp):
    control = Attr(enums.SELECTION_CONTROL, "selection_control")


class LoopOp(StructuredOp):
    control = Attr(enums.LOOP_CONTROL, "loop_control")


class MergeOp(Operation):
    values = Operands()


SELECTION = define("spirv.mlir.selection", SelectionOp, "", s.IN_FUNCTION)
LOOP = define("spirv.mlir.loop", LoopOp, "", s.IN_FUNCTION)
MERGE = define(
    "spirv.mlir.merge",
    MergeOp,
    "attr-dict ($values^ `:` type($values))?",
    PURE,
    RETURN_LIKE,
    has_parent(SELECTION.name, LOOP.name),
)


def _parse_structured(p: Parser, state: OpState, key: str, control: Enum) -> None:
    state.attrs[key] = control.get("None")
    if p.accept("control"):
        p.expect("(")
        state.attrs[key] = enums.parse_case(p, control)
        p.expect(")")
    state.types = p.types() if p.accept("->") else []
    state.regions = (p.region(),)


SELECTION.parser(
    partial(_parse_structured, key="selection_control", control=enums.SELECTION_CONTROL)
)
LOOP.parser(partial(_parse_structured, key="loop_control", control=enums.LOOP_CONTROL))


@SELECTION.printer
@LOOP.printer
def print_structured(op: SelectionOp | LoopOp, p: Printer) -> str:
    control = f" control({op.control.keyword})" if op.control.value else ""
    types = f" -> {p.types(op.result_types)}" if op.results else ""
    return f"{control}{types} {p.region(op.body, args=False)}"


@SELECTION.region_verifier
@LOOP.region_verifier
def verify_merge_block(op: StructuredOp) -> None:
    if not op.body.blocks:
        return
    *others, merge = op.body.blocks
    if not isinstance(merge.first, MergeOp):
        raise op.error("last block must be the merge block with only one 'spirv.mlir.merge' op")
    if any(isinstance(block.last, MergeOp) for block in others):
        raise op.error("should not have 'spirv.mlir.merge' op outside the merge block")
    if not others:
        missing = "a selection header" if op.definition is SELECTION else "an entry"
        raise op.error(f"must have {missing} block")
    if merge.first.operand_types != op.result_types:
        raise op.error("result types do not match types yielded with `spirv.mlir.merge`")


@LOOP.region_verifier
def verify_loop(op: LoopOp) -> None:
    blocks = op.body.blocks
    if not blocks:
        return
    if len(blocks) == 2:
        raise op.error("must have a loop header block branched from the entry block")
    entry, header, *rest, _ = blocks
    if entry.first is not entry.last or entry.successors != (header,):
        raise op.error("entry block must only have one 'spirv.Branch' op to the second block")
    if not rest:
        raise op.error("requires a loop continue block branching to the loop header block")
    if header not in rest[-1].successors:
        raise op.error(
            "second to last block must be the loop continue block "
            "that branches to the loop header block"
        )
    if any(header in block.successors for block in rest[:-1]):
        raise op.error(
            "can only have the entry and loop continue block branching to the loop header block"
        )
