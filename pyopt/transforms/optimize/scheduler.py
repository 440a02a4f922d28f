"""Chooses the loops of a nest, from the outside in.

At each level the assignments are distributed as far as their dependences allow. Each component
then gets a band, and the strides along that decide:

| The band | Gets |
|---|---|
| has a reduction | tiles for the caches and for the registers |
| comes back to the same cells, or cannot walk all arrays along rows | tiles for the caches |
| has a recurrence along its rows | several rows at a time |
| has a parallel loop along its rows | that loop innermost, as a vector loop |
"""

from __future__ import annotations

from functools import reduce
from typing import Final, NamedTuple

import islpy as isl

from pyopt.analysis.polyhedral import Model
from pyopt.transforms.optimize import bands
from pyopt.transforms.optimize.assignments import Assignment, Stride
from pyopt.transforms.optimize.innermost import vectorized
from pyopt.transforms.optimize.isl_forms import constant_range, map_of, set_of
from pyopt.transforms.optimize.loop_builder import Group, LoopBuilder, Member, Piece
from pyopt.transforms.optimize.plan import Node, Run
from pyopt.transforms.optimize.register_tiles import RegisterTiler
from pyopt.transforms.optimize.strides import Strides
from pyopt.transforms.optimize.target import Target, power_of_two_within

_ROWS_IN_A_STRIP: Final = 8
_PANEL: Final = 64


class Level(NamedTuple):
    """What the loops so far leave open. `band` is what remains of theirs."""

    band: list[Member]
    may_tile: bool = True
    may_jam: bool = True


