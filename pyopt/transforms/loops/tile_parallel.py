"""Tiles an `scf.parallel`.

                                            parallel %t = %lb to %ub step %s * 4 {
    parallel %i = %lb to %ub step %s {        parallel %p = 0 to min(%s * 4, %ub - %t) step %s {
      use(%i)                           ->      use(%p + %t)
    }                                         }
                                            }

That form needs a proof that the longer step and `%ub - %t` do not overflow. Without one, the two
loops count tiles and iterations instead, which is right for any bounds.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Final, Protocol

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.loop_ranges import RangeFacts
from pyopt.dialects import affine, arith
from pyopt.dialects.scf import REDUCE, ParallelOp, Range
from pyopt.dialects.scf.build import end_with, make_if, make_parallel
from pyopt.dialects.scf.ranges import build_induction_value, build_trip_count, constant_trip_count
from pyopt.ir.affine_expr import dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter

_CLIPPED_EXTENT: Final = AffineMap.get(3, 0, [dim(0), dim(1) - dim(2)])


class _Tiling(Protocol):
    """One dimension. `tiles` is its outer range; a whole tile runs from 0 to `extent` by `step`."""

    range: Range
    tiles: Range
    extent: Value
    step: Value

    def remaining(self, tile: Value) -> Value:
        """What is left of the range at the start of `tile`, unsigned, in the units of `extent`."""

    def clipped_extent(self, tile: Value) -> Value:
        """The lesser of `extent` and `remaining`."""

    def original_iv(self, tile: Value, point: Value) -> Value:
        """The induction variable of the loop before tiling."""


class _StridedTiling:
    """The outer induction variable is the original one's value at the start of the tile."""

    def __init__(self, range: Range, size: Value, rewriter: Rewriter) -> None:
        self.range = range
        self.rewriter = rewriter
        self.step = rewriter.index(range.step)
        self.extent = rewriter.value(arith.MULI, self.step, size)
        self.tiles = range._replace(step=self.extent)

    def remaining(self, tile: Value) -> Value:
        return self.rewriter.value(arith.SUBI, self.range.upper, tile)

    def clipped_extent(self, tile: Value) -> Value:
        operands = [self.extent, self.range.upper, tile]
        return self.rewriter.value(affine.MIN, operands, map=_CLIPPED_EXTENT)

    def original_iv(self, tile: Value, point: Value) -> Value:
        return self.rewriter.value(arith.ADDI, point, tile)


class _CountedTiling:
    """The outer loop counts tiles. It starts at `lb`, as the count may pass the signed maximum."""

    def __init__(self, range: Range, size: Value, rewriter: Rewriter) -> None:
        self.range = range
        self.rewriter = rewriter
        self.step = rewriter.constant(1)
        self.extent = size
        self.count = build_trip_count(range, rewriter)
        tiles = rewriter.folded(arith.CEILDIVUI, self.count, size)
        self.tiles = Range(range.lower, rewriter.folded(arith.ADDI, tiles, range.lower), self.step)

    def _skipped(self, tile: Value) -> Value:
        number = self.rewriter.folded(arith.SUBI, tile, self.range.lower)
        return self.rewriter.value(arith.MULI, number, self.extent)

    def remaining(self, tile: Value) -> Value:
        return self.rewriter.value(arith.SUBI, self.count, self._skipped(tile))

    def clipped_extent(self, tile: Value) -> Value:
        return self.rewriter.value(arith.MINUI, self.remaining(tile), self.extent)

    def original_iv(self, tile: Value, point: Value) -> Value:
        iteration = self.rewriter.value(arith.ADDI, point, self._skipped(tile))
        return build_induction_value(self.range, iteration, self.rewriter)


def tile_parallel(
    loop: ParallelOp, rewriter: Rewriter, sizes: Sequence[int], guard_body: bool = False
) -> ParallelOp:
    """Make `loop` run one tile, and return a new loop around it that runs over the tiles.

    Dimensions without a size get 1. With `guard_body` every tile is whole, and an `scf.if` skips
    the points beyond the bounds.
    """
    if loop.results:
        raise NotApplicable("it has reductions")
    ranges = loop.ranges
    sizes = [*sizes, *[1] * len(ranges)][: len(ranges)]
    if not all(0 < size <= ranges[0].limit for size in sizes):
        raise NotApplicable("a tile size is not a positive index")
    bounds = Bounds(rewriter.context.assumptions)
    kinds: list[Callable[[Range, Value, Rewriter], _Tiling]] = [
        _StridedTiling if _can_stride(RangeFacts(range, bounds), size) else _CountedTiling
        for range, size in zip(ranges, sizes)
    ]

    zero = rewriter.before(loop).constant(0)
    constants = [rewriter.constant(size) for size in sizes]
    tilings = [kind(range, size, rewriter) for kind, range, size in zip(kinds, ranges, constants)]
    outer = make_parallel(rewriter, [tiling.tiles for tiling in tilings])
    tiles = dict(zip(tilings, outer.induction_vars))
    with_partial_tile = [
        tiling for tiling, size in zip(tilings, sizes) if not _divides(size, tiling.range)
    ]

    rewriter.at_end(outer.body)
    clipped = {} if guard_body else {t: t.clipped_extent(tiles[t]) for t in with_partial_tile}
    loop.set_ranges([Range(zero, clipped.get(t, t.extent), t.step) for t in tilings])
    rewriter.move(loop)
    rewriter.create(REDUCE)
    _rewrite_body(loop, rewriter, tiles, with_partial_tile if guard_body else [])
    return outer


def _can_stride(facts: RangeFacts, size: int) -> bool:
    lower, upper, step = facts.lower, facts.upper, facts.step
    assert lower is not None and upper is not None and step is not None  # the loop is signed
    created = [step * size, upper - lower, facts.overshoot(size)]
    return size == 1 or all(map(facts.fits, created))


def _divides(size: int, range: Range) -> bool:
    count = constant_trip_count(range)
    return size == 1 or (count is not None and count % size == 0)


def _rewrite_body(
    loop: ParallelOp, rewriter: Rewriter, tiles: dict[_Tiling, Value], guarded: list[_Tiling]
) -> None:
    """The loop's induction variables now count within a tile."""
    body, points = loop.body.ops[:-1], dict(zip(tiles, loop.induction_vars))
    rewriter.at_start(loop.body)
    for tiling, point in points.items():
        users = set(point.users)
        rewriter.replace_uses(point, tiling.original_iv(tiles[tiling], point), users.__contains__)
    if not guarded:
        return
    tests = [
        rewriter.value(arith.CMPI, points[t], t.remaining(tiles[t]), predicate="ult")
        for t in guarded
    ]
    guard = make_if(rewriter, reduce(lambda a, b: rewriter.value(arith.ANDI, a, b), tests))
    rewriter.at_end(guard.then_block)
    for op in body:
        rewriter.move(op)
    end_with(rewriter, guard.then_block)
