"""Running the func dialect. A call of a function without a body is an external event."""

from __future__ import annotations

from pyopt.dialects import func
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.program import RUN
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.values import Datum
from pyopt.ir.attributes import format_symbol
from pyopt.ir.core import Value
from pyopt.ir.interfaces import CallLike, FunctionLike


@RUN.register(func.CALL, func.CALL_INDIRECT)
def call(op: CallLike, machine: Machine) -> Datum:
    target = op.target
    callee = machine[target] if isinstance(target, Value) else machine.program.symbol(target.value)
    if not isinstance(callee, FunctionLike):
        raise Unsupported("a call of an unknown function value")
    if callee.is_external:
        return machine.call_outside(
            op, f"call {format_symbol(callee.sym_name.value)}", op.arguments
        )
    return machine.call(callee, machine.all(op.arguments))


@RUN.register(func.CONSTANT)
def function_value(op: func.ConstantOp, machine: Machine) -> Datum:
    return machine.program.symbol(op.value.value)
