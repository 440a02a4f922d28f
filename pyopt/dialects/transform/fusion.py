"""Ops that fuse and pipeline loops."""

from __future__ import annotations

from pyopt.dialects.transform.handles import (
    CONSUMED,
    CONSUMES,
    HANDLE,
    WITH_FUNCTION_TYPE,
    MappingOp,
)
from pyopt.ir import constraints as c
from pyopt.ir.definition import define
from pyopt.ir.fields import Attr, Operand
from pyopt.ir.numbers import IntegerAttr


class FuseSiblingOp(MappingOp):
    source = Operand(HANDLE, CONSUMED)


class PipelineOp(MappingOp):
    iteration_interval = Attr(c.I64_ATTR, default=IntegerAttr.get(1))
    read_latency = Attr(c.I64_ATTR, default=IntegerAttr.get(10))


FUSE_SIBLING = define(
    "transform.loop.fuse_sibling",
    FuseSiblingOp,
    "$target `into` $source attr-dict `:` functional-type(operands, results)",
    CONSUMES,
)
PIPELINE = define("transform.loop.pipeline", PipelineOp, WITH_FUNCTION_TYPE, CONSUMES)
