"""Running the builtin dialect."""

from __future__ import annotations

from pyopt.dialects import builtin
from pyopt.execute.interpreter import descriptors
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.program import RUN, Results
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.ir.core import Operation
from pyopt.ir.types import IntegralType, ShapedType, Type, element_type


@RUN.register(builtin.UNREALIZED_CONVERSION_CAST)
def unrealized_cast(op: Operation, machine: Machine) -> Results:
    """It has a meaning only between types that are represented alike, as `index` and `i64` are."""
    if len(op.operands) == len(op.results) == 1:
        datum, old, new = machine[op.operands[0]], op.operands[0].type, op.result.type
        if _is_llvm(new) and descriptors.is_aggregate(old):
            return descriptors.lower(datum, old)
        if _is_llvm(old) and descriptors.is_aggregate(new):
            return descriptors.lift(machine, datum, new)
    if list(map(_representation, op.operand_types)) != list(map(_representation, op.result_types)):
        raise Unsupported(f"'{op.name}' between types that are represented differently")
    return machine.all(op.operands)


def _is_llvm(type: Type) -> bool:
    return str(type).startswith(("!llvm.struct", "!llvm.array"))


def _representation(type: Type) -> object:
    element = element_type(type)
    shape = (type.__class__, type.shape) if isinstance(type, ShapedType) else None
    return shape, element.width if isinstance(element, IntegralType) else element
