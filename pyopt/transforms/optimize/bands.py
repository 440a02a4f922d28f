"""Splits a group where its dependences allow, and finds loops that may be tiled and reordered.

A member of a band takes one loop of each statement, skewed by the members before it and shifted by
a constant, so that no dependence goes backward along it. isl measures the distances. Its own
scheduler is not used: one of its steps is exponential, and no budget interrupts that.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from itertools import islice, product
from typing import Final

import islpy as isl

from pyopt.rewrite.context import NotApplicable
from pyopt.transforms.optimize.isl_forms import for_any_parameters, map_of
from pyopt.transforms.optimize.loop_builder import Group, LoopBuilder, Member, Piece
from pyopt.transforms.optimize.strides import Strides

_GREATEST_SKEW: Final = 4
_MOST_SKEWS: Final = 40
_GREATEST_SHIFT: Final = 4  # the most negative distance that a shift may make up for
_MOST_CHOICES: Final = 500


def strongly_connected_components(group: Group, builder: LoopBuilder) -> list[Group]:
    """Loop distribution: the components of the dependence graph, in topological order."""
    count = len(group.pieces)
    if count == 1:
        return [group]
    reaches = [{i} for i in range(count)]
    for source, sink in builder.dependences(group):
        reaches[source].add(sink)
    for middle in range(count):
        for reached in reaches:
            if middle in reached:
                reached |= reaches[middle]
    found, waiting = [], list(range(count))
    while waiting:
        # The first in the text that waits for no other component.
        first = next(i for i in waiting if all(j in reaches[i] for j in waiting if i in reaches[j]))
        cycle = [j for j in waiting if j in reaches[first] and first in reaches[j]]
        found.append(group._replace(pieces=[group.pieces[j] for j in cycle]))
        waiting = [j for j in waiting if j not in cycle]
    return found


def non_constant(group: Group, members: list[Member]) -> list[Member]:
    """Drop each member that is constant inside the loops so far and the members before it."""
    kept: list[Member] = []
    for member in members:
        values = [p.after(kept).fixed.apply(p.map_to([member])) for p in group.pieces]
        if not reduce(isl.Set.union, values).is_singleton():
            kept.append(member)
    return kept


def schedules_all_loops(group: Group, band: list[Member]) -> bool:
    return all(piece.after(band).remaining_dims == 0 for piece in group.pieces)


def multi_dim_reduction(group: Group, builder: LoopBuilder) -> Strides | None:
    """The loops of one statement that sums over several, as a convolution does.

    They are no band: those of the sum must keep their order. The others carry no dependence.
    """
    if len(group.pieces) > 1:
        return None
    (piece,) = group.pieces
    loops = non_constant(
        group, [{piece.statement: f"i{k}"} for k in range(piece.statement.last.depth)]
    )
    if len(loops) < 3:
        return None
    strides = Strides(group, loops)
    moves = " or ".join(f"d{k} != 0" for k in range(len(loops)) if k not in strides.reductions)
    is_sum = len(strides.reductions) > 1 and moves and not builder.has_distance(group, loops, moves)
    return strides if is_sum else None


def outer_band(group: Group, builder: LoopBuilder) -> list[Member]:
    """As many members as there are along which no dependence of a component goes backward."""
    search = _Search(group, builder)
    band: list[Member] = []
    while not schedules_all_loops(group, band) and (member := search.next_member(band)):
        band.append(member)
    if not band:
        raise NotApplicable("no order of its loops keeps its dependences")
    return band


class _Search:
    """Pieces are known by their positions in the group."""

    def __init__(self, group: Group, builder: LoopBuilder) -> None:
        self.pieces = group.pieces
        self.dependences = builder.dependences(group)
        self._distances: dict[tuple[int, int, str, str], int | None] = {}
        self._choices_left = 0

    def next_member(self, band: list[Member]) -> Member | None:
        """The least skew that works, and with that the outermost loops that do."""
        rests = [piece.after(band) for piece in self.pieces]
        most = max(piece.remaining_dims for piece in rests)
        deepest = [piece for piece in rests if piece.remaining_dims == most]
        loops = [_loops_of(piece, deepest) for piece in rests]
        skews = sorted(product(range(_GREATEST_SKEW + 1), repeat=min(len(band), 3)), key=sum)
        for skew in islice(skews, _MOST_SKEWS):
            options = [
                [_skewed(loop, piece, band, skew) for loop in own]
                for piece, own in zip(self.pieces, loops)
            ]
            self._choices_left = _MOST_CHOICES
            if (member := next(self._members(options, []), None)) is not None:
                return member
        return None

    def _members(self, options: list[list[str]], chosen: list[str]) -> Iterator[Member]:
        self._choices_left -= 1
        shifts = self._shifts(chosen) if self._choices_left > 0 else None
        if shifts is None:
            return
        if len(chosen) == len(options):
            functions = [f"({function} + {shift})" for function, shift in zip(chosen, shifts)]
            yield {piece.statement: function for piece, function in zip(self.pieces, functions)}
            return
        for function in options[len(chosen)]:
            yield from self._members(options, [*chosen, function])

    def _shifts(self, chosen: list[str]) -> list[int] | None:
        """The least delay of each piece that leaves no distance negative, by Bellman and Ford."""
        edges = []
        for source, sink in self.dependences:
            if max(source, sink) < len(chosen):
                distance = self._least_distance(source, sink, chosen[source], chosen[sink])
                if distance is None or distance < -_GREATEST_SHIFT:
                    return None
                edges.append((source, sink, distance))
        shifts = [0] * len(chosen)
        for _ in range(len(chosen) + 1):
            late = [(a, b, d) for a, b, d in edges if shifts[b] + d < shifts[a]]
            if not late:
                return shifts
            for source, sink, distance in late:
                shifts[sink] = max(shifts[sink], shifts[source] - distance)
        return None

    def _least_distance(self, source: int, sink: int, at_source: str, at_sink: str) -> int | None:
        key = source, sink, at_source, at_sink
        if key not in self._distances:
            first, second = [
                map_of(f"{self.pieces[k].statement.space} -> [{function}]")
                for k, function in ((source, at_source), (sink, at_sink))
            ]
            pairs = self.dependences[source, sink].apply_domain(first).apply_range(second)
            least = for_any_parameters(pairs.deltas()).dim_min_val(0)
            self._distances[key] = int(least.to_python()) if least.is_int() else None
        return self._distances[key]


def _loops_of(piece: Piece, deepest: list[Piece]) -> list[str]:
    """What a member may take of a piece, best first. The deepest must each give a free loop.

    Another piece keeps its own loops for the inner members, as a boundary row does in a stencil.
    """
    store = piece.statement.last
    loops = [f"i{k}" for k in range(store.depth)]
    free = [
        i
        for i in loops
        if piece.after([{piece.statement: i}]).remaining_dims < piece.remaining_dims
    ]
    if any(piece is other for other in deepest):
        return free
    shared = loops[: max(store.common_depth(other.statement.last) for other in deepest)]
    taken = [i for i in reversed(loops) if i not in free]
    return list(dict.fromkeys([*[i for i in free if i in shared], "0", *taken, *free]))


def _skewed(loop: str, piece: Piece, band: list[Member], skew: tuple[int, ...]) -> str:
    terms = [f"{factor}*{member[piece.statement]}" for factor, member in zip(skew, band) if factor]
    return " + ".join([loop, *terms])
