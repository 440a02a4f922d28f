"""Ops that make handles from handles, and leave the payload alone."""

from __future__ import annotations

from pyopt.dialects.transform.handles import (
    ANY_HANDLE,
    ANY_HANDLE_OR_PARAM,
    HANDLE,
    VALUE_HANDLE,
    WITH_FUNCTION_TYPE,
    MappingOp,
    SpreadingOp,
    TargetOp,
)
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.attributes import UNIT, Attribute
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.elements import DenseArrayAttr
from pyopt.ir.enums import IntegerEnum
from pyopt.ir.fields import Attr, Flag, Operand, Operands, OptionalAttr, Result, Results
from pyopt.ir.numbers import TRUE, IntegerAttr
from pyopt.ir.types import I32, I64
from pyopt.syntax.format_elements import DIRECTIVES, Directive
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer

INTERFACE = IntegerEnum("An interface to match", "LinalgOp TilingInterface LoopLikeInterface", I32)
POSITIVE = c.IntegerOf(
    I64, "64-bit signless integer attribute whose value is positive", lambda value: value > 0
)


class MatchOp(MappingOp):
    ops = OptionalAttr(c.array_of(c.STRING_ATTR, "string array attribute"))
    interface = OptionalAttr(INTERFACE)
    op_attrs = OptionalAttr(c.DICTIONARY_ATTR)
    filter_result_type = OptionalAttr(c.TYPE_ATTR)
    filter_operand_types = OptionalAttr(c.array_of(c.TYPE_ATTR, "type array attribute"))


MATCH = define(
    "transform.structured.match",
    MatchOp,
    "(`ops` `{` $ops^ `}`)? (`interface` `{` $interface^ `}`)? (`attributes` $op_attrs^)? "
    "(`filter_result_type` `=` $filter_result_type^)? "
    "(`filter_operand_types` `=` $filter_operand_types^)? `in` " + WITH_FUNCTION_TYPE,
)


class GetParentOp(MappingOp):
    isolated_from_above = Flag()
    allow_empty_results = Flag()
    op_name = OptionalAttr(c.STRING_ATTR)
    deduplicate = Flag()
    nth_parent = Attr(POSITIVE, default=IntegerAttr.get(1))


GET_PARENT = define("transform.get_parent_op", GetParentOp, WITH_FUNCTION_TYPE)
CAST = define("transform.cast", MappingOp, "$target attr-dict `:` type($target) `to` type($result)")


class SplitHandleOp(SpreadingOp):
    target = Operand(ANY_HANDLE_OR_PARAM)
    handles = Results(ANY_HANDLE_OR_PARAM)
    pass_through_empty_handle = Attr(c.BOOL_ATTR, default=TRUE)
    fail_on_payload_too_small = Attr(c.BOOL_ATTR, default=TRUE)
    overflow_result = OptionalAttr(c.I64_ATTR)


SPLIT_HANDLE = define("transform.split_handle", SplitHandleOp, WITH_FUNCTION_TYPE)


@SPLIT_HANDLE.type_verifier
def verify_split_handle(op: SplitHandleOp) -> None:
    if op.overflow_result and not 0 <= op.overflow_result.value < len(op.results):
        raise op.error("overflow_result is not a valid result index")
    if any(type(result) is not type(op.target.type) for result in op.result_types):
        raise op.error(
            "expects result types to implement the same transform interface as the operand type"
        )


class MergeHandlesOp(Operation):
    handles = Operands(ANY_HANDLE_OR_PARAM)
    deduplicate = Flag()
    result = Result(ANY_HANDLE_OR_PARAM)


MERGE_HANDLES = define(
    "transform.merge_handles",
    MergeHandlesOp,
    "(`deduplicate` $deduplicate^)? $handles attr-dict `:` type($result)",
    t.SAME_TYPE,
)


