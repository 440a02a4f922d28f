"""Running the arith ops that are not lane functions: the others need nothing here."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.program import RUN
from pyopt.execute.interpreter.terms import Term, choose
from pyopt.execute.interpreter.values import POISON, Datum, Grid, Scalar, constant
from pyopt.ir.core import Operation


@RUN.register(arith.CONSTANT)
def run_constant(op: Operation, machine: Machine) -> Datum:
    return constant(op.attrs["value"])


@RUN.register(arith.SELECT)
def run_select(op: Operation, machine: Machine) -> Datum:
    condition, a, b = machine.all(op.operands)
    if condition is POISON:
        return Grid.filled(a.shape, POISON) if isinstance(a, Grid) else POISON
    if not isinstance(condition, Grid):
        return _select(condition, a, b)
    shapes = [getattr(datum, "shape", None) for datum in (a, b)]
    machine.require(shapes == [condition.shape] * 2, "the shapes differ")
    return Grid(a.shape, list(map(_select, condition.items, a.items, b.items)))


def _select(condition: Scalar, a: Datum, b: Datum) -> Datum:
    if condition is POISON:
        return POISON
    if isinstance(a, (int, Term)) and isinstance(b, (int, Term)):
        return choose(condition, a, b)
    return a if condition else b
