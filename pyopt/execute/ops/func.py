"""Running the func dialect. A call of a function without a body is an external event."""

from __future__ import annotations

from pyopt.dialects import func
from pyopt.execute.machine import Machine
from pyopt.execute.program import RUN
from pyopt.execute.stops import Unsupported
from pyopt.execute.values import Datum
from pyopt.ir.attributes import spell_symbol
from pyopt.ir.core import Value
from pyopt.ir.interfaces import CallLike, FunctionLike


@RUN.register(func.CALL, func.CALL_INDIRECT)
def call(op: CallLike, machine: Machine) -> Datum:
    target = op.target
    callee = machine[target] if isinstance(target, Value) else machine.program.symbol(target.value)
    if not isinstance(callee, FunctionLike):
        raise Unsupported("a call of an unknown function value")
    if callee.is_external:
        return machine.call_outside(op, f"call {spell_symbol(callee.sym_name.value)}", op.arguments)
    return machine.call(callee, machine.all(op.arguments))


@RUN.register(func.CONSTANT)
def function_value(op: func.ConstantOp, machine: Machine) -> Datum:
    return machine.program.symbol(op.value.value)
