"""Ops that make handles from handles, and leave the payload alone."""

from __future__ import annotations

from pyopt.dialects.transform.handles import (
    HANDLE,
    WITH_FUNCTION_TYPE,
    MappingOp,
    SpreadingOp,
    TargetOp,
)
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.enums import IntegerEnum
from pyopt.ir.fields import Attr, Flag, Operands, OptionalAttr, Result
from pyopt.ir.numbers import TRUE, IntegerAttr
from pyopt.ir.types import I32, I64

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
    pass_through_empty_handle = Attr(c.BOOL_ATTR, default=TRUE)
    fail_on_payload_too_small = Attr(c.BOOL_ATTR, default=TRUE)
    overflow_result = OptionalAttr(c.I64_ATTR)


SPLIT_HANDLE = define("transform.split_handle", SplitHandleOp, WITH_FUNCTION_TYPE)


@SPLIT_HANDLE.type_verifier
def verify_split_handle(op: SplitHandleOp) -> None:
    if op.overflow_result and not 0 <= op.overflow_result.value < len(op.results):
        raise op.error("overflow_result is not a valid result index")


class MergeHandlesOp(Operation):
    handles = Operands(HANDLE)
    deduplicate = Flag()
    result = Result(HANDLE)


MERGE_HANDLES = define(
    "transform.merge_handles",
    MergeHandlesOp,
    "(`deduplicate` $deduplicate^)? $handles attr-dict `:` type($result)",
    t.SAME_TYPE,
)


class EmitRemarkOp(TargetOp):
    message = Attr(c.STRING_ATTR)


EMIT_REMARK_AT = define(
    "transform.debug.emit_remark_at",
    EmitRemarkOp,
    "$target `,` $message attr-dict `:` type($target)",
)
