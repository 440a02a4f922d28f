"""Ops that make parameters, which stand for lists of attributes, or attach them to the payload."""

from __future__ import annotations

from pyopt.dialects.transform.handles import (
    ANY_HANDLE_OR_PARAM,
    PARAM,
    VALUE_HANDLE,
    WITH_FUNCTION_TYPE,
    MappingOp,
    TargetOp,
)
from pyopt.ir import constraints as c
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.fields import Attr, Flag, OptionalOperand, Result


class ParamConstantOp(Operation):
    value = Attr(c.ANY_ATTR)
    result = Result(PARAM)


class ProduceParamOp(ParamConstantOp):
    """Of MLIR's test extension."""

    value = Attr(c.ANY_ATTR, "attr")


class GetTypeOp(MappingOp):
    elemental = Flag()


class AnnotateOp(TargetOp):
    key = Attr(c.STRING_ATTR, "name")
    param = OptionalOperand(PARAM)


CONSTANT = define(
    "transform.param.constant", ParamConstantOp, "$value attr-dict `->` type($result)"
)
TEST_CONSTANT = define(
    "transform.test_produce_param", ProduceParamOp, "`(` $value `)` attr-dict `:` type($result)"
)
NUM_ASSOCIATIONS = define(
    "transform.num_associations",
    MappingOp,
    WITH_FUNCTION_TYPE,
    target=ANY_HANDLE_OR_PARAM,
    result=PARAM,
)
GET_TYPE = define(
    "transform.get_type",
    GetTypeOp,
    "(`elemental` $elemental^)? " + WITH_FUNCTION_TYPE,
    target=VALUE_HANDLE,
    result=PARAM,
)
ANNOTATE = define(
    "transform.annotate",
    AnnotateOp,
    "$target $key attr-dict (`=` $param^)? `:` type($target) (`,` type($param)^)?",
)
