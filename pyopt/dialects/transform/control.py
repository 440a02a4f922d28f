"""Sequences, calls and loops of a script."""

from __future__ import annotations

from pyopt.dialects.common.functions import parse_function, print_function, verify_function
from pyopt.dialects.transform.handles import ANY_HANDLE_OR_PARAM, HANDLE, consumed_operands
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.core import Operation, Region, Value, types_of
from pyopt.ir.definition import define
from pyopt.ir.diagnostics import error
from pyopt.ir.enums import IntegerEnum
from pyopt.ir.fields import (
    ONE_BLOCK,
    Attr,
    Bodies,
    Body,
    Flag,
    Operands,
    OptionalAttr,
    OptionalOperand,
    Results,
)
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.symbols import SYMBOL, SymbolTables
from pyopt.ir.types import I32, Type

FAILURE_MODE = IntegerEnum(
    "Silenceable error propagation policy", {"propagate": 1, "suppress": 2}, I32
)


class YieldOp(Operation):
    values = Operands(ANY_HANDLE_OR_PARAM)


YIELD = define("transform.yield", YieldOp, "$values attr-dict (`:` type($values)^)?", t.TERMINATOR)
_ENDS_IN_YIELD = t.ImplicitTerminator(YIELD.name)


def _check_body(op: Operation, body: Region, inputs: list[Type], results: list[Type]) -> None:
    if body.entry.arg_types != inputs:
        raise op.error("expects the types of the block arguments to match those of the operands")
    if body.entry.terminator.operand_types != results:
        raise op.error(
            "expects the types of the terminator operands to match the types of the result"
        )


class NamedSequenceOp(FunctionLike):
    sym_visibility = OptionalAttr(c.STRING_ATTR)

    def consumes(self, index: int) -> bool:
        return "transform.consumed" in self.attrs_of_argument(index)


NAMED_SEQUENCE = define(
    "transform.named_sequence", NamedSequenceOp, "", t.ISOLATED, _ENDS_IN_YIELD, SYMBOL
)
NAMED_SEQUENCE.parser(parse_function)
NAMED_SEQUENCE.printer(print_function)
NAMED_SEQUENCE.verifier(verify_function)


@NAMED_SEQUENCE.region_verifier
def verify_named_sequence(op: NamedSequenceOp) -> None:
    parent = op.parent_op
    if parent is not None and "transform.with_named_sequence" not in parent.attrs:
        raise error(
            op.loc,
            "expects the parent symbol table to have the 'transform.with_named_sequence' attribute",
        ).note(parent.loc, "symbol table operation")
    if op.is_external:
        return
    _check_body(op, op.body, op.body.entry.arg_types, list(op.function_type.results))
    for index, argument in enumerate(op.body.entry.args):
        if not op.consumes(index) and _is_consumed(argument):
            raise error(
                op.loc, f"argument #{index} is consumed in the body but is not marked as such"
            )


def _is_consumed(handle: Value) -> bool:
    return any(handle is used for user in handle.users for _, used in consumed_operands(user))


class IncludeOp(Operation):
    callee = Attr(c.SYMBOL_REF, "target")
    failure_propagation_mode = Attr(FAILURE_MODE)
    arg_attrs = OptionalAttr(c.DICTIONARY_ARRAY)
    res_attrs = OptionalAttr(c.DICTIONARY_ARRAY)
    args = Operands(ANY_HANDLE_OR_PARAM)
    handles = Results(ANY_HANDLE_OR_PARAM)


INCLUDE = define(
    "transform.include",
    IncludeOp,
    "$callee `failures` `(` $failure_propagation_mode `)` `(` $args `)` attr-dict "
    "`:` functional-type($args, $handles)",
)


@INCLUDE.symbol_verifier
def verify_include(op: IncludeOp, symbols: SymbolTables) -> None:
    callee = symbols.lookup(op, op.callee)
    if not isinstance(callee, NamedSequenceOp):
        raise op.error("does not reference a named transform sequence")
    type = callee.function_type
    if (list(type.inputs), list(type.results)) != (op.operand_types, op.result_types):
        raise op.error(f"does not match the type of its callee, '{type}'")


class ForeachOp(Operation):
    targets = Operands(ANY_HANDLE_OR_PARAM)
    with_zip_shortest = Flag()
    handles = Results(ANY_HANDLE_OR_PARAM)
    body = Body(ONE_BLOCK)


FOREACH = define(
    "transform.foreach",
    ForeachOp,
    "$targets (`with_zip_shortest` $with_zip_shortest^)? `:` type($targets) "
    "(`->` type($handles)^)? $body attr-dict",
    _ENDS_IN_YIELD,
)


class SequenceOp(Operation):
    failure_propagation_mode = Attr(FAILURE_MODE)
    root = OptionalOperand(HANDLE)
    extra_bindings = Operands(ANY_HANDLE_OR_PARAM)
    handles = Results(HANDLE)
    body = Body(ONE_BLOCK)


SEQUENCE = define(
    "transform.sequence",
    SequenceOp,
    "($root^ `:` type($root))? (`->` type($handles)^)? "
    "`failures` `(` $failure_propagation_mode `)` "
    "attr-dict-with-keyword $body",
    _ENDS_IN_YIELD,
)


class AlternativesOp(Operation):
    scope = OptionalOperand(HANDLE)
    handles = Results(HANDLE)
    alternatives = Bodies(ONE_BLOCK)


ALTERNATIVES = define(
    "transform.alternatives",
    AlternativesOp,
    "($scope^ `:` type($scope))? (`->` type($handles)^)? attr-dict-with-keyword $alternatives",
    t.ISOLATED,
    _ENDS_IN_YIELD,
)


@ALTERNATIVES.region_verifier
@FOREACH.region_verifier
@SEQUENCE.region_verifier
def verify_nested_body(op: Operation) -> None:
    for body in op.regions:
        inputs = types_of(op.operands)
        if not inputs:  # it runs on the whole payload
            inputs = body.entry.arg_types[:1]
            if not inputs or not HANDLE.admits(inputs[0]):
                raise op.error("expects the entry block to have an operation handle as argument")
        _check_body(op, body, inputs, op.result_types)
