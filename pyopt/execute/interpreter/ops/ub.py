"""Running the ub dialect."""

from __future__ import annotations

from pyopt.dialects import ub
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.program import RUN
from pyopt.execute.interpreter.stops import UndefinedBehavior
from pyopt.execute.interpreter.values import Datum, poison_of
from pyopt.ir.core import Operation


@RUN.register(ub.POISON)
def poison(op: Operation, machine: Machine) -> Datum:
    return poison_of(op.result.type)


@RUN.register(ub.UNREACHABLE)
def unreachable(op: Operation, machine: Machine) -> None:
    raise UndefinedBehavior("this op is unreachable")
