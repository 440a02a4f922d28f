"""Runs the ops that make and use parameters."""

from __future__ import annotations

from pyopt.dialects.transform import params as ops
from pyopt.dialects.transform.handles import ParamType
from pyopt.ir.attributes import UNIT, Attribute
from pyopt.ir.core import Operation, Value
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import I64, element_type
from pyopt.passes.transform.interpreter import Entities, Interpreter, Payload, action, silenceable


@action(ops.CONSTANT)
@action(ops.TEST_CONSTANT)
def constant(op: ops.ParamConstantOp, interpreter: Interpreter) -> list[Entities]:
    return [[op.value]]


@action(ops.NUM_ASSOCIATIONS)
def num_associations(op: Operation, interpreter: Interpreter, entities: Entities) -> list[Entities]:
    assert isinstance(op.result.type, ParamType)
    return [[IntegerAttr.get(len(entities), op.result.type.integer or I64)]]


@action(ops.GET_TYPE)
def get_type(op: ops.GetTypeOp, interpreter: Interpreter, values: list[Value]) -> list[Entities]:
    return [[element_type(value.type) if op.elemental else value.type for value in values]]


@action(ops.ANNOTATE)
def annotate(
    op: ops.AnnotateOp,
    interpreter: Interpreter,
    targets: Payload,
    attrs: list[Attribute] | None = None,
) -> None:
    attrs = [UNIT] if attrs is None else attrs
    if len(attrs) not in (1, len(targets)):
        raise silenceable(
            op,
            f"parameter and target have different payload lengths ({len(attrs)} vs {len(targets)})",
        )
    if not op.key.value:
        raise op.error("expects a name for the attribute")
    for target, attr in zip(targets, attrs * len(targets) if len(attrs) == 1 else attrs):
        target.set_attr(op.key.value, attr)
        interpreter.rewriter.notify_modified(target)
