"""Splits a band into loops over tiles and loops within a tile.

                                for %ii = 0 to %n step 32 {
for %i = 0 to %n {                for %jj = 0 to 64 step 32 {
  for %j = 0 to 64 {      ->        for %i = %ii to min(%ii + 32, %n) {
    ...                               for %j = %jj to %jj + 32 {
                                        ...

If a band is triangular, or counts in another type than `index`, the outer loops count tiles.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from math import gcd

from pyopt.analysis.bounds import Linear
from pyopt.analysis.iterations import compares_as_signed
from pyopt.analysis.polyhedral.legality import require_forward
from pyopt.dialects.affine.compose import composed, joined
from pyopt.dialects.common.loops import LoopRange, SequentialLoop
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir.affine_expr import dim, symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Block, Value
from pyopt.ir.types import INDEX
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.band import Band
from pyopt.transforms.loops.ranges import range_builder
from pyopt.transforms.reordering.iteration_space import IterationSpace
from pyopt.transforms.reordering.magnitudes import Magnitudes, if_small
from pyopt.transforms.reordering.scan import new_variables
from pyopt.transforms.reordering.skew import suggest_skewing


def tile(band: Band, sizes: Sequence[int], rewriter: Rewriter, separate: bool = False) -> None:
    """`sizes` count iterations. `separate` gives the full tiles of a rectangle their own loops."""
    if min(sizes) < 1:
        raise NotApplicable(f"a tile size is {min(sizes)}, which is not positive")
    magnitudes = Magnitudes(rewriter.context)
    ranges = [loop.loop_range for loop in band]
    remedy = suggest_skewing(band, rewriter.context)
    is_plain = band.root.induction_var.type is INDEX and band.is_rectangular
    if not is_plain or not all(compares_as_signed(r, magnitudes.forms.bounds) for r in ranges):
        require_forward(band, rewriter.context, _backward(sizes, [None] * len(band)), remedy)
        _tile_polyhedron(band, sizes, rewriter)
        return
    counts = [range_builder(loop, rewriter).trip_count() for loop in band]
    require_forward(band, rewriter.context, _backward(sizes, counts), remedy)

    def all_fit() -> bool:
        # The test for a full tile subtracts from upper bounds that the loop may never reach.
        far = [r.upper for r in ranges if separate and r.upper.map.results[1:]]
        are_near = magnitudes.is_promised or all(magnitudes.of_map(end) < 2**62 for end in far)
        return are_near and all(map(magnitudes.has_room, ranges, sizes))

    tested = magnitudes.to_test([value for r in ranges for value in r.operands], all_fit)
    if_small(tested, band, rewriter, lambda b: _tile_rectangle(b, sizes, separate, rewriter))


def _backward(sizes: Sequence[int], counts: Sequence[int | None]) -> list[str]:
    """The distances that may lead to an earlier tile.

    A loop that fits in one tile does not order the tiles, and one with tiles of 1 does so fully.
    """
    conditions: list[str] = []
    equal: list[str] = []
    for depth, (size, count) in enumerate(zip(sizes, counts)):
        if count is not None and count <= size:
            continue
        if len(equal) < depth:  # otherwise this is the first distance that is not 0
            conditions.append(" and ".join([*equal, f"d{depth} < 0"]))
        equal += [f"d{depth} = 0"] * (size == 1)
    return conditions


def _tile_polyhedron(band: Band, sizes: Sequence[int], rewriter: Rewriter) -> None:
    space, tiles = IterationSpace(band, rewriter.context), new_variables(len(band))
    for number, variable, size in zip(tiles, space.variables, sizes):
        offset = Linear.of(variable) - Linear.of(number) * size
        space.facts += [offset >= 0, offset < size]
    space.rebuild([*tiles, *space.variables], rewriter)


def _tile_rectangle(band: Band, sizes: Sequence[int], separate: bool, rewriter: Rewriter) -> None:
    """The loops of the band become those over the tiles."""
    body = [*band.between, *band.body.ops[:-1]]
    users = {inner for op in body for inner in op.walk()}
    points = [_within_tile(loop, size, rewriter) for loop, size in zip(band, sizes)]
    ranges = range_builder(band.root, rewriter)

    def create_nest(block: Block, bounds: Sequence[LoopRange]) -> dict[Value, Value]:
        mapping = {}
        rewriter.before(block.terminator)
        for old, range in zip(band.induction_vars, bounds):
            loop = ranges.create(range, as_written=True)
            mapping[old] = loop.induction_var
            rewriter.before(loop.body.terminator)
        return mapping

    block = band.body
    partial = [range.upper for range in points if range.upper.map.results[1:]]
    if separate and partial:
        rewriter.before(block.terminator)
        branch = ranges.create_branch(reduce(joined, map(_room_left, partial)), with_else=True)
        full = [
            r._replace(upper=composed(r.upper.with_results(r.upper.map.results[:1])))
            for r in points
        ]
        mapping = create_nest(branch.regions[0].entry, full)
        for op in body:
            rewriter.clone(op, mapping)
        block = branch.regions[1].entry
    mapping = create_nest(block, points)
    for op in body:
        rewriter.move(op)
    for old, new in mapping.items():
        new.name = old.name
        rewriter.replace_uses(old, new, users.__contains__)
    for loop, size in zip(band, sizes):
        range = loop.loop_range
        step: Value | int = (range.constant_step or 0) * size
        if range.constant_step is None and isinstance(range.step, Value):
            scaled = ValueMap(AffineMap.get(1, 0, [dim(0) * size]), [range.step])
            step = range_builder(loop, rewriter.before(loop)).evaluate(scaled)
        range_builder(loop, rewriter).set_step(step)


def _within_tile(loop: SequentialLoop, size: int, rewriter: Rewriter) -> LoopRange:
    """The first result of its upper bound is the end of a full tile."""
    range, count = loop.loop_range, range_builder(loop, rewriter).trip_count()
    start, step = ValueMap.of_dim(loop.induction_var), range.constant_step
    if step is None:
        assert isinstance(range.step, Value)
        map = AffineMap.get(1, 1, [dim(0) + symbol(0) * size])
        end = ValueMap(map, [loop.induction_var, range.step])
    else:
        end = start.with_results([dim(0) + (size if count is None else min(size, count)) * step])
    is_whole = size == 1 or (count is not None and (count < size or count % size == 0))
    if not (is_whole or _is_multiple(range, size)):
        both = joined(range.upper, end)
        *limits, last = both.map.results
        end = both.with_results([last, *limits])
    return range._replace(lower=start, upper=end)


def _is_multiple(range: LoopRange, size: int) -> bool:
    """Whether the form of its bounds shows that `size` divides the trip count."""
    bounds = composed(joined(range.lower, range.upper)).map.results
    step = range.constant_step
    return bool(step and gcd(*[bound.known_divisor() for bound in bounds]) % (step * size) == 0)


def _room_left(upper: ValueMap) -> ValueMap:
    end, *limits = upper.map.results
    return upper.with_results([limit - end for limit in limits])