class Scheduler:
    def __init__(self, model: Model, assignments: list[Assignment], target: Target) -> None:
        self.assignments = assignments
        self.target = target
        self.builder = LoopBuilder(model, assignments, target.marks_parallel)
        self.tiler = RegisterTiler(self.builder, target, self._leftovers)
        # What was done, for the remark. LLVM vectorizes a loop that is innermost already.
        self.gains: dict[str, None] = self.tiler.gains
        self.details: dict[str, None] = {}

    def schedule(self) -> list[Node]:
        group = Group([], set_of(":").params()).of(map(Piece.whole, self.assignments))
        if self._streams_an_array_twice(group):
            outermost = dict.fromkeys(self.assignments, "i0")
            self.details[f"strips of {_ROWS_IN_A_STRIP} rows"] = None
            return self.builder.loop(
                group, outermost, lambda strip, _: self.plan(strip, Level([])), _ROWS_IN_A_STRIP
            )
        return self.plan(group, Level([]))

    def plan(self, group: Group, level: Level) -> list[Node]:
        if not group.pieces:
            return []
        parts = bands.components(group, self.builder)
        return [node for part in parts for node in self._component(part, level)]

    def _leftovers(self, group: Group, band: list[Member]) -> list[Node]:
        return self.plan(group, Level(band, may_tile=False, may_jam=False))

    def _streams_an_array_twice(self, group: Group) -> bool:
        """Distributing such assignments over the whole nest would read it from memory twice."""
        parts = bands.components(group, self.builder) if group.pieces else []
        deepest = group.deepest
        if sum(any(p is q for p in part.pieces for q in deepest) for part in parts) < 2:
            return False
        streamed = [
            {r.base for r in assignment.references if len(r.subscripts or ()) == piece.freedom}
            for piece in deepest
            for assignment in [piece.assignment]
        ]
        return all(streamed) and sum(map(len, streamed)) > len(set().union(*streamed))

    def _component(self, group: Group, level: Level) -> list[Node]:
        if len(group.pieces) == 1 and group.pieces[0].freedom == 0:
            (piece,) = group.pieces
            run = Run(piece.assignment, self.builder.point(piece))
            return self.builder.branch(self.builder.guard_of(piece, group.context), [run])
        window = bands.loops_of_a_sum(group, self.builder) if level.may_jam else None
        if window and (plan := self.tiler.reduction(group, window)):
            return plan
        band = bands.useful(group, level.band)
        if not band or not bands.covers(group, band):
            band = bands.outer_band(group, self.builder)
        if not bands.covers(group, band):
            return self._outer_loops(group, level._replace(band=band))
        if len(band) == 1:
            return self._innermost(group, band[0])
        strides = Strides(group, band)
        if not level.may_jam:
            return self._in_order(group, strides, level)
        if plan := self.tiler.reduction(group, strides):
            return plan
        return self._by_strides(group, strides, level._replace(band=band))

    def _loop(self, group: Group, member: Member, level: Level) -> list[Node]:
        rest = level._replace(band=[other for other in level.band if other is not member])
        return self.builder.loop(group, member, lambda inner, _: self.plan(inner, rest))

    def _outer_loops(self, group: Group, level: Level) -> list[Node]:
        """A band with loops left inside it. A panel of the later members stays in the cache."""
        first, *others = level.band
        tiles = [(member, _PANEL) for member in others if self._exceeds(group, member, _PANEL)]
        if not level.may_tile or not tiles:
            return self._loop(group, first, level)
        self.gains[f"panels of {_PANEL}"] = None
        inside = level._replace(may_tile=False)
        return self.builder.loops(group, tiles, lambda tile, _: self._loop(tile, first, inside))

    def _in_order(self, group: Group, strides: Strides, level: Level) -> list[Node]:
        """For what a register tile leaves over. Only a parallel loop moves, to hide latency."""
        band = strides.band
        movable = [k for k in reversed(range(len(band))) if k not in strides.reductions]
        inner = self._first_parallel(group, strides, movable)
        order = sorted(range(len(band)), key=lambda k: k == inner)
        return self._loop(group, band[order[0]], level._replace(band=[band[k] for k in order]))

    def _first_parallel(self, group: Group, strides: Strides, members: list[int]) -> int | None:
        """The first that would carry no dependence as the innermost loop of a deepest piece."""
        band = strides.band
        for member in members:
            distance = [f"d{k} {'!=' if k == member else '='} 0" for k in range(len(band))]
            alone = [group._replace(pieces=[piece]) for piece in strides.pieces]
            if not any(self.builder.has_distance(g, band, " and ".join(distance)) for g in alone):
                return member
        return None

    def _by_strides(self, group: Group, strides: Strides, level: Level) -> list[Node]:
        """The member that walks along rows goes innermost."""
        band = level.band
        cheapest = min(map(strides.cost, range(len(band))))
        candidates = [k for k in reversed(range(len(band))) if strides.cost(k) == cheapest]
        parallel = self._first_parallel(group, strides, candidates)
        inner = candidates[0] if parallel is None else parallel
        outer = [member for k, member in enumerate(band) if k != inner]
        level = level._replace(band=[*outer, band[inner]])

        if level.may_tile and (tiles := self._cache_tiles(group, strides, inner)):
            inside = level._replace(may_tile=False)
            return self.builder.loops(group, tiles, lambda tile, _: self.plan(tile, inside))
        if len(band) == 2:
            is_recurrence = parallel is None and not _rereads_a_written_cell(strides, inner)
            if is_recurrence and (plan := self.tiler.recurrence(group, strides, inner)):
                return plan
            if parallel is not None and _is_interchanged(strides, inner):
                self.gains[f"{strides.names[inner]} innermost"] = None
        return self._loop(group, outer[0], level)

    def _cache_tiles(self, group: Group, strides: Strides, inner: int) -> list[tuple[Member, int]]:
        count = len(strides.band)
        arrays = len({reference.base for reference in strides.references})
        point = arrays * strides.element_bytes
        if strides.comes_back_to_cells and count == 2:
            sizes = [64, power_of_two_within(self.target.l1_bytes / 2 / point)]
        elif strides.comes_back_to_cells:
            row = power_of_two_within(self.target.l1_bytes / 6 / point)
            steps, side = (16, 32) if count == 3 else (4, 8)
            sizes = [steps, *[side] * (count - 2), row]
        elif Stride.FAR in strides.along[inner].values() and _walks_rows_elsewhere(strides, inner):
            sizes = [32] * count
        else:
            return []
        order = [k for k in range(count) if k != inner] + [inner]
        tiles = [(k, n) for k, n in zip(order, sizes) if self._exceeds(group, strides.band[k], n)]
        if all(k == order[0] for k, _ in tiles):
            return []
        self.gains[f"tiles of {' by '.join(str(size) for _, size in tiles)}"] = None
        return [(strides.band[k], size) for k, size in tiles]

    def _exceeds(self, group: Group, member: Member, size: int) -> bool:
        values = constant_range(group.image(member))
        return values is None or values.stop - values.start > size

    def _innermost(self, group: Group, member: Member, may_split: bool = True) -> list[Node]:
        plan = self._loop(group._replace(is_in_parallel_loop=True), member, Level([member]))
        if len(group.pieces) > 1 or not group.pieces[0].assignment.can_be_widened:
            return plan
        strides = Strides(group, [member])
        if not strides.writes_move(0, Stride.ONE):
            return plan
        if self.builder.has_distance(group, [member], "d0 != 0"):
            return (self._split_at_pivot(group, strides) if may_split else None) or plan
        if strides.cost(0):
            return plan
        width = self.target.lanes(strides.element_bytes)
        self.details[f"vectors of {width} along {strides.names[0]}"] = None
        return vectorized(plan, width)

    def _split_at_pivot(self, group: Group, strides: Strides) -> list[Node] | None:
        """A loop that writes, in one iteration, a cell that all read is parallel on either side."""
        (piece,), (member,) = group.pieces, strides.band
        meetings = [
            piece.domain.apply(read.relation).apply(write.relation.reverse())
            for read, stride in strides.along[0].items()
            for write in strides.writes
            if stride is Stride.ZERO and read.base is write.base
        ]
        if not meetings:
            return None
        writers = piece.domain.intersect(reduce(isl.Set.union, meetings))
        pivot = piece._replace(domain=writers).image(member).intersect_params(group.context)
        before = pivot.apply(map_of("[x] -> [y] : y < x"))
        parts = [
            group.where(member, values) for values in (before, pivot, (before | pivot).complement())
        ]
        if not pivot.is_singleton() or any(
            self.builder.has_distance(part, [member], "d0 != 0") for part in parts
        ):
            return None
        self.gains[f"{strides.names[0]} split where it writes what it reads"] = None
        return [n for part in parts if part.pieces for n in self._innermost(part, member, False)]


def _is_interchanged(strides: Strides, inner: int) -> bool:
    return inner != len(strides.band) - 1 and strides.cost(inner) < strides.cost(-1)


def _rereads_a_written_cell(strides: Strides, inner: int) -> bool:
    """Such a loop is rather split at the iteration that writes the cell."""
    moving = {w.base for w in strides.writes if strides.along[inner][w] is not Stride.ZERO}
    return any(s is Stride.ZERO and r.base in moving for r, s in strides.along[inner].items())


def _walks_rows_elsewhere(strides: Strides, inner: int) -> bool:
    """Whether what is far apart along `inner` is adjacent along another member."""
    far = [r for r, stride in strides.along[inner].items() if stride is Stride.FAR]
    return any(along[reference] is Stride.ONE for along in strides.along for reference in far)
