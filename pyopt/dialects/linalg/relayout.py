"""`linalg.pack`, which cuts a tensor into tiles, and `linalg.unpack`, which joins them again.

tensor<6x5xf32>, in tiles of 3 by 2:    tensor<2x3x3x2xf32>, whose last tiles are padded
"""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.linalg.structured import scalar_type, shape_of
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Value
from pyopt.ir.definition import define
from pyopt.ir.diagnostics import error
from pyopt.ir.elements import DenseArrayAttr
from pyopt.ir.fields import Attr, Operand, Operands, OptionalOperand, Result
from pyopt.ir.interfaces import DestinationStyle
from pyopt.ir.types import DYNAMIC, TensorType, compatible_shapes
from pyopt.syntax.index_lists import Index, merge_indices


class RelayoutOp(DestinationStyle):
    """Of `source` and `dest`, one is `plain` and the other `packed`.

    The packed one first counts tiles along each plain dimension, in `outer_order`, and then has
    a dimension within the tile for each of the `tiled_dims`.
    """

    source = Operand(c.RANKED_TENSOR)
    dest = Operand(c.RANKED_TENSOR)
    outer_dims_perm = Attr(c.DENSE_I64_ARRAY, fallback=DenseArrayAttr.get([]))
    inner_dims_pos = Attr(c.DENSE_I64_ARRAY)
    static_inner_tiles = Attr(c.DENSE_I64_ARRAY)
    result = Result(c.RANKED_TENSOR)

    @property
    def destinations(self) -> list[Value]:
        return [self.dest]

    @property
    def plain(self) -> Value:
        raise NotImplementedError

    @property
    def packed(self) -> Value:
        raise NotImplementedError

    @property
    def tiles(self) -> list[Index]:
        raise NotImplementedError

    @property
    def outer_order(self) -> tuple[int, ...]:
        return self.outer_dims_perm.values or tuple(range(len(shape_of(self.plain))))

    @property
    def tiled_dims(self) -> tuple[int, ...]:
        return self.inner_dims_pos.values

    def packed_shape(self, plain: Sequence[int], tiles: Sequence[int]) -> tuple[int, ...]:
        """Any of the sizes may be `DYNAMIC`."""
        counts = list(plain)
        for axis, tile in zip(self.tiled_dims, tiles):
            counts[axis] = DYNAMIC if DYNAMIC in (plain[axis], tile) else -(-plain[axis] // tile)
        return (*[counts[axis] for axis in self.outer_order], *tiles)


class PackOp(RelayoutOp):
    padding_value = OptionalOperand()
    inner_tiles = Operands(c.INDEX)

    @property
    def plain(self) -> Value:
        return self.source

    @property
    def packed(self) -> Value:
        return self.dest

    @property
    def tiles(self) -> list[Index]:
        return merge_indices(self.inner_tiles, self.static_inner_tiles)


class UnPackOp(RelayoutOp):
    inner_tiles = Operands(c.INDEX)

    @property
    def plain(self) -> Value:
        return self.dest

    @property
    def packed(self) -> Value:
        return self.source

    @property
    def tiles(self) -> list[Index]:
        return merge_indices(self.inner_tiles, self.static_inner_tiles)


_TILING = (
    "(`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos "
    "`inner_tiles` `=` custom<DynamicIndexList>($inner_tiles, $static_inner_tiles) "
    "`into` $dest attr-dict `:` type($source) `->` type($dest)"
)
_RELAYOUT = traits.Trait(
    traits.VERIFIES_CONSTANTS,
    traits.NO_EFFECTS,
    traits.type_follows("result", "dest", traits.same_type, "result type matches type of dest"),
)

PACK = define(
    "linalg.pack",
    PackOp,
    f"$source (`padding_value` `(` $padding_value^ `:` type($padding_value) `)`)? {_TILING}",
    _RELAYOUT,
    traits.Named("pack"),
)
UNPACK = define("linalg.unpack", UnPackOp, f"$source {_TILING}", _RELAYOUT, traits.Named("unpack"))


@PACK.speculatable
@UNPACK.speculatable
def has_static_sizes(op: RelayoutOp) -> bool:
    return DYNAMIC not in shape_of(op.source) + shape_of(op.dest)


def _are_distinct_axes(axes: Sequence[int], rank: int) -> bool:
    return len(set(axes)) == len(axes) and all(0 <= axis < rank for axis in axes)


def _fault_of_tiling(op: RelayoutOp) -> str:
    tiles, tiled, order = op.tiles, op.tiled_dims, op.outer_dims_perm.values
    rank, packed = len(shape_of(op.plain)), shape_of(op.packed)
    if any(constant_int(tile) == 0 for tile in tiles):
        return "invalid zero tile factor"
    if not _are_distinct_axes(tiled, rank):
        return "invalid inner_dims_pos vector"
    if not _are_distinct_axes(order, rank):
        return "invalid outer_dims_perm vector"
    if order and len(order) != rank:
        return "outer_dims_perm must be a permutation or empty"
    if len(tiles) > rank:
        return (
            "tiling factors must be less than or equal to "
            "the input rank for pack or output rank for unpack"
        )
    if len(tiles) != len(tiled):
        return "tiling factors must equal the number of dimensions to tile"
    if len(packed) != rank + len(tiles):
        return (
            "packed rank != (unpacked rank + num tiling factors), "
            f"got {len(packed)} != {rank + len(tiles)}"
        )
    if packed[rank:] != op.static_inner_tiles.values:
        return (
            "mismatch in inner tile sizes specified and shaped of tiled dimension "
            "in the packed type"
        )
    return ""


@PACK.verifier
@UNPACK.verifier
def verify_tiling(op: PackOp | UnPackOp) -> None:
    tiles = op.static_inner_tiles.values
    if (count := tiles.count(DYNAMIC)) != len(op.inner_tiles):
        raise op.error(f"expected {count} dynamic tile sizes, got {len(op.inner_tiles)}")
    if fault := _fault_of_tiling(op):
        raise error(op.loc, fault)
    expected = TensorType.get(op.packed_shape(shape_of(op.plain), tiles), scalar_type(op.plain))
    if not compatible_shapes(expected, op.packed.type):
        raise error(
            op.loc, f"expected '{expected}' for the packed domain value, got '{op.packed.type}'"
        )


@PACK.verifier
def verify_padding(op: PackOp) -> None:
    padding, element = op.padding_value, scalar_type(op.source)
    if padding and padding.type is not element:
        raise op.error(f"expected padding_value has '{element}' but got: '{padding.type}'")
    if padding is None and has_partial_tile(op, shape_of(op.source), shape_of(op.dest)):
        raise op.error(
            "invalid tile factor or output size provided. "
            "Only full tiles are supported when padding_value is not set"
        )


def has_partial_tile(op: RelayoutOp, plain: Sequence[int], packed: Sequence[int]) -> bool:
    """Whether these shapes show one: a tile's size, or else their number, leaves a remainder."""
    counts = dict(zip(op.outer_order, packed))
    for axis, tile, size in zip(op.tiled_dims, op.tiles, packed[len(plain) :]):
        divisor = size if size != DYNAMIC else constant_int(tile) or counts[axis]
        if DYNAMIC not in (plain[axis], divisor) and divisor and plain[axis] % divisor:
            return True
    return False
