"""Finds the range of every integer value.

An op's range comes from the first of these that knows it: its answer to `RANGES`, the function in
`semantics.integers` that it computes, and its value-bounds facts.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final

from pyopt.analysis.dataflow.forward import ForwardAnalysis
from pyopt.analysis.ranges.arithmetic import range_of
from pyopt.analysis.ranges.from_facts import range_from_facts
from pyopt.analysis.ranges.int_range import IntRange
from pyopt.dialects.common.lanewise import lanes_of, semantics_of
from pyopt.ir.constants import typed_constant
from pyopt.ir.core import Operation, Value
from pyopt.ir.dialects import Interface
from pyopt.ir.types import IntegralType, TensorType, VectorType, bit_width

# `(op, the ranges of its operands)`, for an op that defines one value, of integers.
RANGES: Final[Interface[Callable[[Any, list[IntRange]], IntRange]]] = Interface(
    "pyopt.analysis.ranges.ops.{}"
)

_NO_INTEGER: Final = IntRange.full(0)  # the state of every other value


def holds_integers(value: Value) -> bool:
    type = value.type
    return isinstance(
        type.element if isinstance(type, (VectorType, TensorType)) else type, IntegralType
    )


class RangeAnalysis(ForwardAnalysis[IntRange]):
    def unknown(self, value: Value) -> IntRange:
        return IntRange.full(bit_width(value.type)) if holds_integers(value) else _NO_INTEGER

    def join(self, a: IntRange, b: IntRange) -> IntRange:
        return a.union(b)

    def number(self, value: Value) -> int | None:
        """What every lane of `value` is."""
        return self.states[value].number if value in self.states and holds_integers(value) else None

    def results_of(self, op: Operation, operands: list[IntRange]) -> Sequence[IntRange]:
        return [self._range(op, result, operands) for result in op.results]

    def argument_of(self, op: Operation, argument: Value) -> IntRange:
        return self._range(op, argument, [self.states[operand] for operand in op.operands])

    def _range(self, op: Operation, value: Value, operands: list[IntRange]) -> IntRange:
        if not holds_integers(value):
            return _NO_INTEGER
        width = bit_width(value.type)
        if lanes := lanes_of(typed_constant(value)):
            unsigned = [lane % (1 << width) for lane in lanes]
            return IntRange(width, min(lanes), max(lanes), min(unsigned), max(unsigned))
        if rule := RANGES.of(op):
            return rule(op, operands)
        if functions := semantics_of(op):
            return range_of(functions[value.index], operands, width)
        if isinstance(value.type, IntegralType):
            return range_from_facts(op, value, lambda other: self.read(other, op))
        return IntRange.full(width)
