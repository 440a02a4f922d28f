"""Tasks: regions and functions that run beside the code that starts them, and waits for them."""

from __future__ import annotations

from pyopt.dialects.async_.types import (
    IS_GROUP,
    IS_TOKEN,
    IS_VALUE,
    IS_VALUE_OR_TOKEN,
    TOKEN,
    ValueType,
    payloads,
)
from pyopt.dialects.common.functions import parse_function, print_function
from pyopt.dialects.func import verify_call_types, verify_func
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.core import Operation, types_of
from pyopt.ir.definition import define, segment_sizes
from pyopt.ir.diagnostics import quoted
from pyopt.ir.effects import Effect
from pyopt.ir.fields import (
    ALLOCATE,
    ONE_BLOCK,
    OPERAND_SEGMENTS,
    Attr,
    Body,
    Operand,
    Operands,
    OptionalAttr,
    OptionalResult,
    Result,
    Results,
)
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.symbols import SYMBOL, SymbolTables
from pyopt.ir.types import Type
from pyopt.syntax.format_elements import DIRECTIVES, Directive
from pyopt.syntax.op_state import OpState
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer
from pyopt.syntax.value_parser import Argument


class ExecuteOp(Operation):
    """The body gets the payloads of `inputs`, and yields those of `outputs`."""

    dependencies = Operands(IS_TOKEN)
    inputs = Operands(IS_VALUE_OR_TOKEN)
    token = Result(IS_TOKEN)
    outputs = Results(IS_VALUE)
    body = Body(ONE_BLOCK, label="bodyRegion")


EXECUTE = define(
    "async.execute",
    ExecuteOp,
    "",
    t.ImplicitTerminator("async.yield"),
    t.ALLOCATION_SCOPE,
    t.RECURSIVE_EFFECTS,
    t.SYNCHRONIZES,
    t.Named("token", "bodyResults"),
)


@EXECUTE.parser
def parse_execute(p: Parser, state: OpState) -> None:
    def parse_input() -> Argument:
        operand = p.operand()
        p.expect("as")
        argument = p.argument(TOKEN)
        p.expect(":")
        type = p.type_of_kind(ValueType)
        state.operands.append(p.resolve(operand, type))
        argument.type = type.payload
        return argument

    dependencies = p.operands("[]") if p.peek() == "[" else []
    state.operands = p.resolve_all(dependencies, TOKEN)
    arguments = p.delimited("()", parse_input) if p.peek() == "(" else []
    state.types = [TOKEN, *p.optional_arrow_types()]
    state.attrs = p.keyword_attr_dict()
    state.attrs[OPERAND_SEGMENTS] = segment_sizes([dependencies, arguments])
    state.regions = (p.region(arguments),)


@EXECUTE.printer
def print_execute(op: ExecuteOp, p: Printer) -> str:
    text = f" [{p.names(op.dependencies)}]" if op.dependencies else ""
    inputs = [
        f"{p.name(value)} as {p.name(argument)}: {p.show(value.type)}"
        for value, argument in zip(op.inputs, op.body.entry.args)
    ]
    text += f" ({', '.join(inputs)})" if inputs else ""
    text += p.optional_arrow_types(types_of(op.outputs))
    text += p.keyword_attr_dict(op.attrs, (OPERAND_SEGMENTS,))
    return f"{text} {p.region(op.body, args=False)}"


@EXECUTE.region_verifier
def verify_execute(op: ExecuteOp) -> None:
    given = payloads(types_of(op.inputs))
    if len(given) < len(op.inputs) or given != op.body.entry.arg_types:
        raise op.error(
            "async body region argument types do not match the execute operation arguments types"
        )
    end = op.body.entry.terminator
    if end.operand_types != payloads(op.result_types):
        raise op.error(
            f"yields ({quoted(end.operand_types)}), "
            f"but its results carry ({quoted(payloads(op.result_types))})"
        ).note(end.loc, "region branch point")


class YieldOp(Operation):
    values = Operands()


YIELD = define(
    "async.yield",
    YieldOp,
    "($values^ `:` type($values))? attr-dict",
    t.has_parent("async.execute"),
    t.PURE,
    t.RETURN_LIKE,
)

