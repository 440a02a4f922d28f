"""Tiles of `tensor.pad`: a pad of the part of the source that the tile holds.

    extract_slice (pad %t low[3] high[5]) [%i] [4]
->
    pad (extract_slice %t [%from] [%n]) low[max(3 - %i, 0)] high[4 - %n - low]
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from pyopt.dialects import tensor
from pyopt.dialects.common.shape_casts import cast_to
from pyopt.dialects.common.shapes import static_of, tensor_type, values_in
from pyopt.dialects.common.slices import Slice
from pyopt.dialects.tensor.pad import padded_shape
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Value
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index, split_indices
from pyopt.transforms.conversion.expansion.result_dims import result_size
from pyopt.transforms.structured import slices
from pyopt.transforms.structured.tiling.interface import TILING, Tile, Tileable, unless_empty


@TILING.register(tensor.PAD)
class TileablePad(Tileable):
    op: tensor.PadOp

    @property
    def static_extents(self) -> Sequence[int]:
        return tensor_type(self.op.result).shape

    def extents(self, b: Builder) -> list[Index]:
        sizes = [result_size(b, self.op.result, axis) for axis in range(len(self.static_extents))]
        return [size for size in sizes if size is not None]

    def destinations(self, b: Builder) -> list[Value]:
        sizes = [b.index(n) for n, s in zip(self.extents(b), self.static_extents) if s == DYNAMIC]
        return [b.value(tensor.EMPTY, sizes, result=self.op.result.type)]

    def require_tiles(self, loops: Collection[int]) -> None:
        if self.op.uniform_padding is None:
            raise NotApplicable("its padding is not the same for all elements")

    def build_tile(self, b: Rewriter, box: Slice, destinations: Sequence[Value]) -> Tile:
        op = self.op
        offsets, sizes = list(box.offsets), list(box.sizes)
        lows: list[Index] = [0] * len(sizes)
        highs = list(lows)
        padded_axes: list[int] = []
        for axis, (low, high) in enumerate(zip(op.mixed_low, op.mixed_high)):
            has_low, has_high = constant_int(low) != 0, constant_int(high) != 0
            if not (has_low or has_high):
                continue
            padded_axes.append(axis)
            start, length, extent = (
                offsets[axis],
                sizes[axis],
                slices.folded_size(b, op.source, axis),
            )
            if has_low:
                lows[axis] = slices.greatest(b, 0, slices.subtract(b, low, start))
                start = slices.greatest(b, slices.subtract(b, start, low), 0)
            offsets[axis] = slices.least(b, start, extent)
            left = slices.subtract(b, extent, offsets[axis])
            sizes[axis] = slices.least(b, left, slices.subtract(b, length, lows[axis]))
            if has_low:
                sizes[axis] = slices.greatest(b, sizes[axis], 0)
            if has_high:
                highs[axis] = slices.subtract(
                    b, slices.subtract(b, length, sizes[axis]), lows[axis]
                )
        type = tensor_type(op.result).with_shape(static_of(box.sizes))

        def only_padding() -> list[Value]:
            return [
                b.value(tensor.GENERATE, values_in(box.sizes), result=type, body=op.region.clone())
            ]

        def pad_a_slice() -> Tile:
            part = slices.take_slice(b, op.source, slices.box(offsets, sizes))
            (low, static_low), (high, static_high) = split_indices(lows), split_indices(highs)
            shape = padded_shape(static_of(sizes), static_low.values, static_high.values)
            pad = b.create(
                tensor.PAD,
                part,
                low,
                high,
                static_low=static_low,
                static_high=static_high,
                nofold=op.nofold,
                region=op.region.clone(),
                result=type.with_shape([max(n, m) for n, m in zip(shape, type.shape)]),
            )
            pad.attrs = op.discardable_attrs() | pad.attrs
            return Tile(pad, [cast_to(b, pad.result, type)], [box])

        if 0 in sizes:
            values = only_padding()
            assert values[0].op is not None
            return Tile(values[0].op, values, [box])
        return unless_empty(b, [sizes[axis] for axis in padded_axes], pad_a_slice, only_padding)
