"""Running the math dialect."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from pyopt.dialects import arith, math
from pyopt.dialects.semantics import Poison, elementary, floats, integers
from pyopt.execute import rules
from pyopt.execute.machine import Machine
from pyopt.execute.program import ELEMENTWISE, RUN
from pyopt.execute.rules import Rule
from pyopt.execute.values import Datum
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.float_formats import FloatFormat
from pyopt.ir.types import bit_width

_Table = dict[OpDef[Any], Callable[..., int]]


def _clamp(value: int, low: int, high: int, format: FloatFormat) -> int:
    if floats.order(low, high, format) == floats.GREATER:
        raise Poison("the bounds are reversed")
    return floats.maximum(floats.minimum(value, high, format), low, format)


_FLOAT: Final[_Table] = {
    **{definition: elementary.UNARY[name] for name, definition in math.FLOAT_UNARY.items()},
    **{definition: elementary.BINARY[name] for name, definition in math.FLOAT_BINARY.items()},
    math.FMA: floats.fma,
    math.CLAMPF: _clamp,
}
_CLASSES: Final[_Table] = {
    math.ISFINITE: lambda a, format: -format.is_finite(a),
    math.ISINF: lambda a, format: -format.is_infinite(a),
    math.ISNAN: lambda a, format: -format.is_nan(a),
    math.ISNORMAL: lambda a, format: -floats.is_normal(a, format),
}
_COUNTS: Final[_Table] = {
    math.CTLZ: integers.count_leading_zeros,
    math.CTTZ: integers.count_trailing_zeros,
    math.CTPOP: integers.count_ones,
}


@ELEMENTWISE.register(*_FLOAT)
def float_function(op: arith.FastMathOp) -> Rule:
    rule = rules.float_rule(_FLOAT[op.definition], op.result.type)
    return rules.with_fastmath(rule, op.fastmath, op.result.type)


@ELEMENTWISE.register(math.FPOWI)
def float_power(op: Operation) -> Rule:
    return rules.float_rule(elementary.integer_power, op.result.type)


@RUN.register(math.SINCOS)
def sincos(op: math.SincosOp, machine: Machine) -> Datum:
    parts = [rules.float_rule(elementary.UNARY[name], op.sin.type) for name in ("sin", "cos")]
    return [machine.map(rule, machine[op.operand]) for rule in parts]


@ELEMENTWISE.register(*_CLASSES)
def classify(op: Operation) -> Rule:
    format = rules.format_of(op.operands[0].type)
    return rules.opaque_rule(_CLASSES[op.definition], op.result.type, format)


@ELEMENTWISE.register(*_COUNTS)
def count_bits(op: Operation) -> Rule:
    return rules.opaque_rule(_COUNTS[op.definition], op.result.type, bit_width(op.result.type))


@ELEMENTWISE.register(math.ABSI)
def absolute(op: Operation) -> Rule:
    return rules.integer_rule(integers.absolute, op.result.type)


@RUN.register(math.IPOWI)
def integer_power(op: arith.BinaryOp, machine: Machine) -> Datum:
    base, exponent = machine[op.lhs], machine[op.rhs]
    machine.map(Rule(_check_power), base, exponent)
    rule = rules.opaque_rule(integers.power, op.result.type, bit_width(op.result.type))
    return machine.map(rule, base, exponent)


def _check_power(base: int, exponent: int) -> int:
    """Where the power is undefined, which a proof cannot learn from an opaque rule."""
    return integers.power(0, -1, 1) if base == 0 and exponent < 0 else 0
