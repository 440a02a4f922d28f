"""Finds last writes without a search, in a nest where one loop numbers the writes to each cell.

A stencil's time loop does, however the nest is skewed and tiled: time step t makes version t of a
cell, and a read sees the latest version up to its own time step, or up to the one before. Both
facts are shown by tests for emptiness, which cost isl far less than a maximum over all the loops.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, reduce
from itertools import product
from typing import TYPE_CHECKING

import islpy as isl

from pyopt.analysis.polyhedral.maxima import last_of
from pyopt.execute.checker.dataflow.order import IN, OUT, common_depth, may_precede
from pyopt.rewrite.context import NotApplicable

if TYPE_CHECKING:
    from pyopt.execute.checker.dataflow.graph import Statement

Access = Callable[["Statement"], isl.Map]


class Versions:
    """The `writes` of one nest to one array, numbered by the iterations of the loops at `depth`."""

    def __init__(self, access: Access, writes: list[Statement], depth: int) -> None:
        self.access = access
        self.writes = writes
        self.depth = depth

    def seen_by(self, read: Statement) -> isl.Map | None:
        """Takes the instances of a read, in the nest or after it, to a cell and its last version.

        None if the numbers do not tell which writes come before the read, or isl cannot.
        """
        earlier: isl.Map | None = self.access(read).add_dims(OUT, 1)
        if common_depth(read, self.writes[0]):
            earlier = self._earlier_versions(read)
        try:
            return earlier and last_of(earlier.intersect_range(self._made))
        except NotApplicable:
            return None

    def made_by(self, write: Statement) -> isl.Map:
        """Takes the instances of a write to a cell and the version that they make of it."""
        return self.access(write).add_dims(OUT, 1).equate(IN, self.depth, OUT, len(write.cell))

    def rise(self) -> bool:
        """Whether a later write to a cell always has a greater number."""
        return not any(
            may_precede(a, b, self._same_cell(a, b).order_ge(IN, self.depth, OUT, self.depth))
            for a, b in product(self.writes, repeat=2)
        )

    @cached_property
    def _made(self) -> isl.Set:
        """Tiles and vectors cut it into many pieces, which as a rule fill their hull."""
        made = reduce(isl.Set.union, [self.made_by(write).range() for write in self.writes])
        hull = isl.Set.from_basic_set(made.remove_divs().simple_hull())
        return hull if hull.is_subset(made) else made.coalesce()

    def _earlier_versions(self, read: Statement) -> isl.Map | None:
        if read.site.depth <= self.depth:
            return None
        k, pairs = self.depth, [(write, self._same_cell(read, write)) for write in self.writes]
        for is_earlier, is_later in (
            (isl.Map.order_ge, isl.Map.order_lt),
            (isl.Map.order_gt, isl.Map.order_le),
        ):
            if not any(
                may_precede(read, write, is_earlier(each, IN, k, OUT, k))
                or may_precede(write, read, is_later(each, IN, k, OUT, k).reverse())
                for write, each in pairs
            ):
                return is_earlier(self.access(read).add_dims(OUT, 1), IN, k, OUT, len(read.cell))
        return None

    def _same_cell(self, a: Statement, b: Statement) -> isl.Map:
        return self.access(a).apply_range(self.access(b).reverse())


def find_versions(access: Access, writes: list[Statement]) -> Versions | None:
    depths = range(min([write.site.depth for write in writes]))
    return next(filter(Versions.rise, [Versions(access, writes, k) for k in depths]), None)
