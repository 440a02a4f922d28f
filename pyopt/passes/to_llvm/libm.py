"""The pass that calls C's math library."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.rewrite.conversion import apply_conversion
from pyopt.transforms.conversion.to_llvm.libm import EXPAND_FOR_LIBM, libm_patterns


def convert_math(op: Operation, context: Context) -> None:
    """Rewrite math ops as calls of C's math library, one for each lane."""
    apply_conversion(op, context, libm_patterns() + EXPAND_FOR_LIBM)
