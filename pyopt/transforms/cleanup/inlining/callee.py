"""What the inliner asks about a function, worked out once for all the calls to it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from pyopt.analysis.components import components
from pyopt.ir import traits
from pyopt.ir.core import Block, Operation
from pyopt.ir.interfaces import CallLike, FunctionLike, LoopLike


class Callee:
    """Stale once the function changes."""

    def __init__(self, function: FunctionLike) -> None:
        self.function = function
        self.ops = function.body.walk()
        self._found: dict[Callable[[Operation], bool], list[Operation]] = {}

    def ops_where(self, holds: Callable[[Operation], bool]) -> list[Operation]:
        if holds not in self._found:
            self._found[holds] = list(filter(holds, self.ops))
        return self._found[holds]

    @property
    def is_straight(self) -> bool:
        """Whether it is one block that returns."""
        body = self.function.body
        return len(body.blocks) == 1 and body.entry.terminator.has(traits.RETURN_LIKE)

    @cached_property
    def calls(self) -> dict[CallLike, bool]:
        """Its own, each with whether it may run more than once in one run of the function."""
        repeated: set[Block] = set()
        for op in [self.function, *self.ops]:
            is_plain = op.has(traits.SAME_THREAD) and not isinstance(op, LoopLike)
            for region in op.regions:
                if op is not self.function and (not is_plain or op.block in repeated):
                    repeated.update(region.blocks)
                    continue
                for blocks in components({block: block.successors for block in region.blocks}):
                    if len(blocks) > 1 or blocks[0] in blocks[0].successors:
                        repeated.update(blocks)
        return {op: op.block in repeated for op in self.ops if isinstance(op, CallLike)}
