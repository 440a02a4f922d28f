"""Handles: the values of a script, each of which stands for a list of payload ops."""

from __future__ import annotations

from pyopt.ir import constraints as c
from pyopt.ir.attributes import Show, intern, quote
from pyopt.ir.core import Operation
from pyopt.ir.fields import Operand, Result, Results
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type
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


def _parse_op_type(p: Parser) -> HandleType:
    p.expect("<")
    name = p.string()
    p.expect(">")
    return HandleType.get(name)


DIALECT_PARSERS["!transform.any_op"] = lambda _: HandleType.get()
DIALECT_PARSERS["!transform.op"] = _parse_op_type

HANDLE = c.instance(HandleType, "TransformHandleTypeInterface instance")

# The op may erase its operand's payload, so no handle to that or into it may be used again.
CONSUMES = Trait()

WITH_TYPE = "$target attr-dict `:` type($target)"
WITH_FUNCTION_TYPE = "$target attr-dict `:` functional-type(operands, results)"


class TargetOp(Operation):
    target = Operand(HANDLE)


class MappingOp(TargetOp):
    result = Result(HANDLE)


class SpreadingOp(TargetOp):
    handles = Results(HANDLE)
