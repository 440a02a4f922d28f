"""Running the complex dialect: each op is its formula, on the rules of arith and math."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from pyopt.dialects import complex
from pyopt.dialects.complex.arithmetic import Arithmetic, Complex, Number, Real
from pyopt.dialects.complex.formulas import EXACT, FORMULAS, flags_for_steps
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.program import RUN
from pyopt.execute.interpreter.rules import DETAILS, Rule, rule_like
from pyopt.execute.interpreter.values import (
    POISON,
    Datum,
    Scalar,
    as_scalar,
    constant,
    floats_in,
    scalar_range,
)
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.numbers import FloatAttr
from pyopt.ir.types import ComplexType, Type

_Lazy = Callable[[], Scalar]


@DETAILS.register(complex.CREATE, complex.RE, complex.IM)
def moves_bits(op: Operation, rule: Rule) -> Rule:
    return rule._replace(is_opaque=False, is_partial=False)


@DETAILS.register(complex.BITCAST)
def keeps_bits(op: Operation, rule: Rule) -> Rule:
    """The bits of a NaN are unspecified."""
    (source,) = rule.sources
    for type in (source, rule.result):
        scalar_range(type)  # refuses complex integers

    def has_nan(bits: int) -> bool:
        return any(type.format.is_nan(part) for part, type in floats_in(bits, source))

    return moves_bits(op, rule)._replace(is_open_on=has_nan)


@RUN.register(complex.CONSTANT)
def run_constant(op: complex.ConstantOp, machine: Machine) -> Datum:
    scalar_range(op.result.type)  # refuses complex integers
    real, imaginary = (as_scalar(constant(part)) for part in op.value.items)
    return _create(real, imaginary, op.result.type, machine)


def _create(real: Scalar, imaginary: Scalar, type: Type, machine: Machine) -> Scalar:
    assert isinstance(type, ComplexType)
    rule = rule_like(complex.CREATE, type.element, type.element, type)
    return machine.apply(rule, real, imaginary)


class _Running(Arithmetic):
    """A step runs only if its value is chosen. The others often overflow, and after an inexact
    overflow the checker must allow any result."""

    def __init__(self, op: Operation, machine: Machine) -> None:
        type = op.operands[0].type
        assert isinstance(type, ComplexType)
        super().__init__(type.element, flags_for_steps(op))
        self.machine = machine
        self.is_inexact = op.definition not in EXACT  # MLIR does not prescribe our formula

    def constant(self, attr: FloatAttr) -> _Lazy:
        return lambda: attr.bits

    def compute(
        self, definition: OpDef[Any], operands: list[Number], result: Type, **attrs: Attribute
    ) -> _Lazy:
        def run() -> Scalar:
            rule = rule_like(definition, *[operand.type for operand in operands], result, **attrs)
            rule = rule._replace(is_inexact=True) if self.is_inexact else rule
            return self.machine.apply(rule, *[operand.value() for operand in operands])

        return cache(run)

    def select(self, condition: _Lazy, a: _Lazy, b: _Lazy) -> _Lazy:
        def run() -> Scalar:
            truth = condition()
            is_known = isinstance(truth, int)
            x, y = [(a if truth else b)()] * 2 if is_known else (a(), b())
            if truth is POISON:
                return POISON
            if x is POISON or y is POISON:
                return x if truth else y
            return self.machine.domain.select(truth, x, y)

        return cache(run)

    def number(self, value: Value) -> Complex | Number:
        scalar, type = as_scalar(self.machine[value]), value.type
        if not isinstance(type, ComplexType):
            return Number(self, lambda: scalar, type)
        rules = [rule_like(part, type, self.type) for part in (complex.RE, complex.IM)]
        parts = [cache(partial(self.machine.apply, rule, scalar)) for rule in rules]
        return Complex(*[Real(self, part, self.type) for part in parts])


@RUN.register(*FORMULAS)
def run_formula(op: Operation, machine: Machine) -> Datum:
    result = FORMULAS[op.definition](*map(_Running(op, machine).number, op.operands))
    if isinstance(result, Complex):
        return _create(result.re.value(), result.im.value(), op.result.type, machine)
    return as_scalar(result.value())
