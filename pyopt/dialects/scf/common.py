"""What the ops of scf share: `scf.yield`, and the shape of a counted loop."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects.common.loops import BoundedLoop, LoopRange
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir import traits
from pyopt.ir.constants import constant_of
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import define
from pyopt.ir.fields import ONE_BLOCK, Body, Operands
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import INDEX, Type, bit_width
from pyopt.syntax.value_parser import Argument, Ref


class YieldOp(Operation):
    values = Operands()


YIELD = define(
    "scf.yield",
    YieldOp,
    "attr-dict ($values^ `:` type($values))?",
    traits.has_parent("scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while"),
    traits.PURE,
    traits.RETURN_LIKE,
)
ENDS_IN_YIELD = traits.ImplicitTerminator(YIELD.name)


class Range(NamedTuple):
    """One dimension of a loop. Only `scf.forall` has plain numbers in it."""

    lower: Value | int
    upper: Value | int
    step: Value | int
    is_unsigned: bool = False

    def number(self, bound: Value | int) -> int | None:
        """A constant, read as the loop compares: signed or unsigned."""
        if isinstance(bound, int):
            return bound
        attr = constant_of(bound)
        if not isinstance(attr, IntegerAttr):
            return None
        return attr.unsigned if self.is_unsigned else attr.value

    @property
    def type(self) -> Type:
        return INDEX if isinstance(self.lower, int) else self.lower.type

    @property
    def limit(self) -> int:
        """The greatest value that the induction variable can hold."""
        count = 1 << bit_width(self.type)
        return (count if self.is_unsigned else count // 2) - 1

    @property
    def less_than(self) -> str:
        """The `arith.cmpi` predicate that compares the induction variable with the upper bound."""
        return "ult" if self.is_unsigned else "slt"

    @property
    def is_normalized(self) -> bool:
        return self.number(self.lower) == 0 and self.number(self.step) == 1

    def as_loop_range(self) -> LoopRange:
        lower, upper = ValueMap.of(self.lower), ValueMap.of(self.upper)
        return LoopRange(lower, upper, self.step, self.is_unsigned)


class CountedLoop(BoundedLoop):
    """A loop whose bounds are plain values."""

    region = Body(ONE_BLOCK)

    @property
    def ranges(self) -> list[Range]:
        raise NotImplementedError

    @property
    def loop_ranges(self) -> list[LoopRange]:
        return [range.as_loop_range() for range in self.ranges]

    @property
    def induction_vars(self) -> list[Value]:
        return self.body.args[: len(self.ranges)]


def named_arguments(names: Sequence[Ref], types: Sequence[Type]) -> list[Argument]:
    return [Argument(name, type) for name, type in zip(names, types)]
