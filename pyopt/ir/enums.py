"""Attributes that are one of a few keywords, or a set of them: `#vector.kind<add>`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final

from pyopt.ir.attributes import Attribute, Show, intern
from pyopt.ir.constraints import Constraint
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import I64, Type

# By attribute name, for the parser.
ENUMS: Final[dict[str, Enum]] = {}


class Keywords:
    """Keywords and their numbers. Given as a string of words, they count from 0.

    With a `separator` the numbers are bits, and a value is any union of them. A keyword that
    stands for several bits is printed in place of its parts.
    """

    def __init__(self, cases: str | Mapping[str, int], separator: str = "") -> None:
        if isinstance(cases, str):
            cases = {word: number for number, word in enumerate(cases.split())}
        self.numbers = dict(cases)
        self.words = {number: word for word, number in self.numbers.items()}
        self.separator = separator

    def to_text(self, value: int) -> str:
        if value in self.words or not self.separator:
            return self.words[value]
        parts: list[str] = []
        for bits in sorted(self.words, key=lambda bits: bits.bit_count() == 1):
            if bits and value & bits == bits:
                parts.append(self.words[bits])
                value &= ~bits
        return self.separator.join(parts)


class EnumAttr(Attribute):
    __slots__ = ("enum", "value")

    def __init__(self, enum: Enum, value: int) -> None:
        self.enum = enum
        self.value = value

    @property
    def keyword(self) -> str:
        return self.enum.keywords.to_text(self.value)

    def has(self, flag: str) -> bool:
        bits = self.enum.keywords.numbers[flag]
        return self.value & bits == bits

    def to_text(self, show: Show) -> str:
        if self.enum.bracketed:
            return f"#{self.enum.name}<{self.keyword}>"
        dialect, _, mnemonic = self.enum.name.partition(".")
        return f"#{dialect}<{mnemonic} {self.keyword}>"


class Enum(Constraint[EnumAttr]):
    """A dialect's enum attribute, and the constraint that admits it.

    It is printed as `#arith.overflow<nsw>`, and `<nsw>` in an assembly format; if not `bracketed`,
    `#gpu<dim x>` and `x`. MLIR's parser calls its values `cpp_name` in errors, and itself
    `def_name`.
    """

    def __init__(
        self,
        name: str,
        summary: str,
        cases: str | Mapping[str, int],
        separator: str = "",
        bracketed: bool = True,
        cpp_name: str = "",
        def_name: str = "",
    ) -> None:
        super().__init__(summary, self._admits, convert=self.get)
        self.name = name
        self.keywords = Keywords(cases, separator)
        self.bracketed = bracketed
        self.cpp_name = cpp_name or name
        self.def_name = def_name or self.cpp_name.rpartition(":")[2] + "Attr"
        self.holds = self._admits
        ENUMS[name] = self

    def _admits(self, attr: Attribute) -> bool:
        return isinstance(attr, EnumAttr) and attr.enum is self

    def get(self, case: str | int) -> EnumAttr:
        return intern(
            EnumAttr, self, self.keywords.numbers[case] if isinstance(case, str) else case
        )


class IntegerEnum(Constraint[IntegerAttr]):
    """Keywords in an op's custom form that are a plain integer in its generic form."""

    def __init__(self, summary: str, cases: str | Mapping[str, int], type: Type = I64) -> None:
        super().__init__(summary, self._admits, convert=self.get)
        self.keywords = Keywords(cases)
        self.type = type
        self.holds = self._admits

    def _admits(self, attr: Attribute) -> bool:
        if not isinstance(attr, IntegerAttr):
            return False
        return attr.type is self.type and attr.value in self.keywords.words

    def get(self, case: str | int) -> IntegerAttr:
        number = self.keywords.numbers[case] if isinstance(case, str) else case
        return IntegerAttr.get(number, self.type)

    def keyword(self, attr: IntegerAttr) -> str:
        return self.keywords.words[attr.value]
