"""The range of an `scf.for`: arith ops in the type of its induction variable, which may wrap."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.iterations import surely_runs
from pyopt.analysis.loop_ranges import RangeFacts
from pyopt.dialects import affine, arith, scf
from pyopt.dialects.affine.compose import canonicalized, emit, sole_operand
from pyopt.dialects.affine.ranges import constant_bound
from pyopt.dialects.common.loops import LoopRange
from pyopt.dialects.common.poison import may_be_poison
from pyopt.dialects.common.value_map import ValueMap
from pyopt.dialects.scf import ForOp, Range
from pyopt.dialects.scf.build import end_with, make_for, make_if
from pyopt.dialects.scf.ranges import (
    build_induction_value,
    build_trip_count,
    constant_span,
    constant_trip_count,
)
from pyopt.ir.core import Value
from pyopt.ir.definition import OpDef
from pyopt.ir.types import INDEX
from pyopt.rewrite.context import NotApplicable, NothingToDo
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.ranges import scf_product
from pyopt.transforms.loops.ranges.builder import RANGES, Coalesced, RangeBuilder


@RANGES.register(scf.FOR)
class ScfRanges(RangeBuilder[ForOp]):
    def __init__(self, loop: ForOp, rewriter: Rewriter, in_index: bool = False) -> None:
        super().__init__(loop, rewriter)
        self.type = INDEX if in_index else loop.range.type
        self.is_unsigned = bool(loop.unsigned_cmp) and not in_index

    def in_index(self) -> ScfRanges:
        return ScfRanges(self.loop, self.rewriter, in_index=True)

    def trip_count(self) -> int | None:
        return constant_trip_count(self.loop.range)

    def first_value(self) -> Value:
        return self.loop.lower_bound

    def later_value(self, iterations: int) -> Value:
        loop, b = self.loop, self.rewriter
        offset = b.value(arith.MULI, loop.step, b.constant(iterations, loop.range.type))
        return b.value(arith.ADDI, loop.induction_var, offset)

    def emit_runs(self) -> Value:
        lower, upper, less = self.loop.lower_bound, self.loop.upper_bound, self.loop.range.less_than
        return self.rewriter.value(arith.CMPI, lower, upper, predicate=less)

    def evaluate(self, applied: ValueMap) -> Value:
        return self._emit(applied, affine.MIN)

    def create(
        self, range: LoopRange, inits: Sequence[Value] = (), as_written: bool = False
    ) -> ForOp:
        loop = make_for(self.rewriter, self._emit_range(range), inits)
        end_with(self.rewriter, loop.body, loop.iter_args)
        return loop

    def create_branch(self, conditions: ValueMap, with_else: bool = False) -> scf.IfOp:
        b, least = self.rewriter, self.in_index().evaluate(conditions)
        holds = b.value(arith.CMPI, least, b.constant(0), predicate="sge")
        branch = make_if(b, holds, [], with_else=with_else)
        for region in branch.regions:
            for block in region.blocks:
                end_with(b, block)
        return branch

    def set_range(self, range: LoopRange) -> None:
        self.rewriter.before(self.loop)
        lower, upper, step, is_unsigned = self._emit_range(range)
        self.rewriter.update(
            self.loop, lower_bound=lower, upper_bound=upper, step=step, unsigned_cmp=is_unsigned
        )

    def set_step(self, step: Value | int) -> None:
        self.rewriter.before(self.loop).update(self.loop, step=self._as_value(step))

    def _as_value(self, value: Value | int) -> Value:
        if isinstance(value, int):
            return self.rewriter.constant(value, self.type)
        return value

    def _emit_range(self, range: LoopRange) -> Range:
        lower, upper = self._emit(range.lower, affine.MAX), self._emit(range.upper, affine.MIN)
        return Range(lower, upper, self._as_value(range.step), range.is_unsigned)

    def _emit(self, applied: ValueMap, pick: OpDef[Any]) -> Value:
        """Other integer types are computed as `index`, where they have room."""
        b, type = self.rewriter, self.type
        if (number := constant_bound(applied.map)) is not None:
            return self._as_value(number)
        if (operand := sole_operand(applied)) is not None and operand.type is type:
            return operand
        cast = arith.INDEX_CASTUI if self.is_unsigned else arith.INDEX_CAST
        operands = [
            value if value.type is INDEX else b.folded(cast, value, result=INDEX)
            for value in applied.operands
        ]
        definition = affine.APPLY if len(applied.map.results) == 1 else pick
        result = emit(
            b, canonicalized(ValueMap(applied.map, operands)).with_dims_only(), definition
        )
        return result if type is INDEX else b.folded(cast, result, result=type)

    # Splitting

    def _split(self, end: Value, resume: Value) -> ForOp:
        rest = self.copy_after()
        self.rewriter.update(rest, lower_bound=resume)
        self.rewriter.update(self.loop, upper_bound=end)
        return rest

    def split_first(self) -> ForOp:
        """`lb + step` fits if the loop runs, or that would be undefined. If not, it may wrap."""
        loop, b, bounds = self.loop, self.rewriter, self.bounds()
        runs, cannot_wrap = surely_runs(loop, bounds), _second_value_fits(loop, bounds)
        second = b.before(loop).folded(arith.ADDI, loop.lower_bound, loop.step)
        if runs:
            return self._split(second, second)
        if cannot_wrap:
            return self._split(b.folded(_minimum(loop), second, loop.upper_bound), second)
        lower, less = loop.lower_bound, loop.range.less_than
        has_first = b.folded(arith.CMPI, lower, loop.upper_bound, predicate=less)
        second = b.folded(arith.SELECT, has_first, second, lower)
        return self._split(second, second)

    def split_partial(self) -> ForOp:
        """At `ub - (ub - min(lb, ub)) % step`. The difference is right if read as unsigned."""
        loop, b = self.loop, self.rewriter.before(self.loop)
        upper = loop.upper_bound
        span = b.folded(arith.SUBI, upper, b.folded(_minimum(loop), loop.lower_bound, upper))
        split = b.folded(arith.SUBI, upper, b.folded(arith.REMUI, span, loop.step))
        return self._split(split, split)

    def is_split(self) -> bool:
        return _is_split(self.loop)

    def split_groups(self, size: int) -> tuple[ForOp | None, Value | int]:
        """At the induction variable after the last group, which fits if the loop was defined."""
        loop, b = self.loop, self.rewriter.before(self.loop)
        count, step = self.trip_count(), loop.range.number(loop.step)
        if count is None or step is None:
            return self._split_groups_at_run_time(size)
        rest = None
        if count % size:
            distance, lower = (count - count % size) * step, loop.range.number(loop.lower_bound)
            split = self._as_value(distance + (lower or 0))
            if lower is None:
                split = b.value(arith.ADDI, loop.lower_bound, split)
            rest = self._split(split, split)
        if count >= 2 * size or step * size <= loop.range.limit:
            # Two groups span less than the whole type, so their step fits.
            return rest, b.before(loop).constant(step * size, loop.range.type)
        return rest, step * size

    def _split_groups_at_run_time(self, size: int) -> tuple[ForOp, Value]:
        loop, range, b = self.loop, self.loop.range, self.rewriter
        longest_step = range.limit // size
        if (range.number(loop.step) or 1) > longest_step:
            raise NothingToDo(f"{size} steps do not fit in {range.type}")
        facts = RangeFacts(range, Bounds())
        always_fits = facts.step is not None and facts.fits(facts.step * size)

        count, copies = build_trip_count(range, b), b.constant(size, range.type)
        grouped = b.folded(arith.SUBI, count, b.folded(arith.REMUI, count, copies))
        split = build_induction_value(range, grouped, b)
        long_step = b.folded(arith.MULI, loop.step, copies)
        if not always_fits:
            # With a step too long to multiply, the second loop does all the work.
            limit = b.constant(longest_step, range.type)
            fits = b.value(arith.CMPI, loop.step, limit, predicate="ule")
            split = b.value(arith.SELECT, fits, split, loop.lower_bound)
            long_step = b.value(arith.SELECT, fits, long_step, loop.step)
        return self._split(split, split), long_step

    # Coalescing

    def require_coalescible(self, inner_loops: Sequence[ForOp]) -> None:
        for inner in inner_loops:
            bounds = inner.loop_range.operands
            if any(map(self.loop.defines, bounds)):
                raise NotApplicable("the bounds of an inner loop depend on an outer one")
            if constant_trip_count(inner.range) is None and may_be_poison(*bounds):
                raise NotApplicable(
                    "the bounds of an inner loop may be poison when an outer one is empty"
                )

    def coalesce_with(self, inner_loops: Sequence[ForOp]) -> Coalesced:
        return scf_product.coalesce([self.loop, *inner_loops], self.rewriter)


def _is_split(loop: ForOp) -> bool:
    """Whether one bound is what `split_partial` makes from the other, folded or not."""
    lower = loop.lower_bound
    if (parts := _split_parts(lower, loop.step)) and parts[0] is loop.upper_bound:
        return True
    if not (parts := _split_parts(loop.upper_bound, loop.step)):
        return False
    upper, span = parts
    difference = span.defined_by(arith.SUBI)
    if difference is None:
        known_span = constant_span(loop.range._replace(upper=upper))
        is_folded = known_span is not None and known_span == loop.range.number(span)
        return is_folded or (span is upper and loop.range.number(lower) == 0)
    clamp = difference.rhs.defined_by(_minimum(loop))
    return difference.lhs is upper and clamp is not None and {*clamp.operands} == {lower, upper}


def _minimum(loop: ForOp) -> OpDef[Any]:
    return arith.MINUI if loop.unsigned_cmp else arith.MINSI


def _split_parts(bound: Value, step: Value) -> tuple[Value, Value] | None:
    """`ub - span % step` as (ub, span)."""
    difference = bound.defined_by(arith.SUBI)
    remainder = difference.rhs.defined_by(arith.REMUI) if difference else None
    if difference is None or remainder is None or remainder.rhs is not step:
        return None
    return difference.lhs, remainder.lhs


def _second_value_fits(loop: ForOp, bounds: Bounds) -> bool:
    lower, step = bounds.of(loop.lower_bound), bounds.of(loop.step)
    if loop.unsigned_cmp:  # two numbers below the sign bit
        return bounds.proves(lower >= 0) and bounds.proves(step >= 0)
    return bounds.fits(lower + step, loop.step.type)  # no-overflow does not cover a new sum
