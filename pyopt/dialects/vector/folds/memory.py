"""Folds of transfers, loads and stores."""

from __future__ import annotations

from functools import cache

from pyopt.dialects.common.chains import updates
from pyopt.dialects.common.shape_casts import (
    cast_source,
    fold_memref_casts,
    sharper_source,
)
from pyopt.dialects.common.shapes import ShapeCast, memref_type
from pyopt.dialects.vector.accesses import access_same_elements, are_disjoint
from pyopt.dialects.vector.known import uniform_mask
from pyopt.dialects.vector.memory import LOAD, MASKEDLOAD, MASKEDSTORE, STORE, AccessOp
from pyopt.dialects.vector.transfers import (
    TRANSFER_READ,
    TRANSFER_WRITE,
    TransferOp,
    TransferReadOp,
    TransferWriteOp,
)
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.constants import constant_int, constant_of, uniform_of
from pyopt.ir.definition import assign
from pyopt.ir.layouts import has_unit_last_stride
from pyopt.ir.types import DYNAMIC, ShapedType
from pyopt.rewrite.folding import FoldResult
from pyopt.rewrite.matching import needs_operand_from


@TRANSFER_READ.fold
@needs_operand_from(TRANSFER_WRITE)
def read_after_write(op: TransferReadOp) -> FoldResult:
    """read(write(v, t[i])[i]) -> v, looking past writes elsewhere"""
    if op.base.op is None or op.masking_op:
        return None
    for write in updates(op.base, TRANSFER_WRITE, lambda write: write.base):
        if not are_disjoint(write, op):
            is_read_back = access_same_elements(write, op) and not write.may_be_out_of_bounds
            return write.vector if is_read_back and _masks_agree(write, op) else None
    return None


def _masks_agree(write: TransferWriteOp, read: TransferReadOp) -> bool:
    """Whether the lanes that the read masks off are padded with what was written."""
    if read.mask is None:
        return write.mask is None
    padding = constant_of(read.padding)
    is_padding = padding is not None and uniform_of(write.vector) is padding
    return is_padding and write.mask in (None, read.mask)


@TRANSFER_WRITE.fold
@needs_operand_from(TRANSFER_READ)
def write_of_whole_tensor(op: TransferWriteOp) -> FoldResult:
    """write(read(a), b) -> a, if the vector is all of both tensors"""
    read = op.vector.defined_by(TRANSFER_READ)
    if read is None or op.updated is None or read.base.type is not op.base.type:
        return None
    return read.base if _is_whole(read) and _is_whole(op) else None


def _is_whole(op: TransferOp) -> bool:
    vector = op.vector_type
    if (
        vector.shape != op.base_type.shape
        or vector.is_scalable
        or op.is_masked
        or op.may_be_out_of_bounds
    ):
        return False
    return op.permutation_map.is_identity and all(constant_int(i) == 0 for i in op.indices)


@TRANSFER_WRITE.fold
@needs_operand_from(TRANSFER_READ)
def write_after_read(op: TransferWriteOp) -> FoldResult:
    """write(read(t[i]), t[i]) -> t"""
    read = op.vector.defined_by(TRANSFER_READ)
    if read is None or op.updated is None or read.base is not op.base:
        return None
    is_masked = read.is_masked or op.is_masked
    return op.base if access_same_elements(read, op) and not is_masked else None


@TRANSFER_READ.fold
@TRANSFER_WRITE.fold
def infer_in_bounds(op: TransferOp) -> FoldResult:
    """Mark the dimensions that constants show to fit, and broadcast ones once all others do."""
    known = op.in_bounds_flags
    if all(known) or _has_only_dynamic_axes(op.base_type, op.permutation_map):
        return None
    axes = op.permutation_map.dim_positions()
    if None not in axes and not any(map(constant_of, op.indices)):
        return None
    fits = {
        axis: is_known or op.fits_statically(axis)
        for axis, is_known in zip(axes, known)
        if axis is not None
    }
    flags = [
        is_known or (all(fits.values()) if axis is None else fits[axis])
        for axis, is_known in zip(axes, known)
    ]
    if flags == known:
        return None
    assign(op, in_bounds=flags)
    return op


@cache
def _has_only_dynamic_axes(base: ShapedType, permutation_map: AffineMap) -> bool:
    """Then nothing can be shown to fit, and the indices need no look."""
    axes = permutation_map.dim_positions()
    return all(axis is not None and base.shape[axis] == DYNAMIC for axis in axes)


@TRANSFER_READ.fold
@TRANSFER_WRITE.fold
def drop_full_mask(op: TransferOp) -> FoldResult:
    """A mask with every lane set is no mask."""
    if op.mask is None or not uniform_mask(op.mask):
        return None
    assign(op, mask=None)
    return op


TRANSFER_READ.fold(fold_memref_casts)
TRANSFER_WRITE.fold(fold_memref_casts)
MASKEDLOAD.fold(fold_memref_casts)
MASKEDSTORE.fold(fold_memref_casts)


@LOAD.fold
@STORE.fold
def access_through_cast(op: AccessOp) -> FoldResult:
    """load(cast(m)) -> load(m), unless only the cast says that the last stride is 1"""
    source = cast_source(op.base)
    if source is None:
        return None
    before, after = memref_type(source), memref_type(op.base)
    is_needed = has_unit_last_stride(after) and not has_unit_last_stride(before)
    return None if is_needed else fold_memref_casts(op)


@TRANSFER_READ.fold
@needs_operand_from(ShapeCast)
def read_through_cast(op: TransferReadOp) -> FoldResult:
    """read(cast(t)) -> read(t), if the cast only forgets sizes"""
    source = sharper_source(op.base)
    if source is None:
        return None
    assign(op, base=source)
    return op
