"""Rewrites complex arithmetic as arith and math ops on the real and imaginary parts.

    %sum = complex.add %z, %w        %re = arith.addf (complex.re %z), (complex.re %w)
                                ->   %im = arith.addf (complex.im %z), (complex.im %w)
                                     %sum = complex.create %re, %im

The complex ops that remain only construct numbers and extract their parts.
"""

from __future__ import annotations

from functools import partial
from typing import Any

from pyopt.dialects import arith, complex
from pyopt.dialects.complex.arithmetic import Arithmetic, Complex, Number, Real
from pyopt.dialects.complex.formulas import FORMULAS, Formula, divide_algebraically, flags_for_steps
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.numbers import FloatAttr
from pyopt.ir.types import ComplexType, Type
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.context import Context
from pyopt.rewrite.conversion import apply_conversion


class _EmittingArithmetic(Arithmetic):
    """Evaluates a formula by emitting an op for each of its steps."""

    def __init__(self, op: Operation, builder: Builder) -> None:
        type = op.operands[0].type
        assert isinstance(type, ComplexType)
        super().__init__(type.element, flags_for_steps(op))
        self.builder = builder
        self.constants: dict[FloatAttr, Value] = {}

    def constant(self, attr: FloatAttr) -> Value:
        if attr not in self.constants:
            self.constants[attr] = self.builder.constant(attr)
        return self.constants[attr]

    def compute(
        self, definition: OpDef[Any], operands: list[Number], result: Type, **attrs: Attribute
    ) -> Value:
        values = [operand.value for operand in operands]
        op: Operation = definition.create(self.builder.loc, values, [result], attrs)
        return self.builder.insert(op).result

    def select(self, condition: Value, a: Value, b: Value) -> Value:
        return self.builder.value(arith.SELECT, condition, a, b)

    def number(self, value: Value) -> Complex | Number:
        if not isinstance(value.type, ComplexType):
            return Number(self, value, value.type)
        re, im = (self.builder.folded(part, value) for part in (complex.RE, complex.IM))
        return Complex(Real(self, re, self.type), Real(self, im, self.type))


def expand(formula: Formula, op: Operation, builder: Builder) -> Value:
    result = formula(*map(_EmittingArithmetic(op, builder).number, op.operands))
    if isinstance(result, Complex):
        return builder.value(
            complex.CREATE, *[part.value for part in result], complex=op.result.type
        )
    value: Value = result.value
    return value


def convert_complex_to_standard(root: Operation, context: Context, divides_safely: bool) -> None:
    formulas = FORMULAS if divides_safely else FORMULAS | {complex.DIV: divide_algebraically}
    patterns = {kind: [partial(expand, formula)] for kind, formula in formulas.items()}
    apply_conversion(root, context, patterns)
