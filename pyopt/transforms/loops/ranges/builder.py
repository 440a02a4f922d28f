"""What a dialect provides so that the loop transforms work on its loop."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final, Generic, NamedTuple, TypeVar

from pyopt.analysis.bounds import Bounds
from pyopt.dialects.common.loops import LoopRange, SequentialLoop
from pyopt.dialects.common.value_map import ValueMap
from pyopt.dialects.scf import IfOp
from pyopt.dialects.scf.build import end_with, make_if
from pyopt.ir.core import Operation, Value
from pyopt.ir.dialects import Interface
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter

Loop = TypeVar("Loop", bound=SequentialLoop)

RANGES: Final[Interface[Callable[[Any, Rewriter], RangeBuilder[Any]]]] = Interface(
    "pyopt.transforms.loops.ranges.{}"
)


def range_builder(loop: Loop, rewriter: Rewriter) -> RangeBuilder[Loop]:
    make = RANGES.of(loop)
    if make is None:
        raise NotApplicable(f"the bounds of '{loop.name}' cannot be changed")
    return make(loop, rewriter)


class Coalesced(NamedTuple):
    """For each loop of a coalesced band, its position, derived from the new induction variable."""

    iteration_numbers: list[Value]
    induction_values: list[Value]


class RangeBuilder(Generic[Loop]):
    """Changes the range of one loop. A method that refuses does so before it changes anything.

    A `split_*` method ends the loop early, and returns a copy after it that runs the rest.
    """

    def __init__(self, loop: Loop, rewriter: Rewriter) -> None:
        self.loop = loop
        self.rewriter = rewriter

    def bounds(self) -> Bounds:
        return Bounds(self.rewriter.context.assumptions)

    # What each dialect provides

    def trip_count(self) -> int | None:
        """The exact count, if the bounds are a constant apart."""
        raise NotImplementedError

    def is_split(self) -> bool:
        """Whether the loop is one of the two that `split_partial` leaves."""
        raise NotImplementedError

    def first_value(self) -> Value:
        """The induction variable of the first iteration, made in front of the loop."""
        raise NotImplementedError

    def later_value(self, iterations: int) -> Value:
        """The induction variable so many iterations on, made at the insertion point."""
        raise NotImplementedError

    def emit_runs(self) -> Value:
        """An `i1` that says whether the loop runs, made at the insertion point."""
        raise NotImplementedError

    def evaluate(self, applied: ValueMap) -> Value:
        """The least result of a map, in the induction variable's type, made at the insertion point.

        Operands are `index` or of that type. The caller must know that the result fits.
        """
        raise NotImplementedError

    def create(
        self, range: LoopRange, inits: Sequence[Value] = (), as_written: bool = False
    ) -> Loop:
        """A loop of the same kind at the insertion point. Its body yields its `iter_args`.

        With `as_written`, a loop that holds maps holds exactly these.
        """
        raise NotImplementedError

    def create_branch(self, conditions: ValueMap, with_else: bool = False) -> Operation:
        """An `if` at the insertion point, which tests that no result of the map is negative."""
        raise NotImplementedError

    def in_index(self) -> RangeBuilder[Loop]:
        """A builder whose `create` and `evaluate` give `index`, whatever the loop counts in."""
        return self

    def set_range(self, range: LoopRange) -> None:
        raise NotImplementedError

    def set_step(self, step: Value | int) -> None:
        raise NotImplementedError

    def split_first(self) -> Loop:
        """Restrict the loop to its first iteration."""
        raise NotImplementedError

    def split_partial(self) -> Loop:
        """Restrict the loop to the iterations that have a full step before the upper bound."""
        raise NotImplementedError

    def split_groups(self, size: int) -> tuple[Loop | None, Value | int]:
        """Restrict the loop to full groups of `size` iterations. No remainder means no copy.

        Also returns the step from one group to the next, for `set_step`.
        """
        raise NotImplementedError

    def require_coalescible(self, inner_loops: Sequence[Loop]) -> None:
        """Refuse unless one range can cover this loop and the perfect nest inside it."""
        raise NotImplementedError

    def coalesce_with(self, inner_loops: Sequence[Loop]) -> Coalesced:
        """Give the loop an iteration for each one of the nest. The body stays as it is.

        What it returns is made at the start of the body, where the insertion point stays.
        """
        raise NotImplementedError

    # What follows from that

    def copy_after(self) -> Loop:
        """A copy that goes on with the loop's results, and whose own results replace them."""
        loop, rewriter = self.loop, self.rewriter
        rest = rewriter.after(loop).clone(loop)
        for result, final in zip(loop.results, rest.results):
            rewriter.replace_uses(result, final)
        rest.set_inits(loop.results)
        return rest

    def inline_first_iteration(self) -> None:
        """Replace a loop that runs exactly once by its body."""
        loop, rewriter = self.loop, self.rewriter
        first = self.first_value() if loop.induction_var.users else loop.induction_var
        results = rewriter.before(loop).inline_body(loop.regions[0], [first, *loop.inits])
        rewriter.replace(loop, results)

    def guard(self) -> IfOp:
        """Wrap the loop in an `scf.if` that is entered only if it runs."""
        loop, rewriter = self.loop, self.rewriter.before(self.loop)
        branch = make_if(rewriter, self.emit_runs(), loop.result_types)
        for inner, outer in zip(loop.results, branch.results):
            rewriter.replace_uses(inner, outer)
        rewriter.at_end(branch.then_block).move(loop)
        end_with(rewriter, branch.then_block, loop.results)
        if branch.else_block:
            end_with(rewriter, branch.else_block, loop.inits)
        return branch
