"""Shows that two accesses in one iteration touch different elements, without isl."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product
from math import prod

from pyopt.analysis.accesses.box import Box, Side, box_of
from pyopt.analysis.accesses.index_forms import IndexForms
from pyopt.analysis.bounds import Bounds, Linear
from pyopt.ir.core import Operation


def are_disjoint(a: Box, b: Box, bounds: Bounds) -> bool:
    def ends_before(side: Side, start: Linear) -> bool:
        return side.extent is not None and bounds.proves(side.start + side.extent <= start)

    return a.base is b.base and any(
        ends_before(x, y.start) or ends_before(y, x.start) for x, y in zip(a.sides, b.sides)
    )


class BoxIndex:
    """Finds the accesses that may overlap a box, without scanning all those of an unrolled body."""

    def __init__(self, forms: IndexForms) -> None:
        self.forms = forms
        self._without_box: list[Operation] = []
        # Boxes that differ only by constant offsets share a grid, indexed by where they start.
        self._grids: dict[Box, dict[tuple[int, ...], list[tuple[Operation, Box]]]] = {}

    def add(self, op: Operation) -> None:
        box = box_of(op, self.forms)
        if box is None:
            self._without_box.append(op)
        else:
            cell = tuple(start.constant // (extent or 1) for start, extent in box.sides)
            self._grids.setdefault(_at_origin(box), {}).setdefault(cell, []).append((op, box))

    def meeting(self, box: Box) -> Iterator[Operation]:
        yield from self._without_box
        for origin, grid in self._grids.items():
            spans = _overlapped_cells(box, origin)
            cells: Iterable[tuple[int, ...]] = grid
            if spans is not None and prod(map(len, spans)) < len(grid):
                cells = product(*spans)
            for cell in cells:
                for op, other in grid.get(cell, ()):
                    if not are_disjoint(box, other, self.forms.bounds):
                        yield op


def _at_origin(box: Box) -> Box:
    return Box(box.base, tuple(Side(start - start.constant, extent) for start, extent in box.sides))


def _overlapped_cells(box: Box, origin: Box) -> list[range] | None:
    """The grid cells that `box` may overlap; None unless its offset from `origin` is constant."""
    spans: list[range] = []
    for (start, extent), (zero, size) in zip(box.sides, origin.sides):
        at = (start - zero).value
        if at is None or extent is None or size is None:
            return None
        spans.append(range((at - size + 1) // size, (at + extent - 1) // size + 1))
    return spans if box.base is origin.base else None
