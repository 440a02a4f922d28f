"""Running the func dialect. A call of a function without a body is an external event."""

from __future__ import annotations

from pyopt.dialects import func
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.program import RUN, Results, may_be_replaced
from pyopt.execute.interpreter.ranges import RESULTS, within_ranges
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
        name = f"call {format_symbol(callee.sym_name.value)}"
        results = machine.outside.call(op, name, op.arguments)
        results = within_ranges(callee, RESULTS, results, op.result_types, machine)
    else:
        results = machine.call(callee, machine.all(op.arguments))
    return within_ranges(op, RESULTS, results, op.result_types, machine)


@RUN.register(func.CONSTANT)
def function_value(op: func.ConstantOp, machine: Machine) -> Results:
    function = machine.program.symbol(op.value.value)
    assert isinstance(function, FunctionLike)
    return function
