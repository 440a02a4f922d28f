"""Handles: the values of a script, each a list of payload ops, values or attributes."""

from __future__ import annotations

from pyopt.ir import constraints as c
from pyopt.ir.attributes import Show, intern, quote
from pyopt.ir.core import Operation, Value
from pyopt.ir.fields import FREE, Operand, Result, Results
from pyopt.ir.traits import Trait
from pyopt.ir.types import IntegerType, Type
from pyopt.syntax.parser import Parser
from pyopt.syntax.type_parser import DIALECT_PARSERS


class HandleType(Type):
    """`op_name` is what all its ops must be, if anything."""

    def __init__(self, op_name: str | None) -> None:
        self.op_name = op_name

    @staticmethod
    def get(op_name: str | None = None) -> HandleType:
        return intern(HandleType, op_name)

    def to_text(self, show: Show) -> str:
        if self.op_name is None:
            return "!transform.any_op"
        return f"!transform.op<{quote(self.op_name)}>"


class ValueHandleType(Type):
    def to_text(self, show: Show) -> str:
        return "!transform.any_value"


class ParamType(Type):
    """Of attributes. `kind` is the type's name; a `param` holds integers of the type `integer`."""

    def __init__(self, kind: str, integer: Type | None) -> None:
        self.kind = kind
        self.integer = integer

    @staticmethod
    def get(kind: str = "any_param", integer: Type | None = None) -> ParamType:
        return intern(ParamType, kind, integer)

    def to_text(self, show: Show) -> str:
        return f"!transform.{self.kind}" + (f"<{show(self.integer)}>" if self.integer else "")


def _parse_param_type(p: Parser) -> ParamType:
    p.expect("<")
    at, integer = p.pos, p.type()
    if not isinstance(integer, IntegerType) or integer.width > 64:
        raise p.error("only supports integer types with width <=64", at)
    p.expect(">")
    return ParamType.get("param", integer)


def _parse_op_type(p: Parser) -> HandleType:
    p.expect("<")
    name = p.string()
    p.expect(">")
    return HandleType.get(name)


DIALECT_PARSERS["!transform.any_op"] = lambda _: HandleType.get()
DIALECT_PARSERS["!transform.op"] = _parse_op_type
DIALECT_PARSERS["!transform.any_value"] = lambda _: intern(ValueHandleType)
DIALECT_PARSERS["!transform.any_param"] = lambda _: ParamType.get()
DIALECT_PARSERS["!transform.affine_map"] = lambda _: ParamType.get("affine_map")
DIALECT_PARSERS["!transform.type"] = lambda _: ParamType.get("type")
DIALECT_PARSERS["!transform.param"] = _parse_param_type

HANDLE = c.instance(HandleType, "TransformHandleTypeInterface instance")
VALUE_HANDLE = c.instance(ValueHandleType, "TransformValueHandleTypeInterface instance")
PARAM = c.instance(ParamType, "TransformParamTypeInterface instance")
ANY_HANDLE = c.any_of(HANDLE, VALUE_HANDLE, summary="any transform handle")
PARAM_OR_HANDLE = c.any_of(HANDLE, PARAM, summary="transform any param type or any handle type")
ANY_HANDLE_OR_PARAM = c.any_of(ANY_HANDLE, PARAM, summary="any transform handle or parameter")

# The op may erase an operand's payload, so no handle to that or into it may be used again.
# Mark the field, `Operand(HANDLE, CONSUMED)`; the trait says it of the first operand.
CONSUMED = FREE
CONSUMES = Trait()
CONSUMES_REPEATS = Trait(CONSUMES)  # the handle may hold an op more than once


def consumed_operands(op: Operation) -> list[tuple[int, Value]]:
    """The handles that `op` consumes, each with its position."""
    positions = range(len(op.operands))
    marked = {0} if op.has(CONSUMES) else set()
    for group in op.definition.schema.operands:
        if CONSUMED in group.effects:
            marked.update(positions[group.span(op)])
    return [(position, op.operands[position]) for position in sorted(marked)]


WITH_TYPE = "$target attr-dict `:` type($target)"
FUNCTION_TYPE = "attr-dict `:` functional-type(operands, results)"
WITH_FUNCTION_TYPE = f"$target {FUNCTION_TYPE}"


class TargetOp(Operation):
    target = Operand(HANDLE)


class MappingOp(TargetOp):
    result = Result(HANDLE)


class SpreadingOp(TargetOp):
    handles = Results(HANDLE)
