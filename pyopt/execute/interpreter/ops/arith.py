"""Running the arith ops that are not lane functions, and what is known of those that are."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, Final

from pyopt.dialects import arith
from pyopt.dialects.common.lanewise import format_of
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.program import RUN
from pyopt.execute.interpreter.rules import DETAILS, Rule
from pyopt.execute.interpreter.stops import UndefinedBehavior
from pyopt.execute.interpreter.terms import Term
from pyopt.execute.interpreter.values import POISON, Datum, Grid, Scalar, as_scalar, constant
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.types import FloatType

_EXACT: Final[dict[OpDef[Any], Callable[[int, int], int]]] = {
    arith.ADDI: operator.add,
    arith.SUBI: operator.sub,
    arith.MULI: operator.mul,
    arith.SHLI: operator.lshift,
}


@DETAILS.register(*_EXACT)
def may_wrap(op: Operation, rule: Rule) -> Rule:
    return rule._replace(exact=_EXACT[op.definition])


@DETAILS.register(arith.BITCAST)
def keeps_bits(op: Operation, rule: Rule) -> Rule:
    """The bits of a NaN are unspecified."""
    (source,) = rule.sources
    is_nan = source.format.is_nan if isinstance(source, FloatType) else None
    return rule._replace(is_opaque=False, is_partial=False, is_open_on=is_nan)


@DETAILS.register(arith.MAXNUMF, arith.MINNUMF)
def gives_either_zero(op: Operation, rule: Rule) -> Rule:
    format = format_of(rule.result)
    return rule._replace(is_open_on=lambda a, b: a != b and format.is_zero(a) and format.is_zero(b))


@DETAILS.register(arith.FPTOSI, arith.FPTOUI)
def may_not_fit(op: Operation, rule: Rule) -> Rule:
    return rule._replace(is_partial=True)


@RUN.register(arith.CONSTANT)
def run_constant(op: Operation, machine: Machine) -> Datum:
    return constant(op.attrs["value"])


def run_select(op: Operation, machine: Machine) -> Datum:
    condition, a, b = machine.all(op.operands)
    if condition is POISON and isinstance(a, Grid):
        machine.outcome.uses_poison = True
        return Grid.filled(a.shape, POISON)
    if not isinstance(condition, Grid):
        return _select(as_scalar(condition), a, b, machine)
    if not (isinstance(a, Grid) and isinstance(b, Grid) and a.shape == b.shape == condition.shape):
        raise UndefinedBehavior("the shapes differ")
    lanes = machine.paced(zip(condition.items, a.items, b.items))
    return Grid(a.shape, [as_scalar(_select(*lane, machine)) for lane in lanes])


RUN.register(arith.SELECT)(run_select)


def _select(condition: Scalar, a: Datum, b: Datum, machine: Machine) -> Datum:
    if condition is POISON:
        machine.outcome.uses_poison = True
        return POISON
    if isinstance(a, (int, Term)) and isinstance(b, (int, Term)):
        return machine.domain.select(condition, a, b)
    return a if condition else b
