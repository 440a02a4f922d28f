"""`linalg.pack`, which cuts a tensor into tiles, and `linalg.unpack`, which joins them again."""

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
    source = Operand(c.RANKED_TENSOR)
    dest = Operand(c.RANKED_TENSOR)
    outer_dims_perm = Attr(c.DENSE_I64_ARRAY, fallback=DenseArrayAttr.get([]))
    inner_dims_pos = Attr(c.DENSE_I64_ARRAY)
    static_inner_tiles = Attr(c.DENSE_I64_ARRAY)
    result = Result(c.RANKED_TENSOR)

    @property
    def destinations(self) -> list[Value]:
        return [self.dest]


class PackOp(RelayoutOp):
    padding_value = OptionalOperand()
    inner_tiles = Operands(c.INDEX)


class UnPackOp(RelayoutOp):
    inner_tiles = Operands(c.INDEX)


_TILING = (
    "(`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos "
    "`inner_tiles` `=` custom<DynamicIndexList>($inner_tiles, $static_inner_tiles) "
    "`into` $dest attr-dict `:` type($source) `->` type($dest)"
)
_RELAYOUT = traits.Trait(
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
def has_static_sizes(op: PackOp | UnPackOp) -> bool:
    return DYNAMIC not in shape_of(op.source) + shape_of(op.dest)


def _tiles(op: PackOp | UnPackOp) -> list[Index]:
    expected = op.static_inner_tiles.values.count(DYNAMIC)
    if expected != len(op.inner_tiles):
        raise op.error(f"expected {expected} dynamic tile sizes, got {len(op.inner_tiles)}")
    return merge_indices(op.inner_tiles, op.static_inner_tiles)


def _are_distinct_axes(axes: Sequence[int], rank: int) -> bool:
    return len(set(axes)) == len(axes) and all(0 <= axis < rank for axis in axes)


def _fault_of_tiling(op: PackOp | UnPackOp, rank: int, packed: tuple[int, ...]) -> str:
    tiles, tiled, order = _tiles(op), op.inner_dims_pos.values, op.outer_dims_perm.values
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


def _verify_tiling(op: PackOp | UnPackOp, plain: Value, packed: Value) -> None:
    outer = list(shape_of(plain))
    if fault := _fault_of_tiling(op, len(outer), shape_of(packed)):
        raise error(op.loc, fault)
    tiles = op.static_inner_tiles.values
    for axis, tile in zip(op.inner_dims_pos.values, tiles):
        outer[axis] = DYNAMIC if DYNAMIC in (outer[axis], tile) else -(-outer[axis] // tile)
    outer = [outer[axis] for axis in op.outer_dims_perm.values] or outer
    expected = TensorType.get([*outer, *tiles], scalar_type(plain))
    if not compatible_shapes(expected, packed.type):
        raise error(
            op.loc, f"expected '{expected}' for the packed domain value, got '{packed.type}'"
        )


@UNPACK.verifier
def verify_unpack(op: UnPackOp) -> None:
    _verify_tiling(op, op.dest, op.source)


@PACK.verifier
def verify_pack(op: PackOp) -> None:
    _verify_tiling(op, op.source, op.dest)
    padding, element = op.padding_value, scalar_type(op.source)
    if padding and padding.type is not element:
        raise op.error(f"expected padding_value has '{element}' but got: '{padding.type}'")
    if padding is None and _has_partial_tile(op):
        raise op.error(
            "invalid tile factor or output size provided. "
            "Only full tiles are supported when padding_value is not set"
        )


def _has_partial_tile(op: PackOp) -> bool:
    """Both a tile's size and the number of tiles must divide the size that is tiled."""
    source = shape_of(op.source)
    counts = dict(zip(op.outer_dims_perm.values or range(len(source)), shape_of(op.dest)))
    for axis, tile in zip(op.inner_dims_pos.values, _tiles(op)):
        divisor = constant_int(tile) or counts[axis]
        if DYNAMIC not in (source[axis], divisor) and divisor and source[axis] % divisor:
            return True
    return False
