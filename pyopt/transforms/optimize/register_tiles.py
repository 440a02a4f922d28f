"""Unrolls and jams a small tile, and keeps its accumulators in registers.

for j step 16 {                         // 2 vectors
  copy B[k][j : j + 16] for all k       // packed, if every row of the tile reads it
  for i step 4 {
    c = C[i : i + 4][j : j + 16]
    for k { c += A[i : i + 4][k] * packed[k] }
    C[i : i + 4][j : j + 16] = c
  }
}
"""

from __future__ import annotations

from math import prod
from typing import Final

from pyopt.analysis.bounds import Linear
from pyopt.transforms.optimize.isl_forms import (
    constant_range,
)
from pyopt.transforms.optimize.loop_builder import Group, LoopBuilder
from pyopt.transforms.optimize.micro_kernel import (
    Axis,
    MicroKernel,
    MicroKernels,
    PlainLoops,
    TileShape,
    transposable,
)
from pyopt.transforms.optimize.packing import pack
from pyopt.transforms.optimize.plan import Node
from pyopt.transforms.optimize.statements import Reference, Stride
from pyopt.transforms.optimize.strides import Strides
from pyopt.transforms.optimize.target import SHORT_VECTOR, Target, power_of_two_within

# Eight independent sums hide the latency of an addition on two ports.
_ROWS: Final = 4
_VECTORS: Final = 2
_SCALAR_ROWS: Final = 8
_VECTORS_IN_ONE_ROW: Final = 4
_LONG: Final = 256  # in a loop of this many iterations, the remainder costs little
_FEW_TERMS: Final = 16  # a sum of no more waits for memory, and so should walk it in order
_PREFETCH_STREAMS: Final = 8  # the rows of an array that a prefetcher follows at once


