"""Vectorizes the ops that only move elements: a read, maybe a change of shape, and a write.

    tensor.pad %t low[0] high[%n] { yield %x } : tensor<?xf32> to tensor<8xf32>
->
    vector.transfer_write (vector.mask %m { vector.transfer_read %t, %x }), (tensor.empty)
"""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import linalg, memref, tensor
from pyopt.dialects.common.shapes import shaped_type, tensor_type
from pyopt.dialects.common.slices import without
from pyopt.dialects.linalg.structured import scalar_type, shape_of
from pyopt.dialects.vector.common import Dim, inverse_permutation
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Value
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.conversion.expansion.vector import build
from pyopt.transforms.structured import slices
from pyopt.transforms.structured.pad import outside_padding
from pyopt.transforms.structured.tiling.tensor import TileablePad
from pyopt.transforms.structured.vectorization.space import (
    Options,
    Space,
    origin,
    require_vector_elements,
    vector_dims,
)


def _space_of(value: Value, dims: list[Dim], b: Rewriter, options: Options) -> Space:
    return Space(b, dims, slices.sizes_of(b, value), options)


def _read_all(source: Value, space: Space, padding: Value | None = None) -> Value:
    b, axes = space.b, range(len(space.dims))
    padding = padding or build.poison(b, scalar_type(source))
    return space.read(source, origin(b, source), padding, AffineMap.identity(len(axes)), axes)


def _write_all(value: Value, dest: Value, space: Space) -> list[Value]:
    axes = range(len(space.dims))
    return space.write(value, dest, origin(space.b, dest), AffineMap.identity(len(axes)), axes)


def vectorize_pad(op: tensor.PadOp, b: Rewriter, options: Options) -> None:
    if op.uniform_padding is None:
        raise NotApplicable("its padding is not the same for all elements")
    if any(constant_int(low) != 0 for low in op.mixed_low):
        raise NotApplicable("it pads the start of a dimension")
    require_vector_elements([scalar_type(op.source)])
    dims = vector_dims(shape_of(op.result), options)
    space = Space(b, dims, TileablePad(op, b.context).extents(b.before(op)), options)

    def read_and_write() -> list[Value]:
        source = _space_of(op.source, dims, b, Options())
        read = _read_all(op.source, source, outside_padding(op, b))
        sizes = [
            b.index(n) for n, stated in zip(space.extents, shape_of(op.result)) if stated == DYNAMIC
        ]
        return _write_all(read, b.value(tensor.EMPTY, sizes, result=op.result.type), space)

    space.replace(op, read_and_write)


def _tiled_dims(
    op: linalg.RelayoutOp, outer: Sequence[Dim]
) -> tuple[list[Dim], list[Dim], list[int]]:
    """The unpacked shape, that shape with tiled dimensions split, and its packing permutation."""
    rank = len(op.outer_order)
    tiles = dict(zip(op.tiled_dims, shape_of(op.packed)[rank:]))
    if DYNAMIC in tiles.values() or any(is_scalable for _, is_scalable in outer):
        raise NotApplicable("its tiles are dynamic, or a vector size is scalable")
    require_vector_elements([scalar_type(op.source)])
    plain: list[Dim] = []
    split: list[Dim] = []
    packed_axes: list[int] = []
    for axis in range(rank):
        count = outer[op.outer_order.index(axis)]
        plain.append((count[0] * tiles.get(axis, 1), False))
        split.append(count)
        packed_axes.append(op.outer_order.index(axis))
        if axis in tiles:
            split.append((tiles[axis], False))
            packed_axes.append(rank + op.tiled_dims.index(axis))
    return plain, split, inverse_permutation(packed_axes)


def vectorize_pack(op: linalg.PackOp, b: Rewriter, options: Options) -> None:
    """The vector sizes are those of the outer dimensions of the result."""
    rank = len(op.outer_order)
    outer = vector_dims(shape_of(op.dest)[:rank], options._replace(sizes=options.sizes[:rank]))
    plain, split, order = _tiled_dims(op, outer)
    space = _space_of(op.dest, [split[axis] for axis in order], b.before(op), options)

    def read_and_write() -> list[Value]:
        read = _read_all(op.source, _space_of(op.source, plain, b, Options()), op.padding_value)
        return _write_all(
            build.transpose(b, build.shape_cast(b, read, split), order), op.dest, space
        )

    space.replace(op, read_and_write)


def vectorize_unpack(op: linalg.UnPackOp, b: Rewriter, options: Options) -> None:
    """The vector sizes are those of the source."""
    dims = vector_dims(shape_of(op.source), options)
    plain, split, order = _tiled_dims(op, dims[: len(op.outer_order)])
    if dims != [split[axis] for axis in order]:
        raise NotApplicable("the last vector sizes are not those of its tiles")
    space = _space_of(op.source, dims, b.before(op), options)

    def read_and_write() -> list[Value]:
        read = build.transpose(b, _read_all(op.source, space), inverse_permutation(order))
        return _write_all(
            build.shape_cast(b, read, plain), op.dest, _space_of(op.dest, plain, b, Options())
        )

    space.replace(op, read_and_write)


def vectorize_insert_slice(op: tensor.InsertSliceOp, b: Rewriter, options: Options) -> None:
    if not op.slice.has_unit_strides():
        raise NotApplicable("it has strides")
    require_vector_elements([scalar_type(op.source)])
    dims = vector_dims(shape_of(op.source), options)
    space, rank = _space_of(op.source, dims, b.before(op), options), tensor_type(op.dest).rank
    kept = AffineMap.selecting(rank, without(range(rank), op.dropped_dims))

    def read_and_write() -> list[Value]:
        read, offsets = _read_all(op.source, space), [b.index(n) for n in op.mixed_offsets]
        return space.write(read, op.dest, offsets, kept, range(len(dims)))

    space.replace(op, read_and_write)


def vectorize_copy(op: memref.CopyOp, b: Rewriter, options: Options) -> None:
    if not (shaped_type(op.source).has_rank and shaped_type(op.target).has_rank):
        raise NotApplicable("an operand has no rank")
    require_vector_elements([scalar_type(op.source)])
    dims = vector_dims(shape_of(op.source), options)
    space = _space_of(op.source, dims, b.before(op), options)
    space.replace(op, lambda: _write_all(_read_all(op.source, space), op.target, space))