class ReplicateOp(Operation):
    pattern = Operand(HANDLE)
    handles = Operands(ANY_HANDLE_OR_PARAM)
    replicated = Results(ANY_HANDLE_OR_PARAM)


REPLICATE = define(
    "transform.replicate",
    ReplicateOp,
    "`num` `(` $pattern `)` $handles attr-dict `:` type($pattern) `,` "
    "custom<ReplicatedTypes>(type($handles), type($replicated))",
)
DIRECTIVES["ReplicatedTypes"] = Directive(
    lambda p: (p.types(),) * 2, lambda op, p, types, _: p.types(types)
)


@REPLICATE.type_verifier
def verify_replicate(op: ReplicateOp) -> None:
    if op.operand_types[1:] != op.result_types:
        raise op.error("failed to verify that all of {handles, replicated} have same type")


class SelectOp(MappingOp):
    op_name = Attr(c.STRING_ATTR)


class GetProducerOp(MappingOp):
    operand_number = Attr(c.I64_ATTR)


class GetConsumersOp(MappingOp):
    result_number = Attr(c.I64_ATTR)


class GetValuesOp(TargetOp):
    """Picks operands or results: `[0, -1]`, `[all]` or `[except(0)]`."""

    raw_position_list = Attr(c.DENSE_I64_ARRAY)
    is_inverted = Flag()
    is_all = Flag()
    result = Result(VALUE_HANDLE)


def _parse_positions(p: Parser) -> tuple[DenseArrayAttr, Attribute | None, Attribute | None]:
    if p.accept("all"):
        return DenseArrayAttr.get([]), None, UNIT
    if p.accept("except"):
        return DenseArrayAttr.get(p.delimited("()", p.integer)), UNIT, None
    return DenseArrayAttr.get(p.comma_separated(p.integer)), None, None


def _print_positions(op: GetValuesOp, p: Printer, *_: object) -> str:
    listed = ", ".join(map(str, op.raw_position_list.values))
    return "all" if op.is_all else f"except({listed})" if op.is_inverted else listed


DIRECTIVES["Positions"] = Directive(_parse_positions, _print_positions)
_INDEXED = "$target `[` {} `]` attr-dict `:` functional-type(operands, results)"
_POSITIONS = _INDEXED.format("custom<Positions>($raw_position_list, $is_inverted, $is_all)")

SELECT = define("transform.select", SelectOp, "$op_name `in` " + WITH_FUNCTION_TYPE)
GET_PRODUCER = define(
    "transform.get_producer_of_operand", GetProducerOp, _INDEXED.format("$operand_number")
)
GET_CONSUMERS = define(
    "transform.get_consumers_of_result", GetConsumersOp, _INDEXED.format("$result_number")
)
GET_OPERAND = define("transform.get_operand", GetValuesOp, _POSITIONS)
GET_RESULT = define("transform.get_result", GetValuesOp, _POSITIONS)
GET_DEFINING_OP = define(
    "transform.get_defining_op", MappingOp, WITH_FUNCTION_TYPE, target=VALUE_HANDLE
)


@GET_OPERAND.type_verifier
@GET_RESULT.type_verifier
def verify_positions(op: GetValuesOp) -> None:
    positions = op.raw_position_list.values
    if op.is_all and op.is_inverted:
        raise op.error("cannot request both 'all' and 'inverted' values in the list")
    if op.is_all and positions:
        raise op.error("cannot both request 'all' and specific values in the list")
    if not op.is_all and not positions:
        raise op.error("must request specific values in the list if 'all' is not specified")
    if len({*positions}) != len(positions):
        raise op.error("expected the listed values to be unique")


class EmitRemarkOp(TargetOp):
    target = Operand(ANY_HANDLE)
    message = Attr(c.STRING_ATTR)


EMIT_REMARK_AT = define(
    "transform.debug.emit_remark_at",
    EmitRemarkOp,
    "$target `,` $message attr-dict `:` type($target)",
)