class RegisterTiler:
    def __init__(self, builder: LoopBuilder, target: Target, plain_loops: PlainLoops) -> None:
        self.builder = builder
        self.target = target
        self.plain_loops = plain_loops
        self.tile = MicroKernels(builder, plain_loops).tile
        self.applied: dict[str, None] = {}

    # Choosing the shape

    def reduction(self, group: Group, strides: Strides) -> list[Node] | None:
        """None if the band has no reduction, or no tile of it has a micro-kernel."""
        band, stream = strides.band, strides.reductions
        parallel = [k for k in range(len(band)) if k not in stream]
        if not stream or not parallel:
            return None
        long = [k for k in parallel if group.extent(band[k]) >= SHORT_VECTOR]
        lanes, rows = _lanes_and_rows(strides, parallel, long)
        width = self.target.lanes(strides.element_bytes)
        if prod(group.extent(band[k]) for k in stream) <= _FEW_TERMS:
            if lanes is not None and not strides.cost(lanes):
                rows = None
            elif None in (lanes, rows) and parallel[-1] < stream[0]:
                # LLVM unrolls the sum, and may then vectorize the loop around it at any stride.
                in_order = [(member, 1) for member in band]
                return self.builder.loops(group, in_order, lambda g, _: self.plain_loops(g, []))
        axes = {}
        if rows is not None:
            axes[rows] = Axis(band[rows], _SCALAR_ROWS if lanes is None else _ROWS)
        if lanes is not None and rows is None and strides.cost(lanes):
            axes[lanes] = Axis(
                band[lanes], min(width, _PREFETCH_STREAMS), min(width, _PREFETCH_STREAMS)
            )
        elif lanes is not None:
            vectors = _VECTORS_IN_ONE_ROW if rows is None else _VECTORS
            axes[lanes] = Axis(band[lanes], vectors * width, width)
        axes = {k: self._fitted(group, axis) for k, axis in axes.items()}
        shape = TileShape([band[k] for k in stream], list(axes.values()))
        outer = [(band[k], 1) for k in parallel if k not in axes]
        shared = [] if lanes is None or rows is None else strides.shared_reads(lanes, rows)

        kernels: list[MicroKernel] = []
        if shared:
            plan = self.builder.loops(
                group, outer, lambda g, _: self._blocked(g, shape, shared, strides, kernels)
            )
        else:
            # Without reuse, few rows at a time are read from end to end.
            far = lanes is not None and Stride.NON_UNIT in strides.along[stream[0]].values()
            if far and len(stream) == 1:
                outer.append((shape.stream[0], _PREFETCH_STREAMS))
            plan = self.builder.loops(group, outer, lambda g, _: self._tiles(g, shape, kernels))
        if not kernels:
            return None
        sizes = " by ".join(f"{axis.size} along {strides.names[k]}" for k, axis in axes.items())
        self.applied[f"register tiles of {sizes}"] = None
        return plan

    def recurrence(self, group: Group, strides: Strides, inner: int) -> list[Node] | None:
        """Run several rows side by side. If each waits for the one above, they form a wavefront."""
        stream, rows = strides.band[inner], strides.band[1 - inner]
        is_wavefront = self.builder.has_distance(group, [stream, rows], "d0 = 0 and d1 != 0")
        if is_wavefront:
            stream = {each: f"({text} + {rows[each]})" for each, text in stream.items()}
        state = sum(stride is Stride.ZERO for stride in strides.along[inner].values())
        axis = Axis(rows, _ROWS if state > _ROWS else _SCALAR_ROWS)
        kernels: list[MicroKernel] = []
        plan = self._tiles(group, TileShape([stream], [axis]), kernels)
        if not kernels:
            return None
        self.applied[f"unroll-and-jam by {axis.size}{' as a wavefront' * is_wavefront}"] = None
        return plan

    def transpose(self, group: Group, strides: Strides) -> list[Node] | None:
        """For two loops, of which one walks the written rows and one the rows that are read."""
        lanes = next((k for k in (0, 1) if strides.writes_move(k, Stride.UNIT)), None)
        if lanes is None or not strides.is_vectorizable or len(group.pieces) > 1:
            return None
        side = min(self.target.lanes(strides.element_bytes), _PREFETCH_STREAMS)
        shape = TileShape([strides.band[1 - lanes]], [Axis(strides.band[lanes], side, side)])
        across, written = strides.gathers(lanes), {write.base for write in strides.writes}
        if not across or across != transposable(group.pieces[0], shape):
            return None
        if any(read.base in written for read in across):
            return None  # the checker could not prove an array that is mirrored in squares
        kernels: list[MicroKernel] = []
        plan = self._tiles(group, shape, kernels)
        if not kernels:
            return None
        self.applied[f"transposes of {side} by {side}"] = None
        return plan

    def _fitted(self, group: Group, axis: Axis) -> Axis:
        """Of a size that leaves little over, if the loop's length is known."""
        length = group.extent(axis.member)
        if length < axis.size:
            size = power_of_two_within(length)
            return Axis(axis.member, size, min(axis.width, size))
        if length >= _LONG or axis.width == 1:
            return axis
        sizes = [axis.size, axis.size + axis.width * (axis.size > axis.width)]
        # A short vector costs about as much as two whole ones in a full tile.
        best = min(
            sizes, key=lambda n: length // n * n / axis.width + 2 * (length % n) / SHORT_VECTOR
        )
        return axis._replace(size=best)

    # The loops around the tiles

    def _tiles(self, group: Group, shape: TileShape, kernels: list[MicroKernel]) -> list[Node]:
        tiles = [(axis.member, axis.size) for axis in shape.axes]
        return self.builder.loops(group, tiles, lambda g, at: self.tile(g, shape, at, kernels))

    def _blocked(
        self,
        group: Group,
        shape: TileShape,
        shared: list[Reference],
        strides: Strides,
        kernels: list[MicroKernel],
    ) -> list[Node]:
        """A panel of the shared vectors fits the first cache, and a block of rows the second."""
        rows, lanes = shape.axes
        builder, size = self.builder, strides.element_bytes
        extents = [constant_range(group.image(member)) for member in shape.stream]
        inner = prod(len(extent) for extent in extents[1:] if extent)
        depth = power_of_two_within(
            self.target.l1_bytes / (lanes.size * size * inner * len(shared))
        )
        height = max(power_of_two_within(self.target.l2_bytes / (2 * depth * inner * size)), _ROWS)
        is_deep = extents[0] is None or extents[0].stop - extents[0].start > depth
        blocks = [(rows.member, height)]
        if is_deep:
            blocks.insert(0, (shape.stream[0], depth))

        def panel(group: Group, names: list[str]) -> list[Node]:
            found: list[MicroKernel] = []
            plan = builder.loop(
                group,
                rows.member,
                lambda g, row: self.tile(g, shape, [row, names[-1]], found),
                rows.size,
            )
            kernels.extend(found)
            untiled = extents[1:] if is_deep else extents
            sides = [(Linear.of(extent.start), len(extent)) for extent in untiled if extent]
            if is_deep:
                sides.insert(0, (builder.names.form(names[0]), depth))
            if len(sides) < len(extents):
                return plan
            copies = [
                node
                for kernel in found
                for read in shared
                for node in pack(builder, group, kernel, read, sides)
            ]
            if copies:
                self.applied["packed panels"] = None
            return copies + plan

        return builder.loops(group, [*blocks, (lanes.member, lanes.size)], panel)


def _lanes_and_rows(
    strides: Strides, parallel: list[int], long: list[int]
) -> tuple[int | None, int | None]:
    """The member for the vector lanes, and the one whose iterations share those vectors.

    `long` are the `parallel` members that fill at least a short vector.
    """
    candidates = long if strides.is_vectorizable else []
    for lanes in [k for k in candidates if strides.writes_move(k, Stride.UNIT)]:
        others = [k for k in reversed(parallel) if k != lanes]
        rows = max(others, key=lambda k: len(strides.shared_reads(lanes, k)), default=None)
        shared = [] if rows is None else strides.shared_reads(lanes, rows)
        if all(reference in shared for reference in strides.gathers(lanes)):
            return lanes, rows
        if _sums_a_row_in_each_lane(strides, lanes):
            return lanes, None
    # Failing that, the lanes may be stored one by one, as in a product with one column.
    if candidates and _sums_a_row_in_each_lane(strides, candidates[-1]):
        return candidates[-1], None
    return None, (long or parallel)[-1]


def _sums_a_row_in_each_lane(strides: Strides, lanes: int) -> bool:
    stream, *others = strides.reductions
    moves = {strides.along[stream][reference] for reference in strides.gathers(lanes)}
    return not others and moves - {Stride.ZERO} == {Stride.UNIT}
