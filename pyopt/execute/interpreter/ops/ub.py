"""Running the ub dialect."""

from __future__ import annotations

from pyopt.dialects import ub
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.program import RUN
from pyopt.execute.interpreter.stops import UndefinedBehavior
from pyopt.execute.interpreter.values import Datum, poison_of, shape_of
from pyopt.ir.core import Operation
from pyopt.ir.types import FloatType, IntegralType, ShapedType, element_type


@RUN.register(ub.POISON)
def poison(op: Operation, machine: Machine) -> Datum:
    return poison_of(op.result.type)


def undefined(op: Operation, machine: Machine) -> Datum:
    """Some value or other, like that of uninitialized memory."""
    type = op.result.type
    if not isinstance(element_type(type), (IntegralType, FloatType)):
        return poison_of(type)
    grid = machine.domain.uninitialized_grid(element_type(type), shape_of(type))
    return grid if isinstance(type, ShapedType) else grid.items[0]


@RUN.register(ub.UNREACHABLE)
def unreachable(op: Operation, machine: Machine) -> None:
    raise UndefinedBehavior("this op is unreachable")
