"""The loop interface: what analyses and transforms ask of a loop, whichever dialect it is in.

Building new bounds takes analysis, so that half of it is in `transforms/loops/ranges`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects.common.region_flow import Carrying
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir.constants import constant_of
from pyopt.ir.core import Block, Value
from pyopt.ir.interfaces import LoopLike
from pyopt.ir.numbers import IntegerAttr


class LoopRange(NamedTuple):
    """From the greatest result of `lower` up to, but without, the least result of `upper`."""

    lower: ValueMap
    upper: ValueMap
    step: Value | int
    is_unsigned: bool = False

    @property
    def constant_step(self) -> int | None:
        """Read as signed or unsigned, like the loop's comparison."""
        if isinstance(self.step, int):
            return self.step
        attr = constant_of(self.step)
        if not isinstance(attr, IntegerAttr):
            return None
        return attr.unsigned if self.is_unsigned else attr.value

    @property
    def operands(self) -> list[Value]:
        step = [self.step] if isinstance(self.step, Value) else []
        return [*self.lower.operands, *self.upper.operands, *step]


class BoundedLoop(LoopLike):
    """Runs its one block for each point of its ranges. The induction variables come first in it."""

    @property
    def loop_ranges(self) -> list[LoopRange]:
        raise NotImplementedError

    @property
    def body(self) -> Block:
        return self.regions[0].entry


class SequentialLoop(BoundedLoop, Carrying):
    """One range, run in order, with values carried from each iteration to the next."""

    @property
    def loop_range(self) -> LoopRange:
        raise NotImplementedError

    @property
    def loop_ranges(self) -> list[LoopRange]:
        return [self.loop_range]

    @property
    def inits(self) -> list[Value]:
        """What `iter_args` are in the first iteration."""
        raise NotImplementedError

    def set_inits(self, inits: Sequence[Value]) -> None:
        raise NotImplementedError

    @property
    def has_empty_body(self) -> bool:
        return self.body.first is self.body.last
