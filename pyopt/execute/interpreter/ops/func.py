"""Running the func dialect. A call of a function without a body is an external event."""

from __future__ import annotations

from pyopt.dialects import func
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.program import RUN, Results, may_be_replaced
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.ir.attributes import format_symbol
from pyopt.ir.core import Value
from pyopt.ir.interfaces import CallLike, FunctionLike


@RUN.register(func.CALL, func.CALL_INDIRECT)
def call(op: CallLike, machine: Machine) -> Results:
    target = op.target
    callee = machine[target] if isinstance(target, Value) else machine.program.symbol(target.value)
    if not isinstance(callee, FunctionLike):
        raise Unsupported("a call of an unknown function value")
    if callee.is_external or (machine.domain.is_adverse and may_be_replaced(callee)):
        return machine.outside.call(
            op, f"call {format_symbol(callee.sym_name.value)}", op.arguments
        )
    return machine.call(callee, machine.all(op.arguments))


@RUN.register(func.CONSTANT)
def function_value(op: func.ConstantOp, machine: Machine) -> Results:
    function = machine.program.symbol(op.value.value)
    assert isinstance(function, FunctionLike)
    return function
