"""Integer and float attributes."""

from __future__ import annotations

from typing import Final

from pyopt.ir.attributes import Attribute, Show, intern
from pyopt.ir.float_text import format_float
from pyopt.ir.twos_complement import to_signed, to_unsigned
from pyopt.ir.types import F64, I1, I64, FloatType, IntegralType, Type


class IntegerAttr(Attribute):
    """`value` is signed unless the type is `ui`, so `true` is -1; `unsigned` never is."""

    __slots__ = ("value", "type")

    def __init__(self, value: int, type: IntegralType) -> None:
        self.value = value
        self.type = type

    @staticmethod
    def get(value: int, type: Type = I64) -> IntegerAttr:
        """`value` wraps to the type's width."""
        assert isinstance(type, IntegralType)
        return intern(IntegerAttr, wrap(value, type), type)

    @property
    def unsigned(self) -> int:
        return to_unsigned(self.value, self.type.width)

    def to_text(self, show: Show) -> str:
        if self.type is I1:
            return "true" if self.value else "false"
        return f"{self.value} : {show(self.type)}"

    def format_bare(self) -> str | None:
        return str(self.value) if self.type is I64 else None


def wrap(value: int, type: IntegralType) -> int:
    if type.signedness == "u":
        return to_unsigned(value, type.width)
    return to_signed(value, type.width)


TRUE: Final = IntegerAttr.get(1, I1)
FALSE: Final = IntegerAttr.get(0, I1)


def bool_attr(value: bool) -> IntegerAttr:
    return TRUE if value else FALSE


class FloatAttr(Attribute):
    __slots__ = ("bits", "type")

    def __init__(self, bits: int, type: FloatType) -> None:
        self.bits = bits
        self.type = type

    @staticmethod
    def get(value: float, type: Type = F64) -> FloatAttr:
        """`value` is rounded to the type."""
        assert isinstance(type, FloatType)
        return FloatAttr.of_bits(type.format.from_float(value), type)

    @staticmethod
    def of_bits(bits: int, type: Type) -> FloatAttr:
        return intern(FloatAttr, bits, type)

    @property
    def value(self) -> float:
        return self.type.format.to_float(self.bits)

    def to_text(self, show: Show) -> str:
        return f"{format_float(self.bits, self.type.format)} : {show(self.type)}"

    def format_bare(self) -> str | None:
        text = format_float(self.bits, self.type.format)
        return text if self.type is F64 and "." in text else None


def scalar_attr(raw: int, type: Type) -> IntegerAttr | FloatAttr:
    """The attribute for a *raw scalar*: an integer's value or a float's bits."""
    if isinstance(type, FloatType):
        return FloatAttr.of_bits(raw, type)
    return IntegerAttr.get(raw, type)


def raw_scalar(attr: Attribute) -> int:
    if isinstance(attr, FloatAttr):
        return attr.bits
    assert isinstance(attr, IntegerAttr)
    return attr.value


def format_scalar(raw: int, type: Type) -> str:
    """A raw scalar without its type."""
    if isinstance(type, FloatType):
        return format_float(raw, type.format)
    if isinstance(type, IntegralType) and type.width == 1:
        return "true" if raw else "false"
    return str(raw)
