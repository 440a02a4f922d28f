"""Running the math dialect. Its lane functions are all that is needed, with one fact more."""

from __future__ import annotations

from typing import Final

from pyopt.dialects import math
from pyopt.execute.interpreter.rules import DETAILS, Rule
from pyopt.ir.core import Operation

# IEEE 754 fixes every bit of these. The others come from a C library, and libraries differ.
_CORRECTLY_ROUNDED: Final = (
    "absf",
    "ceil",
    "copysign",
    "floor",
    "round",
    "roundeven",
    "sqrt",
    "trunc",
)
_FUNCTIONS: Final = math.FLOAT_UNARY | math.FLOAT_BINARY


@DETAILS.register(
    *[op for name, op in _FUNCTIONS.items() if name not in _CORRECTLY_ROUNDED],
    math.SINCOS,
    math.FPOWI,
)
def approximation(op: Operation, rule: Rule) -> Rule:
    return rule._replace(is_inexact=True)
