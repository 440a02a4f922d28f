"""The order in which the instances of two statements run."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

import islpy as isl

if TYPE_CHECKING:
    from pyopt.execute.checker.dataflow.graph import Statement

IN: Final = isl.dim_type.in_
OUT: Final = isl.dim_type.out


def common_depth(a: Statement, b: Statement) -> int:
    return sum([mine == theirs for mine, theirs in zip(a.site.positions, b.site.positions)])


def in_one_iteration(relation: isl.Map, depth: int) -> isl.Map:
    for k in range(depth):
        relation = relation.equate(IN, k, OUT, k)
    return relation


def precedes(a: Statement, b: Statement, space: isl.Space) -> isl.Map:
    """The pairs of instances in which that of `a` runs first."""
    same, common = isl.Map.universe(space), common_depth(a, b)
    result = isl.Map.empty(space)
    for k in range(common):
        result = result.union(same.order_lt(IN, k, OUT, k))
        same = same.equate(IN, k, OUT, k)
    return result.union(same) if a.positions < b.positions else result


def may_precede(a: Statement, b: Statement, pairs: isl.Map) -> bool:
    """Whether the instance of `a` runs first in any of the `pairs`."""
    return not pairs.intersect(precedes(a, b, pairs.get_space())).is_empty()
