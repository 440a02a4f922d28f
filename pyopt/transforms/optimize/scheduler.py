"""Chooses the loops of a nest, from the outside in.

At each depth the statements are distributed as far as their dependences allow. Each component
then gets a band, and the strides along that decide:

| The band | Gets |
|---|---|
| has a reduction | tiles for the caches and for the registers |
| comes back to the same cells, or cannot walk all arrays along rows | tiles for the caches |
| reads rows along one loop and writes them along another | squares, transposed in registers |
| has a recurrence along its rows | several rows at a time |
| has a parallel loop along its rows | that loop innermost, as a vector loop |
"""

from __future__ import annotations

from functools import reduce
from typing import Final, NamedTuple

import islpy as isl

from pyopt.analysis.polyhedral import Model
from pyopt.transforms.optimize import bands
from pyopt.transforms.optimize.innermost import in_registers, vectorized
from pyopt.transforms.optimize.isl_forms import map_of, set_of
from pyopt.transforms.optimize.loop_builder import Group, LoopBuilder, Member, Piece
from pyopt.transforms.optimize.micro_kernel import TileShape, accumulators
from pyopt.transforms.optimize.plan import Node, Run
from pyopt.transforms.optimize.register_tiles import RegisterTiler
from pyopt.transforms.optimize.statements import ScopStatement, Stride
from pyopt.transforms.optimize.strides import Strides
from pyopt.transforms.optimize.target import Target, power_of_two_within

_ROWS_IN_A_STRIP: Final = 8
_PANEL: Final = 64
_TRANSPOSE_TILE_BYTES: Final = 512  # of a side
# By the number of loops: the tile's time steps and outer sides, and the share of L1 for one row.
_STENCIL_TILES: Final = {2: ([64], 1 / 2), 3: ([16, 16], 1 / 2), 4: ([4, 8, 8], 1 / 6)}


class BandState(NamedTuple):
    """The members of the enclosing band that have no loop yet, and what may still be done."""

    band: list[Member]
    may_tile: bool = True
    may_jam: bool = True


