"""The range of an `affine.for`: maps, which must stay affine and must not overflow.

A loop whose bounds may be reversed must stay empty when it is split. Either an `affine.if` tests
their order, or the point at which the second loop takes over is clamped between them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import gcd

from pyopt.analysis.iterations import spans_of, surely_runs
from pyopt.dialects import affine, arith
from pyopt.dialects.affine.compose import (
    canonicalized,
    composed,
    emit,
    joined,
)
from pyopt.dialects.affine.ranges import constant_bound
from pyopt.dialects.common.loops import LoopRange
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir.affine_expr import AffineExpr, constant, dim, fits_index
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Block, Region, Value, types_of
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.types import INDEX
from pyopt.rewrite.context import NO_OVERFLOW, NON_EMPTY, NotApplicable, allowed_by
from pyopt.transforms.loops.ranges import affine_product
from pyopt.transforms.loops.ranges.affine_spans import (
    known_trip_count,
    require_plain_start,
    spans,
    spans_fit,
)
from pyopt.transforms.loops.ranges.builder import RANGES, Coalesced, RangeBuilder


@RANGES.register(affine.FOR)
class AffineRanges(RangeBuilder[affine.ForOp]):
    def trip_count(self) -> int | None:
        return known_trip_count(self.loop)

    def first_value(self) -> Value:
        lower, b = self.loop.lower_bound, self.rewriter.before(self.loop)
        number = constant_bound(lower.map)
        if number is None:
            return lower.operands[0] if lower.map is AffineMap.identity(1) else emit(b, lower)
        scope = next((op for op in self.loop.ancestors() if op.definition.is_isolated), None)
        if isinstance(scope, FunctionLike):
            b.at_start(scope.body.entry)
        return b.constant(number)

    def later_value(self, iterations: int) -> Value:
        offset = AffineMap.get(1, 0, [dim(0) + iterations * self.loop.step.value])
        return emit(self.rewriter, ValueMap(offset, [self.loop.induction_var]))

    def emit_runs(self) -> Value:
        lower = emit(self.rewriter, self.loop.lower_bound, affine.MAX)
        upper = emit(self.rewriter, self.loop.upper_bound, affine.MIN)
        return self.rewriter.value(arith.CMPI, lower, upper, predicate="slt")

    def evaluate(self, applied: ValueMap) -> Value:
        pick = affine.MIN if applied.map.results[1:] else affine.APPLY
        return emit(self.rewriter, canonicalized(applied), pick)

    def create(
        self, range: LoopRange, inits: Sequence[Value] = (), as_written: bool = False
    ) -> affine.ForOp:
        b, lower, upper = self.rewriter, range.lower, range.upper
        if not as_written:
            lower, upper = canonicalized(lower), canonicalized(upper)
        body = Block([INDEX, *types_of(inits)], b.loc)
        body.insert(affine.YIELD.build(b.loc, body.args[1:]))
        return b.create(
            affine.FOR,
            lower.operands,
            upper.operands,
            inits,
            lower_bound_map=lower.map,
            upper_bound_map=upper.map,
            step=range.constant_step,
            values=types_of(inits),
            region=Region(body),
        )

    def create_branch(self, conditions: ValueMap, with_else: bool = False) -> affine.IfOp:
        b, (map, operands) = self.rewriter, composed(conditions)
        blocks = [Block() for _ in range(1 + with_else)]
        for block in blocks:
            block.insert(affine.YIELD.build(b.loc, []))
        return b.create(
            affine.IF,
            operands,
            condition=IntegerSet.get(map, [False] * len(map.results)),
            values=[],
            then_region=Region(blocks[0]),
            else_region=Region(*blocks[1:]),
        )

    def set_range(self, range: LoopRange) -> None:
        self.loop.set_maps([canonicalized(range.lower), canonicalized(range.upper)])
        self.set_step(range.step)

    def set_step(self, step: Value | int) -> None:
        self.rewriter.update(self.loop, step=constant_int(step))

    # Splitting

    def _split(self, end: ValueMap, resume: ValueMap) -> affine.ForOp:
        lower, upper = self.loop.maps
        rest = self.copy_after()
        for loop, maps in (rest, [composed(resume), upper]), (self.loop, [lower, composed(end)]):
            loop.set_maps(maps)
            self.rewriter.notify_modified(loop)
        return rest

    def split_first(self) -> affine.ForOp:
        """If the loop runs, `lb + step` fits, or the loop would be undefined."""
        loop, bounds, step = self.loop, self.bounds(), self.loop.step.value
        lower, upper = loop.maps
        require_plain_start(lower, step)
        second = lower.with_results([lower.map.results[0] + step])
        if not surely_runs(loop, bounds):
            if bounds.fits(bounds.of_map(*second)[0], INDEX):
                return self._split(joined(second, upper), second)
            self.guard()
        return self._split(second, second)

    def split_partial(self) -> affine.ForOp:
        lower, upper = self.loop.maps
        step = self.loop.step.value
        is_ordered = self._require_split_point(step)
        end = resume = self._point_after(lambda span: span // step * step)
        if not is_ordered:
            resume = joined(lower, resume)
            if not spans_fit(lower, upper, self.bounds()):
                end = joined(end, upper)
        return self._split(end, resume)

    def is_split(self) -> bool:
        bounds, step = self.bounds(), self.loop.step.value
        return any(bounds.proves(span < step) for span in spans_of(self.loop, bounds))

    def split_groups(self, size: int) -> tuple[affine.ForOp | None, Value | int]:
        loop, count, step = self.loop, self.trip_count(), self.loop.step.value
        if not fits_index(step * size):
            raise NotApplicable(f"{size} steps do not fit in index")
        if divides_trip_count(loop, size):
            return None, step * size
        is_ordered = self._require_split_point(step * size)
        end = resume = self._point_after(
            lambda span: (
                (span.ceildiv(step) if count is None else constant(count)) // size * (step * size)
            )
        )
        if not is_ordered:
            if spans_fit(loop.lower_bound, loop.upper_bound, self.bounds()):
                self._skip_if_reversed()
            else:
                end, resume = joined(end, loop.upper_bound), joined(loop.lower_bound, resume)
        return self._split(end, resume), step * size

    def _point_after(self, distance: Callable[[AffineExpr], AffineExpr]) -> ValueMap:
        """`lb + distance(ub - lb)`"""
        both = joined(self.loop.lower_bound, spans(*self.loop.maps))
        start, span = both.map.results
        return both.with_results([start + distance(span)])

    def _require_split_point(self, stride: int) -> bool:
        """Refuse unless the last multiple of `stride` is affine. True if not reversed, for sure."""
        lower, upper = self.loop.maps
        require_plain_start(lower, stride)
        if len(upper.map.results) != 1:
            raise NotApplicable(
                "its upper bound is a min of several results, and there may be a remainder"
            )
        if self.trip_count() is not None:
            return True
        bounds = self.bounds()
        (start,), (end,) = bounds.of_map(*lower), bounds.of_map(*upper)
        # A span that wraps keeps its remainder by a power of two, and the split needs no more.
        may_wrap_safely = stride.bit_count() == 1 or bounds.proves(start >= 0)
        if not (spans_fit(lower, upper, bounds) or may_wrap_safely):
            raise NotApplicable(
                f"the difference of its bounds may overflow{allowed_by(NO_OVERFLOW)}"
            )
        return self.rewriter.context.assumes(NON_EMPTY) or bounds.proves(start <= end)

    def _skip_if_reversed(self) -> None:
        loop, rewriter = self.loop, self.rewriter
        span = spans(*loop.maps)
        branch = rewriter.before(loop).create(
            affine.IF,
            span.operands,
            condition=IntegerSet.get(span.map, [False]),
            values=loop.result_types,
            then_region=Region(Block()),
            else_region=Region(Block()) if loop.results else Region(),
        )
        for inner, outer in zip(loop.results, branch.results):
            rewriter.replace_uses(inner, outer)
        rewriter.at_end(branch.then_region.entry).move(loop)
        rewriter.create(affine.YIELD, loop.results)
        if loop.results:
            rewriter.at_end(branch.else_region.entry).create(affine.YIELD, loop.inits)

    # Coalescing

    def require_coalescible(self, inner_loops: Sequence[affine.ForOp]) -> None:
        affine_product.require_coalescible([self.loop, *inner_loops], self.rewriter)

    def coalesce_with(self, inner_loops: Sequence[affine.ForOp]) -> Coalesced:
        return affine_product.coalesce([self.loop, *inner_loops], self.rewriter)


def divides_trip_count(loop: affine.ForOp, factor: int) -> bool:
    step, count = loop.step.value, known_trip_count(loop)
    require_plain_start(loop.lower_bound, step)
    if count is not None:
        return count % factor == 0
    counts = [span.ceildiv(step) for span in spans(*loop.maps).map.results]
    return gcd(*[count.known_divisor() for count in counts]) % factor == 0
