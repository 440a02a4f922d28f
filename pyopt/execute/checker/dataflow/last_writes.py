"""Finds, for each instance of a read, the last instance of a write to its cell.

The candidates are tried from the nearest on: earlier statements in the same iteration of the
innermost loop, then its previous iteration, then all earlier ones, and so on outwards. A nest whose
writes have `versions` needs no such search.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING

import islpy as isl

from pyopt.analysis.polyhedral.maxima import last_of
from pyopt.execute.checker.dataflow.order import (
    IN,
    OUT,
    common_depth,
    in_one_iteration,
    may_precede,
    precedes,
)
from pyopt.execute.checker.dataflow.versions import Versions, find_versions

if TYPE_CHECKING:
    from pyopt.execute.checker.dataflow.graph import Statement

# A write, and a map from instances of the read to its instances.
Candidate = tuple["Statement", isl.Map]


class LastWrites:
    def __init__(self, access: Callable[[Statement], isl.Map]) -> None:
        self.access = access
        self.overwrites: dict[tuple[Statement, Statement, int], bool] = {}
        self.versions: dict[Statement, Versions | None] = {}  # by the first write of a nest

    def of(
        self, read: Statement, writes: list[Statement]
    ) -> list[tuple[Statement | None, isl.Map]]:
        """None stands for the cells that nothing has written."""
        found: list[tuple[Statement | None, isl.Map]] = []
        rest = self.access(read).domain()
        earlier = [write for write in writes if write.positions[0] <= read.positions[0]]
        for _, group in groupby(earlier[::-1], lambda write: write.positions[0]):
            nest = list(group)[::-1]
            last, rest = self._by_version(read, nest, rest) or self._by_search(read, nest, rest)
            found += last
            if rest.is_empty():
                return found
        return [*found, (None, self.access(read).intersect_domain(rest))]

    # Both give the last writes in one nest for the instances `rest`, and those that are still left.

    def _by_version(
        self, read: Statement, nest: list[Statement], rest: isl.Set
    ) -> tuple[list[Candidate], isl.Set] | None:
        if len(nest) == 1 or read.array.site.depth:
            return None  # the search is quick
        if nest[0] not in self.versions:
            self.versions[nest[0]] = find_versions(self.access, nest)
        versions = self.versions[nest[0]]
        seen = versions.seen_by(read) if versions else None
        if versions is None or seen is None:
            return None
        seen = seen.intersect_domain(rest)
        last = [(write, seen.apply_range(versions.made_by(write).reverse())) for write in nest]
        return _not_empty(last), rest.subtract(seen.domain()).coalesce()

    def _by_search(
        self, read: Statement, nest: list[Statement], rest: isl.Set
    ) -> tuple[list[Candidate], isl.Set]:
        same_cell = [(write, self._same_cell(read, write)) for write in nest]
        found: list[Candidate] = []
        for depth, group in _nearest_first(read, _not_empty(same_cell)):
            candidates = _not_empty([(w, each.intersect_domain(rest)) for w, each in group])
            candidates = [(write, last_of(each)) for write, each in candidates]
            found += _not_empty(
                [self._unless_overwritten(c, candidates, depth) for c in candidates]
            )
            for _, relation in candidates:
                rest = rest.subtract(relation.domain()).coalesce()
            if candidates and rest.is_empty():
                break
        return found, rest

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
                order = precedes(write, other, both.get_space().range().unwrap())
                kept = kept.subtract_domain(both.intersect_range(order.wrap()).domain()).coalesce()
        return write, kept

    def _may_overwrite(self, later: Statement, earlier: Statement, depth: int) -> bool:
        key = later, earlier, depth
        if key not in self.overwrites:
            pairs = in_one_iteration(self._same_cell(earlier, later), depth)
            self.overwrites[key] = may_precede(earlier, later, pairs)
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
        yield from _last_first([(w, in_one_iteration(each, depth)) for w, each in earlier], depth)
        if depth > read.array.site.depth:
            k = depth - 1
            carried = _not_empty(
                [(w, in_one_iteration(each, k).order_gt(IN, k, OUT, k)) for w, each in inside]
            )
            yield from _last_first([(w, _one_before(each, k)) for w, each in carried], depth)
            yield k, carried


def _last_first(candidates: list[Candidate], depth: int) -> Iterator[tuple[int, list[Candidate]]]:
    for _, group in groupby(candidates[::-1], lambda pair: pair[0].positions[depth]):
        yield depth, list(group)


def _one_before(relation: isl.Map, k: int) -> isl.Map:
    zero = isl.Constraint.alloc_equality(isl.LocalSpace.from_space(relation.get_space()))
    difference = zero.set_coefficient_val(IN, k, 1).set_coefficient_val(OUT, k, -1)
    return relation.add_constraint(difference.set_constant_val(-1))
