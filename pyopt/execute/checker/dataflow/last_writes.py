"""Finds, for each instance of a read, the last instance of a write to its cell.

The candidates are tried from the nearest on: earlier statements in the same iteration of the
innermost loop, then its previous iteration, then all earlier ones, and so on outwards.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Final

import islpy as isl

if TYPE_CHECKING:
    from pyopt.execute.checker.dataflow.graph import Statement

_IN: Final = isl.dim_type.in_
_OUT: Final = isl.dim_type.out

# A write, and a map from instances of the read to its instances.
Candidate = tuple["Statement", isl.Map]


def common_depth(a: Statement, b: Statement) -> int:
    return sum([mine == theirs for mine, theirs in zip(a.site.positions, b.site.positions)])


class LastWrites:
    def __init__(self, access: Callable[[Statement], isl.Map]) -> None:
        self.access = access
        self.overwrites: dict[tuple[Statement, Statement, int], bool] = {}

    def of(
        self, read: Statement, writes: list[Statement]
    ) -> list[tuple[Statement | None, isl.Map]]:
        """None stands for the cells that nothing has written."""
        same_cell = [(write, self._same_cell(read, write)) for write in writes]
        found: list[tuple[Statement | None, isl.Map]] = []
        rest = self.access(read).domain()
        for depth, group in _nearest_first(read, _not_empty(same_cell)):
            candidates = _not_empty([(w, each.intersect_domain(rest)) for w, each in group])
            candidates = [(write, each.lexmax().coalesce()) for write, each in candidates]
            found += _not_empty(
                [self._unless_overwritten(c, candidates, depth) for c in candidates]
            )
            for _, relation in candidates:
                rest = rest.subtract(relation.domain()).coalesce()
            if candidates and rest.is_empty():
                return found
        return [*found, (None, self.access(read).intersect_domain(rest))]

    def _same_cell(self, a: Statement, b: Statement) -> isl.Map:
        return self.access(a).apply_range(self.access(b).reverse())

    def _unless_overwritten(
        self, candidate: Candidate, all: list[Candidate], depth: int
    ) -> Candidate:
        """The candidates are in one iteration of `depth` loops."""
        write, kept = candidate
        for other, relation in all:
            if other is not write and self._may_overwrite(other, write, depth):
                both = kept.range_product(relation)
                order = _precedes(write, other, both.get_space().range().unwrap())
                kept = kept.subtract_domain(both.intersect_range(order.wrap()).domain()).coalesce()
        return write, kept

    def _may_overwrite(self, later: Statement, earlier: Statement, depth: int) -> bool:
        key = later, earlier, depth
        if key not in self.overwrites:
            pairs = _in_one_iteration(self._same_cell(earlier, later), depth)
            self.overwrites[key] = not pairs.intersect(
                _precedes(earlier, later, pairs.get_space())
            ).is_empty()
        return self.overwrites[key]


def _not_empty(candidates: list[Candidate]) -> list[Candidate]:
    return [candidate for candidate in candidates if not candidate[1].is_empty()]


def _nearest_first(
    read: Statement, same_cell: list[Candidate]
) -> Iterator[tuple[int, list[Candidate]]]:
    """Each group comes with the number of loops in one iteration of which it lies."""
    for depth in range(read.site.depth, read.array.site.depth - 1, -1):
        inside = [(w, relation) for w, relation in same_cell if common_depth(w, read) >= depth]
        earlier = [(w, each) for w, each in inside if w.positions[depth] < read.positions[depth]]
        yield from _last_first([(w, _in_one_iteration(each, depth)) for w, each in earlier], depth)
        if depth > read.array.site.depth:
            k = depth - 1
            carried = _not_empty(
                [(w, _in_one_iteration(each, k).order_gt(_IN, k, _OUT, k)) for w, each in inside]
            )
            yield from _last_first([(w, _one_before(each, k)) for w, each in carried], depth)
            yield k, carried


def _last_first(candidates: list[Candidate], depth: int) -> Iterator[tuple[int, list[Candidate]]]:
    for _, group in groupby(candidates[::-1], lambda pair: pair[0].positions[depth]):
        yield depth, list(group)


def _one_before(relation: isl.Map, k: int) -> isl.Map:
    zero = isl.Constraint.alloc_equality(isl.LocalSpace.from_space(relation.get_space()))
    difference = zero.set_coefficient_val(_IN, k, 1).set_coefficient_val(_OUT, k, -1)
    return relation.add_constraint(difference.set_constant_val(-1))


def _in_one_iteration(relation: isl.Map, depth: int) -> isl.Map:
    for k in range(depth):
        relation = relation.equate(_IN, k, _OUT, k)
    return relation


def _precedes(a: Statement, b: Statement, space: isl.Space) -> isl.Map:
    """The pairs of instances in which that of `a` runs first."""
    same, common = isl.Map.universe(space), common_depth(a, b)
    result = isl.Map.empty(space)
    for k in range(common):
        result = result.union(same.order_lt(_IN, k, _OUT, k))
        same = same.equate(_IN, k, _OUT, k)
    return result.union(same) if a.positions < b.positions else result
