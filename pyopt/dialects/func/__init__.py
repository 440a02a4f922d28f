"""The func dialect: functions, calls and returns."""

from __future__ import annotations

from pyopt.dialects.common.functions import parse_function, print_function, verify_function
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import define
from pyopt.ir.diagnostics import error, quoted
from pyopt.ir.fields import Attr, Flag, Operand, Operands, OptionalAttr, Result, Results
from pyopt.ir.interfaces import CallLike, FunctionLike
from pyopt.ir.symbols import SYMBOL, SymbolTables, visibility
from pyopt.ir.types import FunctionType
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser

_FINAL_LINKAGES = [f"#llvm.linkage<{kind}>" for kind in ("external", "internal", "private")]


class FuncOp(FunctionLike):
    sym_visibility = OptionalAttr(c.STRING_ATTR)
    no_inline = Flag()

    @property
    def is_interposable(self) -> bool:
        linkages = [str(attr) for name, attr in self.attrs.items() if "linkage" in name]
        return any(linkage not in _FINAL_LINKAGES for linkage in linkages)


FUNC = define(
    "func.func",
    FuncOp,
    "",
    t.ISOLATED,
    t.AFFINE_SCOPE,
    t.ALLOCATION_SCOPE,
    t.DefaultDialect("func"),
    SYMBOL,
)
FUNC.parser(parse_function)
FUNC.printer(print_function)


@FUNC.verifier
def verify_func(op: FunctionLike) -> None:
    if op.is_external and visibility(op) == "public":
        raise op.error("symbol declaration cannot have public visibility")
    verify_function(op)


class ReturnOp(Operation):
    values = Operands()


RETURN = define(
    "func.return",
    ReturnOp,
    "attr-dict ($values^ `:` type($values))?",
    t.has_parent("func.func"),
    t.PURE,
    t.RETURN_LIKE,
)


@RETURN.verifier
def verify_return(op: ReturnOp) -> None:
    function = op.parent_op
    assert isinstance(function, FuncOp)
    name, results = function.sym_name.value, function.function_type.results
    if len(op.values) != len(results):
        raise op.error(
            f"has {len(op.values)} operands, "
            f"but enclosing function (@{name}) returns {len(results)}"
        )
    for index, (value, type) in enumerate(zip(op.values, results)):
        if value.type is not type:
            raise error(
                op.loc,
                f"type of return operand {index} ('{value.type}') doesn't match "
                f"function result type ('{type}') in function @{name}",
            )


class CallOp(CallLike):
    callee = Attr(c.FLAT_SYMBOL_REF)
    args = Operands()
    outputs = Results()
    arg_attrs = OptionalAttr(c.DICTIONARY_ARRAY)
    res_attrs = OptionalAttr(c.DICTIONARY_ARRAY)
    no_inline = Flag()

    @property
    def target(self) -> SymbolRefAttr:
        return self.callee


CALL = define(
    "func.call", CallOp, "$callee `(` $args `)` attr-dict `:` functional-type($args, results)"
)


@CALL.symbol_verifier
def verify_call(op: CallOp, symbols: SymbolTables) -> None:
    callee = symbols.lookup(op, op.callee)
    if not isinstance(callee, FuncOp):
        raise op.error(f"'{op.callee.value}' does not reference a valid function")
    verify_call_types(op, callee.function_type)


def verify_call_types(op: Operation, callee: FunctionType) -> None:
    inputs, results = callee.inputs, callee.results
    if len(inputs) != len(op.operands):
        raise op.error("incorrect number of operands for callee")
    for index, (value, type) in enumerate(zip(op.operands, inputs)):
        if value.type is not type:
            raise op.error(
                f"operand type mismatch: expected operand type '{type}', "
                f"but provided '{value.type}' for operand number {index}"
            )
    if len(results) != len(op.results):
        raise op.error("incorrect number of results for callee")
    for index, (value, type) in enumerate(zip(op.results, results)):
        if value.type is not type:
            raise (
                op.error(f"result type mismatch at index {index}")
                .note(op.loc, f"      op result types: {quoted(op.result_types)}")
                .note(op.loc, f"function result types: {quoted(results)}")
            )


class ConstantOp(Operation):
    value = Attr(c.FLAT_SYMBOL_REF)
    result = Result()


CONSTANT = define(
    "func.constant",
    ConstantOp,
    "attr-dict $value `:` type($result)",
    t.CONSTANT,
    t.Named("f"),
    t.NO_POISON,
)


@CONSTANT.symbol_verifier
def verify_constant(op: ConstantOp, symbols: SymbolTables) -> None:
    function = symbols.lookup(op, op.value)
    if not isinstance(function, FuncOp):
        raise op.error(f"reference to undefined function '{op.value.value}'")
    if function.function_type is not op.result.type:
        raise op.error("reference to function with mismatched type")


class CallIndirectOp(CallLike):
    callee = Operand(c.instance(FunctionType, "function type"))
    args = Operands()
    outputs = Results()
    arg_attrs = OptionalAttr(c.DICTIONARY_ARRAY)
    res_attrs = OptionalAttr(c.DICTIONARY_ARRAY)

    @property
    def target(self) -> Value:
        return self.callee

    @property
    def arguments(self) -> list[Value]:
        return self.args


CALL_INDIRECT = define(
    "func.call_indirect",
    CallIndirectOp,
    "$callee `(` $args `)` attr-dict `:` type($callee)",
    t.holds(
        lambda op: list(op.callee.type.inputs) == op.operand_types[1:],
        "callee input types match argument types",
    ),
    t.holds(
        lambda op: list(op.callee.type.results) == op.result_types,
        "callee result types match result types",
    ),
)


@CALL_INDIRECT.parser
def parse_call_indirect(p: Parser, state: OpState) -> None:
    callee, args = p.operand(), p.operands("()")
    state.attrs = p.attr_dict()
    p.expect(":")
    type = p.function_type()
    state.operands = [p.resolve(callee, type), *p.resolve_each(args, type.inputs, callee)]
    state.types = list(type.results)
