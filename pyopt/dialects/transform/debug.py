"""Ops that show or check what a script has done."""

from __future__ import annotations

from pyopt.dialects.transform.handles import (
    ANY_HANDLE,
    CONSUMED,
    HANDLE,
    PARAM,
    WITH_TYPE,
    TargetOp,
)
from pyopt.ir import constraints as c
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.fields import Flag, Operand, OptionalAttr, OptionalOperand


class PrintOp(Operation):
    target = OptionalOperand(HANDLE)
    title = OptionalAttr(c.STRING_ATTR, "name")
    assume_verified = Flag()
    use_local_scope = Flag()
    skip_regions = Flag()


class EmitParamOp(Operation):
    param = Operand(PARAM)
    anchor = OptionalOperand(HANDLE)
    message = OptionalAttr(c.STRING_ATTR)


class ConsumeOp(Operation):
    """Of MLIR's test extension: it only consumes."""

    target = Operand(ANY_HANDLE, CONSUMED)


PRINT = define("transform.print", PrintOp, "$target attr-dict (`:` type($target)^)?")
EMIT_PARAM = define(
    "transform.debug.emit_param_as_remark",
    EmitParamOp,
    "$param (`,` $message^)? (`at` $anchor^)? attr-dict `:` type($param) (`,` type($anchor)^)?",
)
VERIFY = define("transform.verify", TargetOp, WITH_TYPE)
CONSUME = define("transform.test_consume_operand", ConsumeOp, WITH_TYPE)