class Scheduler:
    def __init__(self, model: Model, statements: list[ScopStatement], target: Target) -> None:
        self.statements = statements
        self.target = target
        self.builder = LoopBuilder(model, statements, target.marks_parallel)
        self.tiler = RegisterTiler(self.builder, target, self._leftovers)
        # What was done, for the remark. LLVM vectorizes a loop that is innermost already.
        self.applied: dict[str, None] = self.tiler.applied
        self.details: dict[str, None] = {}

    def schedule(self) -> list[Node]:
        group = Group([], set_of(":").params()).of(map(Piece.whole, self.statements))
        if self._reads_an_array_twice(group):
            outermost = dict.fromkeys(self.statements, "i0")
            self.details[f"strips of {_ROWS_IN_A_STRIP} rows"] = None
            return self.builder.loop(
                group, outermost, lambda strip, _: self.plan(strip, BandState([])), _ROWS_IN_A_STRIP
            )
        return self.plan(group, BandState([]))

    def plan(self, group: Group, state: BandState) -> list[Node]:
        if not group.pieces:
            return []
        parts = bands.strongly_connected_components(group, self.builder)
        return [node for part in parts for node in self._component(part, state)]

    def _leftovers(self, group: Group, band: list[Member]) -> list[Node]:
        return self.plan(group, BandState(band, may_tile=False, may_jam=False))

    def _reads_an_array_twice(self, group: Group) -> bool:
        """Distributing such statements over the whole nest would read it from memory twice."""
        parts = bands.strongly_connected_components(group, self.builder) if group.pieces else []
        deepest = group.deepest
        if sum(any(p is q for p in part.pieces for q in deepest) for part in parts) < 2:
            return False
        streamed = [
            {
                r.base
                for r in statement.references
                if len(r.subscripts or ()) == piece.remaining_dims
            }
            for piece in deepest
            for statement in [piece.statement]
        ]
        return all(streamed) and sum(map(len, streamed)) > len(set().union(*streamed))

    def _component(self, group: Group, state: BandState) -> list[Node]:
        if len(group.pieces) == 1 and group.pieces[0].remaining_dims == 0:
            (piece,) = group.pieces
            run = Run(piece.statement, self.builder.point(piece))
            return self.builder.branch(self.builder.guard_of(piece, group.context), [run])
        window = bands.multi_dim_reduction(group, self.builder) if state.may_jam else None
        if window and (plan := self.tiler.reduction(group, window)):
            return plan
        band = bands.non_constant(group, state.band)
        if not band or not bands.schedules_all_loops(group, band):
            band = bands.outer_band(group, self.builder)
        if not bands.schedules_all_loops(group, band):
            return self._outer_loops(group, state._replace(band=band))
        if len(band) == 1:
            return self._innermost(group, band[0])
        strides = Strides(group, band)
        if not state.may_jam:
            return self._in_order(group, strides, state)
        if plan := self.tiler.reduction(group, strides):
            return plan
        return self._by_strides(group, strides, state._replace(band=band))

    def _loop(self, group: Group, member: Member, state: BandState) -> list[Node]:
        rest = state._replace(band=[other for other in state.band if other is not member])
        return self.builder.loop(group, member, lambda inner, _: self.plan(inner, rest))

    def _outer_loops(self, group: Group, state: BandState) -> list[Node]:
        """A band with loops left inside it. A panel of the later members stays in the cache."""
        first, *others = state.band
        tiles = [(member, _PANEL) for member in others if group.extent(member) > _PANEL]
        if not state.may_tile or not tiles:
            return self._loop(group, first, state)
        self.applied[f"panels of {_PANEL}"] = None
        inside = state._replace(may_tile=False)
        return self.builder.loops(group, tiles, lambda tile, _: self._loop(tile, first, inside))

    def _in_order(self, group: Group, strides: Strides, state: BandState) -> list[Node]:
        """For what a register tile leaves over. Only a parallel loop moves, to hide latency."""
        band = strides.band
        movable = [k for k in reversed(range(len(band))) if k not in strides.reductions]
        inner = self._first_parallel(group, strides, movable)
        order = sorted(range(len(band)), key=lambda k: k == inner)
        return self._loop(group, band[order[0]], state._replace(band=[band[k] for k in order]))

    def _first_parallel(self, group: Group, strides: Strides, members: list[int]) -> int | None:
        """The first that would carry no dependence as the innermost loop of a deepest piece."""
        band = strides.band
        for member in members:
            distance = [f"d{k} {'!=' if k == member else '='} 0" for k in range(len(band))]
            alone = [group._replace(pieces=[piece]) for piece in strides.pieces]
            if not any(self.builder.has_distance(g, band, " and ".join(distance)) for g in alone):
                return member
        return None

    def _by_strides(self, group: Group, strides: Strides, state: BandState) -> list[Node]:
        """The member that walks along rows goes innermost."""
        band = state.band
        cheapest = min(map(strides.cost, range(len(band))))
        candidates = [k for k in reversed(range(len(band))) if strides.cost(k) == cheapest]
        parallel = self._first_parallel(group, strides, candidates)
        inner = candidates[0] if parallel is None else parallel
        outer = [member for k, member in enumerate(band) if k != inner]
        state = state._replace(band=[*outer, band[inner]])

        if state.may_tile and (tiles := self._cache_tiles(group, strides, inner)):
            inside = state._replace(may_tile=False)
            return self.builder.loops(group, tiles, lambda tile, _: self.plan(tile, inside))
        if len(band) == 2:
            if plan := self.tiler.transpose(group, strides):
                return plan
            is_recurrence = parallel is None and not _rereads_a_written_cell(strides, inner)
            if is_recurrence and (plan := self.tiler.recurrence(group, strides, inner)):
                return plan
            if parallel is not None and _is_interchanged(strides, inner):
                self.applied[f"{strides.names[inner]} innermost"] = None
        return self._loop(group, outer[0], state)

    def _cache_tiles(self, group: Group, strides: Strides, inner: int) -> list[tuple[Member, int]]:
        count = len(strides.band)
        arrays = len({reference.base for reference in strides.references})
        point = arrays * strides.element_bytes
        order = [k for k in range(count) if k != inner] + [inner]
        untiled: list[int] = []
        if strides.has_temporal_reuse:
            outer_sizes, share = _STENCIL_TILES[min(count, 4)]
            row = power_of_two_within(self.target.l1_bytes * share / point)
            sizes = [*outer_sizes, *outer_sizes[-1:] * (count - 4), row]
        elif across := _unit_stride_elsewhere(strides, inner):
            untiled = [k for k in order[:-1] if k not in across]
            order, sizes = (
                [*across, inner],
                [_TRANSPOSE_TILE_BYTES // strides.element_bytes] * count,
            )
        else:
            return []
        tiles = [(k, n) for k, n in zip(order, sizes) if group.extent(strides.band[k]) > n]
        if all(k == order[0] for k, _ in tiles):
            return []
        self.applied[f"tiles of {' by '.join(str(size) for _, size in tiles)}"] = None
        tiles = [*[(k, 1) for k in untiled], *tiles]
        return [(strides.band[k], size) for k, size in tiles]

    def _innermost(self, group: Group, member: Member, may_split: bool = True) -> list[Node]:
        plan = self._loop(group._replace(is_in_parallel_loop=True), member, BandState([member]))
        if len(group.pieces) > 1 or not group.pieces[0].statement.is_vectorizable:
            return plan
        strides = Strides(group, [member])
        if strides.reductions:  # LLVM keeps no cell in a register while the loop reads its array
            return in_registers(plan, accumulators(group, TileShape([member], [])))
        if not strides.writes_move(0, Stride.UNIT):
            return plan
        if self.builder.has_distance(group, [member], "d0 != 0"):
            return (self._split_index_set(group, strides) if may_split else None) or plan
        if strides.cost(0):
            return plan
        width = self.target.lanes(strides.element_bytes)
        in_vectors = vectorized(plan, width)
        if in_vectors != plan:  # a loop with a guard in it stays scalar
            self.details[f"vectors of {width} along {strides.names[0]}"] = None
        return in_vectors

    def _split_index_set(self, group: Group, strides: Strides) -> list[Node] | None:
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
        self.applied[f"index set splitting along {strides.names[0]}"] = None
        return [n for part in parts if part.pieces for n in self._innermost(part, member, False)]


def _is_interchanged(strides: Strides, inner: int) -> bool:
    return inner != len(strides.band) - 1 and strides.cost(inner) < strides.cost(-1)


def _rereads_a_written_cell(strides: Strides, inner: int) -> bool:
    """Such a loop is rather split at the iteration that writes the cell."""
    moving = {w.base for w in strides.writes if strides.along[inner][w] is not Stride.ZERO}
    return any(s is Stride.ZERO and r.base in moving for r, s in strides.along[inner].items())


def _unit_stride_elsewhere(strides: Strides, inner: int) -> list[int]:
    """The members that give stride 1 to a reference that is strided along `inner`."""
    far = [r for r, stride in strides.along[inner].items() if stride is Stride.NON_UNIT]
    return [k for k, along in enumerate(strides.along) if any(along[r] is Stride.UNIT for r in far)]
