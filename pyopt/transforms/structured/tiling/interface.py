"""The counterpart of MLIR's `TilingInterface`: what an op implements to be tiled or fused."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import arith
from pyopt.dialects.common.slices import Slice
from pyopt.dialects.scf.build import end_with, make_if
from pyopt.ir.core import Operation, Value, types_of
from pyopt.ir.dialects import Interface
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.context import Context, NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index


class Tile(NamedTuple):
    """`op` computes a tile. Each of `values` is the part of a result that `places` names."""

    op: Operation
    values: list[Value]
    places: list[Slice]


class Tileable:
    """An op as a nest of loops from 0 in steps of 1, of which any box can be computed alone."""

    def __init__(self, op: Any, context: Context) -> None:
        self.op = op
        self.context = context

    @property
    def static_extents(self) -> Sequence[int]:
        """For each loop its extent, or `DYNAMIC`."""
        raise NotImplementedError

    def extents(self, b: Builder) -> list[Index]:
        raise NotImplementedError

    def is_reduction(self, loop: int) -> bool:
        """By the op's iterator types. This does not prove that the other loops are parallel."""
        return False

    def destinations(self, b: Builder) -> list[Value]:
        """What the tiles are written into."""
        return list(self.op.destinations)

    def result_loops(self, result: int) -> Sequence[int | None]:
        """For each dimension of a destination, the loop that is its subscript, if one is."""
        return range(len(self.static_extents))

    def reads_destination(self, result: int) -> bool:
        """Whether the result depends on what its destination holds."""
        return False

    def require_tiles(self, loops: Collection[int]) -> None:
        """Refuses unless these loops may be tiled."""

    def require_order(self, order: Sequence[int]) -> None:
        """Refuses unless the loops may be nested in this order, outermost first."""

    def require_independent(self) -> None:
        """Refuses unless tiles that write different elements may run at the same time."""

    def require_result_tiles(self, result: int) -> None:
        """Refuses unless a part of this result can be computed without the rest of it."""

    def build_tile(self, b: Rewriter, box: Slice, destinations: Sequence[Value]) -> Tile:
        """Emits the op that runs the iterations in `box`, which may be empty."""
        raise NotImplementedError


TILING: Interface[Callable[[Any, Context], Tileable]]
TILING = Interface("pyopt.transforms.structured.tiling.{}")


def tileable(op: Operation, context: Context) -> Tileable:
    kind = TILING.of(op)
    if kind is None:
        raise NotApplicable(f"'{op.name}' does not implement TilingInterface")
    return kind(op, context)


def maybe_empty(sizes: Sequence[Index], context: Context) -> list[Index]:
    bounds = Bounds(context.assumptions)
    return [size for size in sizes if not bounds.proves(bounds.of(size) > 0)]


def unless_empty(
    b: Rewriter,
    sizes: Sequence[Index],
    build: Callable[[], Tile],
    otherwise: Callable[[], list[Value]],
) -> Tile:
    """Builds the tile, under an `scf.if` if one of `sizes` may be 0."""
    may_be_zero = maybe_empty(sizes, b.context)
    if not may_be_zero:
        return build()
    tests = [
        b.value(arith.CMPI, b.index(size), b.constant(0), predicate="eq") for size in may_be_zero
    ]
    is_empty = tests[0]
    for test in tests[1:]:
        is_empty = b.value(arith.ORI, test, is_empty)
    branch = make_if(b, is_empty, with_else=True)
    with b.insertion_guard():
        b.at_end(branch.then_block)
        end_with(b, branch.then_block, otherwise())
        b.at_end(branch.else_region.entry)
        tile = build()
        end_with(b, branch.else_region.entry, tile.values)
    branch.set_result_types(types_of(tile.values))
    return tile._replace(values=branch.results)
