"""`pack` and `unpack` cancel, and get static types."""

from __future__ import annotations

from pyopt.dialects import linalg, tensor
from pyopt.dialects.common.shape_casts import cast_to, join_shapes, rebuild, sharpen, sharper_source
from pyopt.dialects.common.shapes import static_of, tensor_type
from pyopt.dialects.common.slices import same_index
from pyopt.dialects.linalg.relayout import has_partial_tile
from pyopt.dialects.linalg.structured import shape_of
from pyopt.ir.core import Value
from pyopt.ir.interfaces import DestinationStyle
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import split_indices


@linalg.PACK.pattern
@linalg.UNPACK.pattern
def absorb_casts(op: linalg.RelayoutOp, rewriter: Rewriter) -> PatternResult:
    """pack(cast(t)) into cast(d) -> cast(pack(t) into d), with the tile sizes that d states"""
    sharper = {value: sharper_source(value) or value for value in (op.source, op.dest)}
    if all(old is new for old, new in sharper.items()):
        return None
    plain, packed = shape_of(sharper[op.plain]), shape_of(sharper[op.packed])
    stated = packed[len(plain) :]
    if 0 in stated or join_shapes(op.packed_shape(plain, stated), packed) is None:
        return None
    needs_full_tiles = isinstance(op, linalg.PackOp) and op.padding_value is None
    if needs_full_tiles and has_partial_tile(op, plain, packed):
        return None
    tiles = [tile if size == DYNAMIC else size for tile, size in zip(op.tiles, stated)]
    fields = dict(zip(("inner_tiles", "static_inner_tiles"), split_indices(tiles)))
    source, dest = sharper[op.source], sharper[op.dest]
    return sharpen(rewriter, op, dest.type, source=source, dest=dest, **fields)


# Round trips


def _undoes(op: linalg.RelayoutOp, inner: linalg.RelayoutOp) -> bool:
    if (op.outer_order, op.tiled_dims) != (inner.outer_order, inner.tiled_dims):
        return False
    return inner.source.type is op.dest.type and all(map(same_index, op.tiles, inner.tiles))


@linalg.PACK.pattern
def pack_of_unpack(op: linalg.PackOp, rewriter: Rewriter) -> PatternResult:
    """pack(unpack(t)) -> t, unless padding takes the place of some elements"""
    unpack = op.source.defined_by(linalg.UNPACK)
    return unpack.source if unpack and op.padding_value is None and _undoes(op, unpack) else None


@linalg.UNPACK.pattern
def simplify_unpack(op: linalg.UnPackOp, rewriter: Rewriter) -> PatternResult:
    """As in MLIR, the unpack of a pack either cancels it or stays as it is."""
    if pack := op.source.defined_by(linalg.PACK):
        return unpack_of_pack(op, pack)
    return (
        unpack_over_update(op, rewriter)
        or unpack_into_slice(op, rewriter)
        or share_untiled_sizes(op, rewriter)
    )


def unpack_of_pack(op: linalg.UnPackOp, pack: linalg.PackOp) -> Value | None:
    """unpack(pack(t)) into d -> t, unless d may be shorter and cut off part of the last tile"""
    if pack.padding_value is not None or not _undoes(op, pack):
        return None
    is_whole = all(_has_size_of(op.dest, pack.source, axis) for axis in op.tiled_dims)
    return pack.source if is_whole else None


def _has_size_of(dest: Value, model: Value, axis: int) -> bool:
    """The two have one type."""
    if dest is model or shape_of(dest)[axis] != DYNAMIC:
        return True
    empty = dest.defined_by(tensor.EMPTY)
    size = empty.result_sizes[axis] if empty else None
    query = size.defined_by(tensor.DIM) if isinstance(size, Value) else None
    return query is not None and query.source is model and query.dimension == axis


# Simpler operands


@linalg.PACK.pattern
def drop_padding(op: linalg.PackOp, rewriter: Rewriter) -> PatternResult:
    """pack(t) with x -> pack(t), if all tiles are full"""
    plain, packed = shape_of(op.source), shape_of(op.dest)
    is_static = DYNAMIC not in [*[plain[axis] for axis in op.tiled_dims], *static_of(op.tiles)]
    if op.padding_value is None or not is_static or has_partial_tile(op, plain, packed):
        return None
    return rewriter.update(op, padding_value=None)


def unpack_over_update(op: linalg.UnPackOp, rewriter: Rewriter) -> PatternResult:
    """unpack(t) into (fill(x) into d) -> unpack(t) into d, as it overwrites every element"""
    update = op.dest.op
    if not isinstance(update, DestinationStyle):
        return None
    return rewriter.update(op, dest=update.destinations[op.dest.index])


def unpack_into_slice(op: linalg.UnPackOp, rewriter: Rewriter) -> PatternResult:
    """extract_slice(unpack(t) into d) -> unpack(t) into extract_slice(d), if it only trims tiles"""
    cut = next(iter(op.result.users)) if op.result.has_one_use() else None
    if not isinstance(cut, tensor.ExtractSliceOp) or cut.dropped_dims or len(cut.operands) > 1:
        return None
    if not (cut.slice.starts_at_origin() and cut.slice.has_unit_strides()):
        return None
    if cut.parent is not op.parent and not cut.slice.is_inside(shape_of(op.dest)):
        return None  # it may be in bounds only when its block runs
    needed = op.packed_shape(shape_of(cut.result), static_of(op.tiles))
    if DYNAMIC in needed or needed != shape_of(op.source):
        return None
    dest = rebuild(rewriter, cut, cut.result_types, source=op.dest).result
    rewriter.replace(cut, rebuild(rewriter, op, cut.result_types, dest=dest))
    rewriter.erase(op)
    return True


@linalg.PACK.pattern
def share_untiled_sizes(op: linalg.RelayoutOp, rewriter: Rewriter) -> PatternResult:
    """pack(t : ?x8) into 3x2x4 -> pack(cast(t) : 3x8) into 3x2x4"""
    plain, packed = list(shape_of(op.plain)), list(shape_of(op.packed))
    for position, axis in enumerate(op.outer_order):
        if axis not in op.tiled_dims:  # `DYNAMIC` is below every size, so `max` finds a static one
            plain[axis] = packed[position] = max(plain[axis], packed[position])
    shapes = [plain, packed] if isinstance(op, linalg.PackOp) else [packed, plain]
    source, dest = (
        cast_to(rewriter, value, tensor_type(value).with_shape(shape))
        for value, shape in zip([op.source, op.dest], shapes)
    )
    if source is op.source and dest is op.dest:
        return None
    return sharpen(rewriter, op, dest.type, source=source, dest=dest)
