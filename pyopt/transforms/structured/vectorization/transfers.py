"""Patterns that fold slices and pads into vector transfers.

transfer_read (extract_slice %t [%i] [8]) [%j]    ->    transfer_read %t [%i + %j]
"""

from __future__ import annotations

from typing import Any, Final

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import tensor, vector
from pyopt.dialects.common.shape_casts import cast_to, rebuild
from pyopt.dialects.common.slices import without
from pyopt.dialects.linalg.structured import scalar_type, shape_of
from pyopt.dialects.tensor.slicing import TensorSlice
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Value
from pyopt.ir.patterns import PatternSet
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.structured import slices
from pyopt.transforms.structured.pad import outside_padding

FOLD_SLICES_INTO_TRANSFERS: Final = PatternSet()
FOLD_PADS_INTO_TRANSFERS: Final = PatternSet()


def _in_whole(op: vector.TransferOp, slice: TensorSlice, b: Rewriter) -> dict[str, Any]:
    """The indices and map that make a transfer on a slice access the sliced tensor instead."""
    indices, rank = slice.mixed_offsets, slice.whole_type.rank
    kept = without(range(rank), slice.dropped_dims)
    for axis, index in zip(kept, op.indices):
        indices[axis] = slices.apply(
            b, lambda start, index: start + index, [], indices[axis], index
        )
    map = op.permutation_map.compose(AffineMap.selecting(rank, kept))
    return {"indices": [b.index(index) for index in indices], "permutation_map": map}


@FOLD_SLICES_INTO_TRANSFERS.add(vector.TRANSFER_READ)
def read_of_slice(op: vector.TransferReadOp, b: Rewriter) -> PatternResult:
    """read(extract_slice(t)) -> read(t), if it stays inside the slice"""
    slice = op.base.defined_by(tensor.EXTRACT_SLICE)
    if slice is None or op.may_be_out_of_bounds or not slice.slice.has_unit_strides():
        return None
    return b.update(op, base=slice.source, **_in_whole(op, slice, b.before(op.masking_op or op)))


@FOLD_SLICES_INTO_TRANSFERS.add(tensor.INSERT_SLICE)
def insertion_of_write(op: tensor.InsertSliceOp, b: Rewriter) -> PatternResult:
    """insert_slice(write(v, x), t) -> write(v, t), if v is all of x"""
    write = op.source.defined_by(vector.TRANSFER_WRITE)
    if write is None or write.mask or write.may_be_out_of_bounds or not op.slice.has_unit_strides():
        return None
    if write.extents() != tuple([(size, False) for size in shape_of(op.source)]):
        return None
    return rebuild(b, write, op.result_types, base=op.dest, **_in_whole(write, op, b))


def _pads_only_ends(value: Value) -> tensor.PadOp | None:
    pad = value.defined_by(tensor.PAD)
    if pad is None or pad.uniform_padding is None:
        return None
    return pad if all(constant_int(low) == 0 for low in pad.mixed_low) else None


def _checked_flags(op: vector.TransferOp, pad: tensor.PadOp) -> list[bool] | None:
    """`in_bounds` for the source of the pad. None if a padded dimension cannot be checked."""
    axes = op.permutation_map.dim_positions()
    padded = {axis for axis, high in enumerate(pad.mixed_high) if constant_int(high) != 0}
    if (
        op.is_masked
        or op.may_be_out_of_bounds
        or not padded <= {*axes}
        or op.vector_type.element is not scalar_type(pad.source)
    ):
        return None
    return [axis is None for axis in axes]


@FOLD_PADS_INTO_TRANSFERS.add(vector.TRANSFER_READ)
def read_of_pad(op: vector.TransferReadOp, b: Rewriter) -> PatternResult:
    """read(pad(t) with x) -> read(t) with the padding x"""
    pad = _pads_only_ends(op.base)
    flags = _checked_flags(op, pad) if pad else None
    if pad is None or flags is None:
        return None
    return b.update(op, base=pad.source, padding=outside_padding(pad, b), in_bounds=flags)


@FOLD_PADS_INTO_TRANSFERS.add(tensor.EXTRACT_SLICE)
def trimmed_write_into_pad(op: tensor.ExtractSliceOp, b: Rewriter) -> PatternResult:
    """extract_slice(write(v, pad(t))) -> write(v, t), if the slice takes just t's part"""
    write = op.source.defined_by(vector.TRANSFER_WRITE)
    pad = _pads_only_ends(write.base) if write else None
    if write is None or pad is None or (flags := _checked_flags(write, pad)) is None:
        return None
    if op.dropped_dims or not (op.slice.starts_at_origin() and op.slice.has_unit_strides()):
        return None
    bounds = Bounds(b.context.assumptions)
    if any(
        bounds.of(size) != bounds.dim(pad.source, axis) for axis, size in enumerate(op.mixed_sizes)
    ):
        return None
    trimmed = rebuild(b, write, [pad.source.type], base=pad.source, in_bounds=flags)
    return cast_to(b, trimmed.result, op.result.type)
