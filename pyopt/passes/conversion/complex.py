"""The pass that lowers complex arithmetic."""

from __future__ import annotations

from typing import Literal

from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.transforms.conversion.complex_to_standard import convert_complex_to_standard


def convert_to_standard(
    op: Operation,
    context: Context,
    *,
    complex_range: Literal["improved", "basic", "none"] = "improved",
) -> None:
    """Rewrite complex arithmetic as arith and math ops on the two parts.

    complex-range: `improved` divides without overflow; the others use the short formula
    """
    convert_complex_to_standard(op, context, complex_range == "improved")
