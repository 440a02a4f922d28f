"""Running the cf dialect."""

from __future__ import annotations

from pyopt.dialects import cf
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.program import RUN, SUCCESSOR
from pyopt.execute.interpreter.stops import Abort
from pyopt.execute.interpreter.values import wrapped
from pyopt.ir.attributes import quote


@SUCCESSOR.register(cf.BR)
def branch(op: cf.BranchOp, machine: Machine) -> int:
    return 0


@SUCCESSOR.register(cf.COND_BR)
def conditional_branch(op: cf.CondBranchOp, machine: Machine) -> int:
    return 0 if machine.number(op.condition, "the condition") else 1


@SUCCESSOR.register(cf.SWITCH)
def switch(op: cf.SwitchOp, machine: Machine) -> int:
    flag = machine.number(op.flag, "the flag")
    cases = enumerate(op.cases, 1)
    return next((number for number, case in cases if flag == wrapped(case.value, op.flag.type)), 0)


@RUN.register(cf.ASSERT)
def run_assert(op: cf.AssertOp, machine: Machine) -> None:
    if not machine.number(op.arg, "the condition"):
        machine.outside.note_event()
        raise Abort(f"the assertion {quote(op.msg.value)} fails")