# Functions


class FuncOp(FunctionLike):
    sym_visibility = OptionalAttr(c.STRING_ATTR)


FUNC = define("async.func", FuncOp, "", t.ISOLATED, t.DefaultDialect("async"), SYMBOL)
FUNC.parser(parse_function)
FUNC.printer(print_function)
FUNC.verifier(verify_func)


@FUNC.verifier
def verify_async_results(op: FuncOp) -> None:
    results = op.function_type.results
    if not results:
        raise op.error("result is expected to be at least of size 1, but got 0")
    for index, type in enumerate(results):
        if not IS_VALUE_OR_TOKEN.admits(type):
            raise op.error(
                f"result type must be async value type or async token type, but got '{type}'"
            )
        if type is TOKEN and index:
            raise op.error(
                " results' (optional) async token type is expected to appear as the 1st return "
                f"value, but got {index + 1}"
            )


RETURN = define(
    "async.return",
    YieldOp,
    "attr-dict ($values^ `:` type($values))?",
    t.has_parent("async.func"),
    t.PURE,
    t.RETURN_LIKE,
)


@RETURN.verifier
def verify_return(op: YieldOp) -> None:
    function = op.parent_op
    assert isinstance(function, FuncOp)
    if op.operand_types != payloads(function.function_type.results):
        raise op.error("operand types do not match the types returned from the parent FuncOp")


class CallOp(Operation):
    """Not `CallLike`: the callee is still running when this has returned."""

    callee = Attr(c.FLAT_SYMBOL_REF)
    args = Operands()
    outputs = Results(IS_VALUE_OR_TOKEN)
    arg_attrs = OptionalAttr(c.DICTIONARY_ARRAY)
    res_attrs = OptionalAttr(c.DICTIONARY_ARRAY)


CALL = define(
    "async.call", CallOp, "$callee `(` $args `)` attr-dict `:` functional-type($args, results)"
)


@CALL.symbol_verifier
def verify_call(op: CallOp, symbols: SymbolTables) -> None:
    callee = symbols.lookup(op, op.callee)
    if not isinstance(callee, FuncOp):
        raise op.error(f"'{op.callee.value}' does not reference a valid async function")
    verify_call_types(op, callee.function_type)


# Waiting


class AwaitOp(Operation):
    operand = Operand(IS_VALUE_OR_TOKEN)
    payload = OptionalResult()


def _parse_awaited(p: Parser) -> tuple[list[Type], list[Type]]:
    types = [p.type()]
    return types, payloads(types)


DIRECTIVES["AwaitResultType"] = Directive(_parse_awaited, lambda op, p, types, _: p.types(types))
AWAIT = define(
    "async.await",
    AwaitOp,
    "$operand `:` custom<AwaitResultType>(type($operand), type($payload)) attr-dict",
)


@AWAIT.type_verifier
def verify_await(op: AwaitOp) -> None:
    expected = payloads(op.operand_types)
    if op.result_types == expected:
        return
    if not expected:
        raise op.error("awaiting on a token must have empty result")
    given = op.payload.type if op.payload else "none"
    raise op.error(f"result type '{given}' does not match async value type '{expected[0]}'")


class CreateGroupOp(Operation):
    size = Operand(c.INDEX)
    result = Result(IS_GROUP)


class AddToGroupOp(Operation):
    operand = Operand(IS_VALUE_OR_TOKEN)
    group = Operand(IS_GROUP)
    rank = Result(c.INDEX)


class AwaitAllOp(Operation):
    group = Operand(IS_GROUP)


CREATE_GROUP = define("async.create_group", CreateGroupOp, "$size `:` type($result) attr-dict")
# MLIR calls it pure, and so merges two groups of one size into one.
CREATE_GROUP.effects(lambda op: [Effect(ALLOCATE, op.result)])
ADD_TO_GROUP = define(
    "async.add_to_group", AddToGroupOp, "$operand `,` $group `:` type($operand) attr-dict"
)
AWAIT_ALL = define("async.await_all", AwaitAllOp, "$group attr-dict")
