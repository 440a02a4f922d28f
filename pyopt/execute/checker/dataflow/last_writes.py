"""Finds, for each instance of a read, the last instance of a write to its cell.

The candidates are tried from the nearest on: earlier statements in the same iteration of the
innermost loop, then its earlier iterations, then the same for the next loop out.
"""

from __future__ import annotations

from collections.abc import Iterator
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


def last_writes(
    read: Statement, same_cell: list[Candidate], access: isl.Map
) -> list[tuple[Statement | None, isl.Map]]:
    """None stands for the cells that nothing has written."""
    found: list[tuple[Statement | None, isl.Map]] = []
    rest = access.domain()
    for group in _nearest_first(read, same_cell):
        candidates = [(write, relation.intersect_domain(rest)) for write, relation in group]
        candidates = [
            (w, relation.lexmax().coalesce())
            for w, relation in candidates
            if not relation.is_empty()
        ]
        found += _latest(candidates)
        for _, relation in candidates:
            rest = rest.subtract(relation.domain()).coalesce()
        if candidates and rest.is_empty():
            return found
    return [*found, (None, access.intersect_domain(rest))]


def _nearest_first(read: Statement, same_cell: list[Candidate]) -> Iterator[list[Candidate]]:
    for depth in range(read.site.depth, read.array.site.depth - 1, -1):
        inside = [(w, relation) for w, relation in same_cell if common_depth(w, read) >= depth]
        earlier = [
            pair for pair in inside[::-1] if pair[0].positions[depth] < read.positions[depth]
        ]
        for _, group in groupby(earlier, lambda pair: pair[0].positions[depth]):
            yield [(write, _in_one_iteration(relation, depth)) for write, relation in group]
        if depth > read.array.site.depth:
            k = depth - 1
            yield [
                (w, _in_one_iteration(relation, k).order_gt(_IN, k, _OUT, k))
                for w, relation in inside
            ]


def _in_one_iteration(relation: isl.Map, depth: int) -> isl.Map:
    for k in range(depth):
        relation = relation.equate(_IN, k, _OUT, k)
    return relation


def _latest(candidates: list[Candidate]) -> Iterator[Candidate]:
    """Each of them, for the instances of the read at which no other comes later."""
    for write, relation in candidates:
        kept = relation
        for other, its_relation in candidates:
            both = kept.range_product(its_relation) if other is not write else None
            if both is not None and not both.is_empty():
                later = both.intersect_range(
                    _precedes(write, other, both.get_space().range().unwrap()).wrap()
                )
                if not later.is_empty():
                    kept = kept.subtract_domain(later.domain()).coalesce()
        if not kept.is_empty():
            yield write, kept


def _precedes(a: Statement, b: Statement, space: isl.Space) -> isl.Map:
    """The pairs of instances in which that of `a` runs first."""
    same, common = isl.Map.universe(space), common_depth(a, b)
    result = isl.Map.empty(space)
    for k in range(common):
        result = result.union(same.order_lt(_IN, k, _OUT, k))
        same = same.equate(_IN, k, _OUT, k)
    return result.union(same) if a.positions < b.positions else result
