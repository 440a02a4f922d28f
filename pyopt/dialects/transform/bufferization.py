"""Ops of a script that bufferize the payload."""

from __future__ import annotations

from typing import Final

from pyopt.dialects.transform.handles import (
    CONSUMES,
    WITH_FUNCTION_TYPE,
    WITH_TYPE,
    HandleType,
    MappingOp,
    TargetOp,
)
from pyopt.ir import constraints as c
from pyopt.ir.attributes import StringAttr
from pyopt.ir.definition import define
from pyopt.ir.enums import IntegerEnum
from pyopt.ir.fields import Attr, OptionalAttr
from pyopt.ir.numbers import FALSE, TRUE
from pyopt.ir.types import I32

LAYOUT_MAP: Final = IntegerEnum(
    "option for map layout", "InferLayoutMap IdentityLayoutMap FullyDynamicLayoutMap", I32
)


class OneShotBufferizeOp(MappingOp):
    function_boundary_type_conversion = OptionalAttr(LAYOUT_MAP)
    allow_return_allocs_from_loops = Attr(c.BOOL_ATTR, default=FALSE)
    allow_unknown_ops = Attr(c.BOOL_ATTR, default=FALSE)
    bufferize_function_boundaries = Attr(c.BOOL_ATTR, default=FALSE)
    dump_alias_sets = Attr(c.BOOL_ATTR, default=FALSE)
    test_analysis_only = Attr(c.BOOL_ATTR, default=FALSE)
    print_conflicts = Attr(c.BOOL_ATTR, default=FALSE)
    check_parallel_regions = Attr(c.BOOL_ATTR, default=TRUE)
    memcpy_op = Attr(c.STRING_ATTR, default=StringAttr.get("memref.copy"))


ONE_SHOT_BUFFERIZE = define(
    "transform.bufferization.one_shot_bufferize",
    OneShotBufferizeOp,
    f"(`layout` `{{` $function_boundary_type_conversion^ `}}`)? {WITH_FUNCTION_TYPE}",
    CONSUMES,
)


@ONE_SHOT_BUFFERIZE.type_verifier
def verify_one_shot_bufferize(op: OneShotBufferizeOp) -> None:
    if op.memcpy_op.value not in ("memref.copy", "linalg.copy"):
        raise op.error("unsupported memcpy op")
    for name in ("print_conflicts", "dump_alias_sets"):
        if op.attrs[name] is TRUE and op.test_analysis_only is FALSE:
            raise op.error(f"'{name}' requires 'test_analysis_only'")


def _handle_to(name: str) -> c.Constraint[HandleType]:
    summary = f"Transform IR handle to {name} operations"
    return c.instance(HandleType, summary, lambda type: type.op_name == name)


BUFFER_LOOP_HOISTING = define("transform.bufferization.buffer_loop_hoisting", TargetOp, WITH_TYPE)
ELIMINATE_EMPTY_TENSORS = define(
    "transform.bufferization.eliminate_empty_tensors", TargetOp, WITH_TYPE
)
EMPTY_TENSOR_TO_ALLOC_TENSOR = define(
    "transform.bufferization.empty_tensor_to_alloc_tensor",
    MappingOp,
    WITH_FUNCTION_TYPE,
    CONSUMES,
    target=_handle_to("tensor.empty"),
    result=_handle_to("bufferization.alloc_tensor"),
)
