"""Tiles of `linalg.pack` and `linalg.unpack`.

A pack's loops run over its inner tiles, and an unpack's over its elements. If an unpack's tile
is not aligned to the inner tiles, it unpacks each inner tile that it touches and slices the result.
"""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import linalg
from pyopt.dialects.common.shape_casts import rebuild
from pyopt.dialects.common.slices import Slice
from pyopt.dialects.linalg.structured import scalar_type, shape_of
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Value
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index
from pyopt.transforms.structured import slices
from pyopt.transforms.structured.tiling.interface import Tile, Tileable, maybe_empty


def _times(b: Builder, count: Index, tile: Index) -> Index:
    return slices.apply(b, lambda count, tile: count * tile, [count], tile)


class TileablePack(Tileable):
    op: linalg.PackOp

    @property
    def static_extents(self) -> Sequence[int]:
        return shape_of(self.op.dest)[: len(self.op.outer_order)]

    def extents(self, b: Builder) -> list[Index]:
        return slices.sizes_of(b, self.op.dest)[: len(self.op.outer_order)]

    def result_loops(self, result: int) -> Sequence[int | None]:
        return [*range(len(self.op.outer_order)), *[None] * len(self.op.tiled_dims)]

    def build_tile(self, b: Rewriter, box: Slice, destinations: Sequence[Value]) -> Tile:
        op, tiles = self.op, dict(zip(self.op.tiled_dims, self.op.tiles))
        offsets: list[Index] = []
        sizes: list[Index] = []
        for axis, extent in enumerate(slices.sizes_of(b, op.source)):
            loop = op.outer_order.index(axis)
            offset, size = box.offsets[loop], box.sizes[loop]
            if axis in tiles:
                offset, size = _times(b, offset, tiles[axis]), _times(b, size, tiles[axis])
                if op.padding_value is not None:
                    size = slices.least(b, size, slices.subtract(b, extent, offset))
                    if maybe_empty([box.sizes[loop]], b.context):
                        size = slices.greatest(b, size, 0)
            offsets.append(offset)
            sizes.append(size)
        source = slices.take_slice(b, op.source, slices.box(offsets, sizes))
        place = slices.box([*box.offsets, *[0] * len(tiles)], [*box.sizes, *op.tiles])
        dest = slices.take_slice(b, destinations[0], place)
        tiled = rebuild(b, op, [dest.type], source=source, dest=dest)
        return Tile(tiled, tiled.results, [place])


class TileableUnPack(Tileable):
    op: linalg.UnPackOp

    @property
    def static_extents(self) -> Sequence[int]:
        return shape_of(self.op.dest)

    def extents(self, b: Builder) -> list[Index]:
        return slices.sizes_of(b, self.op.dest)

    def build_tile(self, b: Rewriter, box: Slice, destinations: Sequence[Value]) -> Tile:
        op = self.op
        firsts, counts = list(box.offsets), list(box.sizes)  # of inner tiles
        skipped: list[Index] = [0] * len(counts)
        unpacked = list(box.sizes)
        for axis, tile in zip(op.tiled_dims, op.tiles):
            offset, size = box.offsets[axis], box.sizes[axis]
            firsts[axis] = slices.apply(b, lambda at, tile: at // tile, [offset], tile)
            if self._starts_a_tile(offset, tile):
                counts[axis] = self._count(b, size, tile)
                continue
            skipped[axis] = slices.apply(b, lambda at, tile: at % tile, [offset], tile)
            counts[axis] = slices.apply(
                b, lambda at, n, tile: (at + n - 1) // tile - at // tile + 1, [offset, size], tile
            )
            if maybe_empty([size], b.context):
                counts[axis] = slices.least(b, counts[axis], size)
            unpacked[axis] = _times(b, counts[axis], tile)
        place = slices.box(
            [*[firsts[axis] for axis in op.outer_order], *[0] * len(op.tiles)],
            [*[counts[axis] for axis in op.outer_order], *op.tiles],
        )
        source = slices.take_slice(b, op.source, place)
        is_aligned = unpacked == box.sizes and not any(skipped)
        if is_aligned:
            dest = slices.take_slice(b, destinations[0], box)
        else:
            dest = slices.empty_tensor(b, unpacked, scalar_type(op.dest))
        tiled = rebuild(b, op, [dest.type], source=source, dest=dest)
        if is_aligned:
            return Tile(tiled, tiled.results, [box])
        return Tile(
            tiled, [slices.take_slice(b, tiled.result, slices.box(skipped, box.sizes))], [box]
        )

    def _starts_a_tile(self, offset: Index, tile: Index) -> bool:
        bounds, size = Bounds(self.context.assumptions), constant_int(tile)
        if size is None:
            return constant_int(offset) == 0
        return bounds.proves(bounds.of(offset) % size <= 0)

    def _count(self, b: Builder, size: Index, tile: Index) -> Index:
        bounds = Bounds(self.context.assumptions)
        if bounds.proves(bounds.of(size) <= bounds.of(tile)) and not maybe_empty(
            [size], self.context
        ):
            return 1
        return slices.apply(b, lambda size, tile: size.ceildiv(tile), [size], tile)
