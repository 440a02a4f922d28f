"""Simplifies `bufferization.dealloc` with alias analysis, to avoid run-time alias checks.

%r = dealloc (%a, %b, %c) if (%x, %y, %z) retain (%a)    ->    dealloc (%b) if (%y)
                                                               dealloc (%c) if (%z)
                                                               %r = %x
"""

from __future__ import annotations

from functools import partial, reduce

from pyopt.analysis.aliasing import Aliasing, Place, PlaceIndex
from pyopt.dialects import arith, bufferization
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import I1
from pyopt.rewrite.context import Context
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.buffer_flow import underlying

Entry = tuple[Value, Value]  # a memref and its condition


def simplify_deallocations(root: Operation, context: Context) -> None:
    aliasing, rewriter = Aliasing(), Rewriter(context)
    for op in root.find(bufferization.DeallocOp):
        rewriter.apply(partial(_split, aliasing=aliasing), op)


class _Allocations:
    """An index of memrefs, to find those that may share an allocation with a given one."""

    def __init__(self, memrefs: list[Value], aliasing: Aliasing) -> None:
        self._aliasing = aliasing
        self._positions: dict[Place, list[int]] = {}
        for position, value in enumerate(memrefs):
            self._positions.setdefault(self._place(value), []).append(position)
        self._index = PlaceIndex(self._positions)

    def _place(self, value: Value) -> Place:
        """Ignores `memref.distinct_objects`: disjoint views may still share an allocation."""
        return Place(self._aliasing.place(value).origins)

    def shared_with(self, value: Value) -> set[int]:
        places = self._index.near(self._place(value))
        near = [place for place in places if self._aliasing.overlaps([place], value)]
        return {position for place in near for position in self._positions[place]}


def _split(
    op: bufferization.DeallocOp, rewriter: Rewriter, aliasing: Aliasing
) -> list[Value] | None:
    retained = op.retained
    among_retained = _Allocations(retained, aliasing)
    flags: list[list[Value]] = [[] for _ in retained]
    entries: list[Entry] = []
    for value, condition in zip(op.memrefs, op.conditions):
        sharing = among_retained.shared_with(value)
        if sharing and all(underlying(retained[i]) is underlying(value) for i in sharing):
            for position in sharing:
                flags[position].append(condition)
        else:
            entries.append((value, condition))

    groups = _groups(entries, aliasing)
    kept = [
        sorted({i for m, _ in group for i in among_retained.shared_with(m)}) for group in groups
    ]
    if [len(group) for group in groups] == [len(op.memrefs)] and len(kept[0]) == len(retained):
        return None
    for group, positions in zip(groups, kept):
        memrefs, conditions = zip(*group)
        values = [retained[position] for position in positions]
        part = rewriter.create(bufferization.DEALLOC, memrefs, conditions, values)
        for position, flag in zip(positions, part.results):
            flags[position].append(flag)
    either = partial(rewriter.folded, arith.ORI)
    return [reduce(either, found) if found else rewriter.constant(0, I1) for found in flags]


def _groups(entries: list[Entry], aliasing: Aliasing) -> list[list[Entry]]:
    """The smallest groups such that no allocation can be in two."""
    allocations = _Allocations([value for value, _ in entries], aliasing)
    groups: list[list[Entry]] = []
    seen: set[int] = set()
    for first in range(len(entries)):
        members = [] if first in seen else [first]
        seen.add(first)
        for member in members:
            new = allocations.shared_with(entries[member][0]) - seen
            seen |= new
            members += new
        if members:
            groups.append([entries[member] for member in sorted(members)])
    return groups
