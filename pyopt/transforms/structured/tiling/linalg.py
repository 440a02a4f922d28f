"""Tiles of structured ops: the same op, on the slice of each operand that the tile touches.

    linalg.conv_1d ins(%in, %w) outs(%out)
->
    linalg.conv_1d ins(%in[%i] [%n + %k - 1], %w[0] [%k]) outs(%out[%i] [%n])
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from pyopt.dialects import linalg
from pyopt.dialects.common.slices import Slice
from pyopt.dialects.linalg.structured import shape_of
from pyopt.ir.affine_expr import AffineDim, AffineExpr, constant, dim
from pyopt.ir.affine_simplify import coefficients
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation, Value
from pyopt.ir.layouts import strides_and_offset
from pyopt.ir.types import MemRefType, ShapedType, TensorType
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index
from pyopt.transforms.structured import order, slices
from pyopt.transforms.structured.tiling import relayout
from pyopt.transforms.structured.tiling.interface import (
    TILING,
    Tile,
    Tileable,
    maybe_empty,
    unless_empty,
)

TILING.register(linalg.PACK)(relayout.TileablePack)
TILING.register(linalg.UNPACK)(relayout.TileableUnPack)


def loops_in(subscript: AffineExpr) -> set[int]:
    return {part.position for part in subscript.walk() if isinstance(part, AffineDim)}


def is_window(subscript: AffineExpr, num_loops: int) -> bool:
    """Whether it is a sum like `2 * i + j + 1`, with no negative coefficient."""
    factors = coefficients(subscript, num_loops, 0)
    return factors is not None and min(factors) >= 0 and any(factors[:-1])


def _require_sliceable(op: Operation) -> None:
    for type in op.operand_types:
        if isinstance(type, ShapedType) and not type.has_rank:
            raise NotApplicable("an operand has no rank")
        if isinstance(type, MemRefType) and strides_and_offset(type) is None:
            raise NotApplicable(f"'{type}' is not strided, so it has no subviews")


def _on_slices(b: Builder, op: linalg.DestinationOp, operands: list[Value]) -> Operation:
    types = [part.type for part in operands[len(op.ins) :] if isinstance(part.type, TensorType)]
    regions = [region.clone() for region in op.regions]
    tiled: Operation = op.definition.create(op.loc, operands, types, op.attrs, regions)
    return b.insert(tiled)


@TILING.register(*linalg.STRUCTURED_OPS)
class TileableStructured(Tileable):
    op: linalg.StructuredOp

    @property
    def static_extents(self) -> Sequence[int]:
        return self.op.loop_sizes()

    def extents(self, b: Builder) -> list[Index]:
        shapes = [slices.sizes_of(b, operand) for operand in self.op.operands]
        return [sizes[0] for sizes in self.op.sizes_by_loop(shapes)]

    def is_reduction(self, loop: int) -> bool:
        return self.op.iterators()[loop] == "reduction"

    def result_loops(self, result: int) -> Sequence[int | None]:
        return self.op.maps()[len(self.op.ins) + result].dim_positions()

    def reads_destination(self, result: int) -> bool:
        return not order.overwrites(self.op, result, self.context)

    def require_tiles(self, loops: Collection[int]) -> None:
        _require_sliceable(self.op)
        for subscript in [result for map in self.op.maps() for result in map.results]:
            used = loops_in(subscript)
            if used & {*loops} and not is_window(subscript, self.op.num_loops()):
                raise NotApplicable(
                    f"the subscript {subscript} does not shift with a tile's offset"
                )
        if 0 in self.static_extents:
            raise NotApplicable("it has no iterations")

    def require_order(self, loops: Sequence[int]) -> None:
        order.require_order(self.op, loops, self.context)

    def require_independent(self) -> None:
        order.require_private_outputs(self.op, self.context)

    def require_result_tiles(self, result: int) -> None:
        op = self.op
        if not op.maps()[len(op.ins) + result].is_projected_permutation:
            raise NotApplicable(f"result #{result} is not indexed by distinct loops")
        for other in range(op.num_inits):
            is_shared = {*order.loops_onto_one_element(op, other)} & {*self.result_loops(result)}
            if (
                is_shared
                and order.init_argument(op, other).users
                and not order.reduction_into(op, other)
            ):
                raise NotApplicable(f"result #{result} may depend on the running value of #{other}")

    def build_tile(self, b: Rewriter, box: Slice, destinations: Sequence[Value]) -> Tile:
        op, maps = self.op, self.op.maps()
        wholes = [*op.ins, *destinations]
        compound = [e for map in maps for e in map.results if not isinstance(e, AffineDim)]
        if not any(is_window(subscript, op.num_loops()) for subscript in compound):
            return self._build(b, box, wholes)
        # The window of an empty tile need not lie inside its operand.
        first = len(op.ins)
        places = (
            [
                self._place(b, box, k, wholes[k], may_be_empty=True)
                for k in range(first, len(wholes))
            ]
            if op.results
            else []
        )
        return unless_empty(
            b,
            box.sizes,
            lambda: self._build(b, box, wholes, places),
            lambda: [slices.take_slice(b, *pair) for pair in zip(destinations, places)],
        )

    def _build(
        self, b: Rewriter, box: Slice, wholes: list[Value], known: Sequence[Slice] = ()
    ) -> Tile:
        op, first = self.op, len(self.op.ins)
        places = [
            self._place(b, box, k, w) for k, w in enumerate(wholes[: len(wholes) - len(known)])
        ]
        places += known
        # An input that no loop indexes is the same for every tile.
        is_kept = [
            not any(map(loops_in, indexing.results)) and (k < first or not op.results)
            for k, indexing in enumerate(op.maps())
        ]
        parts = [
            whole if kept else slices.take_slice(b, whole, place)
            for whole, place, kept in zip(wholes, places, is_kept)
        ]
        tiled = _on_slices(b, op, parts)
        with b.insertion_guard():
            for index in tiled.children():
                if isinstance(index, linalg.IndexOp):
                    _shift(index, box.offsets[index.dim.value], b)
        return Tile(tiled, tiled.results, places[first:])

    def _place(
        self, b: Builder, box: Slice, position: int, whole: Value, may_be_empty: bool = False
    ) -> Slice:
        offsets: list[Index] = []
        sizes: list[Index] = []
        count = self.op.num_loops()
        for axis, subscript in enumerate(self.op.maps()[position].results):
            if isinstance(subscript, AffineDim):
                offset = slices.apply(b, lambda start: start, [box.offsets[subscript.position]])
                size = box.sizes[subscript.position]
            elif is_window(subscript, count):
                start = subscript - subscript.substitute([constant(0)] * count, ())
                last = subscript.substitute([dim(loop) - 1 for loop in range(count)], ())
                offset = slices.apply(b, lambda *_: start, box.offsets)  # noqa: B023
                size = slices.apply(b, lambda *_: last + 1, box.sizes)  # noqa: B023
                if may_be_empty and maybe_empty(box.sizes, self.context):
                    extent = slices.folded_size(b, whole, axis)
                    offset = slices.least(b, offset, extent)
                    size = slices.least(b, size, slices.subtract(b, extent, offset))
                    size = slices.greatest(b, size, 0)
            else:
                offset, size = 0, slices.folded_size(b, whole, axis)
            offsets.append(offset)
            sizes.append(size)
        return slices.box(offsets, sizes)


def _shift(index: linalg.IndexOp, offset: Index, b: Rewriter) -> None:
    if constant_int(offset) != 0:
        shifted = b.after(index).index(slices.add(b, index.result, offset))
        b.replace_uses(index.result, shifted, lambda user: user is not shifted.op)


@TILING.register(linalg.SOFTMAX)
class TileableSoftmax(Tileable):
    op: linalg.SoftmaxOp

    @property
    def static_extents(self) -> Sequence[int]:
        return shape_of(self.op.input)

    def extents(self, b: Builder) -> list[Index]:
        return slices.sizes_of(b, self.op.input)

    def require_tiles(self, loops: Collection[int]) -> None:
        _require_sliceable(self.op)
        if self.op.dimension.value in loops:
            raise NotApplicable(
                f"each element depends on all of dimension {self.op.dimension.value}"
            )
        if not self.op.results and self.op.input is not self.op.output:
            order.require_no_alias(self.op.input, self.op.output, self.context)

    def build_tile(self, b: Rewriter, box: Slice, destinations: Sequence[Value]) -> Tile:
        parts = [slices.take_slice(b, whole, box) for whole in (self.op.input, *destinations)]
        tiled = _on_slices(b, self.op, parts)
        return Tile(tiled, tiled.results, [box])
