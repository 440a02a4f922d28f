"""Folds of the math ops, all of them on constants."""

from __future__ import annotations

from pyopt.dialects import math, ub
from pyopt.dialects.common.identities import add_folds
from pyopt.dialects.common.lanewise import fold_constants, fold_numbers, format_of, lanes_of
from pyopt.dialects.common.semantics import floats
from pyopt.ir.constants import constant_of
from pyopt.ir.core import Operation
from pyopt.ir.types import F32, F64, element_type
from pyopt.rewrite.folding import FoldResult

_FUNCTIONS = math.FLOAT_UNARY | math.FLOAT_BINARY
_AT_ANY_WIDTH = ("absf", "ceil", "floor", "roundeven", "copysign")
_NEVER = ("cbrt", "rsqrt")
# Where the domain starts. Below that, the target may have an error to report.
_DOMAINS = {"log": 0.0, "log2": 0.0, "log10": 0.0, "sqrt": 0.0, "log1p": -1.0}


def call_host_library(op: Operation) -> FoldResult:
    """The host has these functions in f32 and f64 only."""
    operand = op.operands[0]
    if element_type(operand.type) not in (F32, F64) and not any(map(ub.is_poison, op.operands)):
        return None
    start = _DOMAINS.get(op.name.removeprefix("math."))
    if start is not None:
        format = format_of(operand.type)
        distances = [
            floats.sub(lane, format.from_float(start), format)
            for lane in lanes_of(constant_of(operand))
        ]
        if any(map(format.is_negative, distances)):
            return None
    return fold_constants(op)


for name, function in _FUNCTIONS.items():
    if name not in _NEVER:
        function.fold(fold_constants if name in _AT_ANY_WIDTH else call_host_library)

add_folds(dict.fromkeys([math.ABSI, math.CTLZ, math.CTTZ, math.CTPOP, math.IPOWI], ()))
add_folds(
    dict.fromkeys([math.ISFINITE, math.ISINF, math.ISNAN, math.ISNORMAL], ()), last=fold_numbers
)
