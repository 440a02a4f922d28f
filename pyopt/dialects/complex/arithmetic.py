"""Real numbers with Python's operators, so that a formula can either build ops or be run."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from pyopt.dialects import arith, math
from pyopt.ir.attributes import Attribute
from pyopt.ir.definition import OpDef
from pyopt.ir.enums import EnumAttr
from pyopt.ir.numbers import FloatAttr
from pyopt.ir.types import I1, Type


class Arithmetic(ABC):
    """Floats of one type, under some `fastmath` flags. What stands for one is up to a subclass."""

    def __init__(self, type: Type, fastmath: EnumAttr) -> None:
        self.type = type
        self.fastmath = fastmath

    @abstractmethod
    def constant(self, attr: FloatAttr) -> Any: ...

    @abstractmethod
    def compute(
        self, definition: OpDef[Any], operands: list[Number], result: Type, **attrs: Attribute
    ) -> Any:
        """What the op gives."""

    @abstractmethod
    def select(self, condition: Any, a: Any, b: Any) -> Any: ...

    def real(self, number: Real | float) -> Real:
        if isinstance(number, Real):
            return number
        return Real(self, self.constant(FloatAttr.get(number, self.type)), self.type)


class Number:
    def __init__(self, arithmetic: Arithmetic, value: Any, type: Type) -> None:
        self.arithmetic = arithmetic
        self.value = value
        self.type = type


class Condition(Number):
    def _join(self, definition: OpDef[Any], other: Condition) -> Condition:
        value = self.arithmetic.compute(definition, [self, other], I1)
        return Condition(self.arithmetic, value, I1)

    def __and__(self, other: Condition) -> Condition:
        return self._join(arith.ANDI, other)

    def __or__(self, other: Condition) -> Condition:
        return self._join(arith.ORI, other)

    def select(self, a: Real | float, b: Real | float) -> Real:
        arithmetic = self.arithmetic
        value = arithmetic.select(self.value, arithmetic.real(a).value, arithmetic.real(b).value)
        return Real(arithmetic, value, arithmetic.type)

    def choose(self, a: Complex, b: Complex) -> Complex:
        return Complex(self.select(a.re, b.re), self.select(a.im, b.im))


class Real(Number):
    def apply(self, definition: OpDef[Any], *others: Real | float) -> Real:
        arithmetic = self.arithmetic
        operands: list[Number] = [self, *map(arithmetic.real, others)]
        value = arithmetic.compute(definition, operands, self.type, fastmath=arithmetic.fastmath)
        return Real(arithmetic, value, self.type)

    def call(self, function: str, *others: Real | float) -> Real:
        """A function of the math dialect."""
        return self.apply((math.FLOAT_BINARY if others else math.FLOAT_UNARY)[function], *others)

    def compare(self, predicate: str, other: Real | float) -> Condition:
        operands: list[Number] = [self, self.arithmetic.real(other)]
        attr = arith.FLOAT_PREDICATE.get(predicate)
        value = self.arithmetic.compute(arith.CMPF, operands, I1, predicate=attr)
        return Condition(self.arithmetic, value, I1)

    def is_zero(self) -> Condition:
        return self.compare("oeq", 0.0)

    def is_nan(self) -> Condition:
        return self.compare("uno", self)

    def is_infinite(self) -> Condition:
        return abs(self).compare("oeq", float("inf"))

    def is_finite(self) -> Condition:
        return abs(self).compare("one", float("inf"))

    def sign_on(self, magnitude: Real | float) -> Real:
        return self.arithmetic.real(magnitude).call("copysign", self)

    def __add__(self, other: Real | float) -> Real:
        return self.apply(arith.ADDF, other)

    def __sub__(self, other: Real | float) -> Real:
        return self.apply(arith.SUBF, other)

    def __mul__(self, other: Real | float) -> Real:
        return self.apply(arith.MULF, other)

    def __truediv__(self, other: Real | float) -> Real:
        return self.apply(arith.DIVF, other)

    def __neg__(self) -> Real:
        return self.apply(arith.NEGF)

    def __abs__(self) -> Real:
        return self.call("absf")


class Complex(NamedTuple):
    re: Real
    im: Real
