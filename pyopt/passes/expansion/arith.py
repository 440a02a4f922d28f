"""The pass that rewrites arith ops as simpler ones."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.ir.core import Operation
from pyopt.rewrite.context import Context
from pyopt.rewrite.conversion import apply_conversion
from pyopt.transforms.conversion.expansion.arith_ops import EXPAND_ARITH
from pyopt.transforms.conversion.expansion.small_floats import EXPAND_BF16, EXPAND_E2M1, EXPAND_E8M0


def expand_ops(
    op: Operation,
    context: Context,
    *,
    include_bf16: bool = False,
    include_f8e8m0: bool = False,
    include_f4e2m1: bool = False,
) -> None:
    """Rewrite rounding divisions, minima, maxima and scaling casts as simpler arith ops.

    include-bf16: also rewrite casts between bf16 and f32
    include-f8e8m0: also rewrite casts to and from f8E8M0FNU
    include-f4e2m1: also rewrite casts to and from f4E2M1FN
    """
    patterns = EXPAND_ARITH
    casts = [
        (include_bf16, EXPAND_BF16),
        (include_f8e8m0, EXPAND_E8M0),
        (include_f4e2m1, EXPAND_E2M1),
    ]
    for is_included, more in casts:
        if is_included:
            patterns = patterns + more
    scaling = (arith.ScalingExtFOp, arith.ScalingTruncFOp)
    apply_conversion(op, context, patterns, is_illegal=lambda left: isinstance(left, scaling))
