"""Patterns for transfers on tensors: forwarding a write to a read, and dropping dead writes."""

from __future__ import annotations

from pyopt.dialects import tensor
from pyopt.dialects.common.chains import updates
from pyopt.dialects.common.shape_casts import absorb_tensor_casts
from pyopt.dialects.common.shapes import ShapeCast
from pyopt.dialects.common.slices import same_index
from pyopt.dialects.vector.accesses import access_same_elements, are_disjoint, have_same_start
from pyopt.dialects.vector.common import dims_of, inverse_permutation, vector_of
from pyopt.dialects.vector.shapes import BROADCAST, TRANSPOSE
from pyopt.dialects.vector.transfers import (
    TRANSFER_READ,
    TRANSFER_WRITE,
    TransferReadOp,
    TransferWriteOp,
)
from pyopt.ir.constants import constant_int
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.matching import needs_operand_from
from pyopt.rewrite.rewriter import Rewriter


@TRANSFER_READ.pattern
@needs_operand_from(TRANSFER_WRITE)
def read_of_written_chunk(op: TransferReadOp, rewriter: Rewriter) -> PatternResult:
    """read(write(v, t[i])[i]) -> transpose(broadcast(v)), if both span the same elements"""
    write = op.base.defined_by(TRANSFER_WRITE)
    if write is None or not have_same_start(write, op) or write.extents() != op.extents():
        return None
    for transfer in (write, op):
        is_plain = transfer.vector_type.element is transfer.base_type.element
        if transfer.is_masked or transfer.may_be_out_of_bounds or not is_plain:
            return None
    read_axes = op.permutation_map.dim_positions()
    written_axes = write.permutation_map.dim_positions()
    if not set(written_axes) <= set(read_axes):
        return None
    # The dimensions of the result in the order of the broadcast: those not written first.
    order = [place for place, axis in enumerate(read_axes) if axis not in written_axes]
    order += [read_axes.index(axis) for axis in written_axes]
    type = op.vector_type
    spread = vector_of([dims_of(type)[place] for place in order], type.element)
    repeated = rewriter.value(BROADCAST, write.vector, vector=spread)
    return rewriter.value(TRANSPOSE, repeated, permutation=inverse_permutation(order), result=type)


@TRANSFER_WRITE.pattern
@needs_operand_from(ShapeCast)
def write_into_cast(op: TransferWriteOp, rewriter: Rewriter) -> PatternResult:
    """write(v, cast(t)) -> cast(write(v, t)), if the cast only forgets sizes"""
    return None if op.masking_op else absorb_tensor_casts(op, rewriter)


@TRANSFER_WRITE.pattern
@needs_operand_from(TRANSFER_WRITE)
def write_after_write(op: TransferWriteOp, rewriter: Rewriter) -> PatternResult:
    """write(y, write(x, t[i])[i]) -> write(y, t[i]), looking past writes elsewhere"""
    if op.masking_op:
        return None
    later = op
    for earlier in updates(op.base, TRANSFER_WRITE, lambda write: write.base):
        if earlier is not op and access_same_elements(earlier, op) and earlier.mask is op.mask:
            return rewriter.update(later, base=earlier.base)
        if not (are_disjoint(earlier, op) and earlier.result.has_one_use()):
            break
        later = earlier
    return None


@tensor.INSERT_SLICE.pattern
def write_into_destination(op: tensor.InsertSliceOp, rewriter: Rewriter) -> PatternResult:
    """insert_slice(slice(write(v, t)), d) -> insert_slice(write(v, slice(d)), d)

    If the write fills `t`, it may as well go to where its result ends up, which needs no copy.
    """
    slice = op.source.defined_by(tensor.EXTRACT_SLICE)
    write = slice.source.defined_by(TRANSFER_WRITE) if slice else None
    if slice is None or write is None or not _fills_base(write):
        return None
    if not (slice.result.has_one_use() and write.result.has_one_use()):
        return None
    taken, put = slice.slice, op.slice
    if not (taken.starts_at_origin() and taken.has_unit_strides() and put.has_unit_strides()):
        return None
    if not op.part_type.rank == len(taken.sizes) == len(put.sizes):
        return None
    if not all(map(same_index, taken.sizes, put.sizes)):
        return None
    place = rewriter.value(tensor.EXTRACT_SLICE, op.dest, result=op.source.type, **put.fields())
    written = rewriter.value(
        TRANSFER_WRITE,
        write.vector,
        place,
        write.indices,
        permutation_map=write.permutation_map,
        in_bounds=[False] * len(write.indices),
        updated=place.type,
    )
    return rewriter.update(op, source=written)


def _fills_base(write: TransferWriteOp) -> bool:
    if write.mask or not write.permutation_map.is_permutation:
        return False
    whole = tuple((size, False) for size in write.base_type.shape)
    return write.extents() == whole and all(constant_int(index) == 0 for index in write.indices)
