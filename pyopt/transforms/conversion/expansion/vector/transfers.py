"""Lowers a transfer along the last dimensions of a memref to a load or a store.

    vector.transfer_read %m[%i], %pad : memref<?xf32>, vector<4xf32>
->
    %mask = vector.create_mask (dim(%m) - %i)
    vector.maskedload %m[%i], %mask, (vector.broadcast %pad)
"""

from __future__ import annotations

from functools import partial
from typing import Final

from pyopt.dialects import arith, scf, vector
from pyopt.dialects.common.shape_casts import size_of
from pyopt.dialects.scf.build import fork
from pyopt.dialects.vector.common import UNIT_DIM, dims_of, mask_type_of, vector_of
from pyopt.dialects.vector.memory import suits_layout
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.definition import assign
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import VectorType
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.conversion.expand_affine import compare
from pyopt.transforms.conversion.expansion.vector.build import both, broadcast, length
from pyopt.transforms.conversion.expansion.vector.permutations import (
    in_bounds_attr,
    is_minor_with_broadcasts,
)


def out_of_bounds_dims(op: vector.TransferOp) -> dict[int, int]:
    """Maps each vector dimension that may be out of bounds to its dimension in the base."""
    pairs = enumerate(zip(op.permutation_map.dim_positions(), op.in_bounds_flags))
    return {axis: dim for axis, (dim, is_inside) in pairs if dim is not None and not is_inside}


def contiguous_type(op: vector.TransferOp) -> VectorType | None:
    """The type of the load or store that could do the transfer, ignoring bounds and masks."""
    type, map, element = op.vector_type, op.permutation_map, op.base_type.element
    if isinstance(element, VectorType):
        return type if type is element and suits_layout(type, op.base_type) else None
    dims = [UNIT_DIM if d is None else dim for d, dim in zip(map.dim_positions(), dims_of(type))]
    plain = vector_of(dims, type.element)
    is_plain = element is type.element and is_minor_with_broadcasts(map)
    return plain if is_plain and suits_layout(plain, op.base_type) else None


MATERIALIZE_MASKS: Final = PatternSet()


@MATERIALIZE_MASKS.add(vector.TRANSFER_READ, vector.TRANSFER_WRITE)
def materialize_mask(op: vector.TransferOp, b: Rewriter) -> PatternResult:
    """A 1-D transfer that may be out of bounds becomes an in-bounds transfer with a mask."""
    dim = out_of_bounds_dims(op).get(0)
    if dim is None or op.vector_type.rank != 1 or op.masking_op:
        return None
    room = b.value(arith.SUBI, b.index(size_of(b, op.base, dim)), op.indices[dim])
    inside = b.value(vector.CREATE_MASK, [room], result=mask_type_of(op.vector))
    return b.update(op, mask=both(b, inside, op.mask), in_bounds=_all_in_bounds(op))


def lower_transfer(op: vector.TransferOp, b: Rewriter, max_rank: int | None) -> PatternResult:
    type = contiguous_type(op)
    if type is None or out_of_bounds_dims(op) or op.masking_op or (op.mask and type.rank != 1):
        return None
    if max_rank is not None and type.rank > max_rank:
        return None
    if not isinstance(op, vector.TransferReadOp):
        if op.mask:
            return b.create(vector.MASKEDSTORE, op.base, op.indices, op.mask, op.vector)
        return b.create(vector.STORE, op.vector, op.base, op.indices)
    if op.mask:
        padding = broadcast(b, op.padding, type)
        loaded = b.value(vector.MASKEDLOAD, op.base, op.indices, op.mask, padding, result=type)
    else:
        loaded = b.value(vector.LOAD, op.base, op.indices, result=type)
    return broadcast(b, loaded, op.vector_type)


def transfer_lowerings(max_rank: int | None) -> PatternSet:
    """For transfers that are in bounds, of vectors up to that rank."""
    patterns = PatternSet()
    patterns.add(vector.TRANSFER_READ, vector.TRANSFER_WRITE)(
        partial(lower_transfer, max_rank=max_rank)
    )
    return patterns


SPLIT_TRANSFERS: Final = PatternSet()
FORCE_IN_BOUNDS: Final = PatternSet()


@SPLIT_TRANSFERS.add(vector.TRANSFER_READ, vector.TRANSFER_WRITE)
def split_full_and_partial(op: vector.TransferOp, b: Rewriter) -> PatternResult:
    """transfer -> if (it fits) the transfer in bounds, else the transfer as it was"""
    if not out_of_bounds_dims(op) or isinstance(op.parent_op, (scf.IfOp, vector.MaskOp)):
        return None
    fits = None
    for dim in out_of_bounds_dims(op).values():
        last_start = b.value(
            arith.SUBI, b.index(size_of(b, op.base, dim)), length(b, op.extents()[dim])
        )
        fits = both(b, compare(b, "sle", op.indices[dim], last_start), fits)
    assert fits is not None
    full = op.clone()
    assign(full, in_bounds=_all_in_bounds(op))
    fork(op, b, fits, full)
    return True


@FORCE_IN_BOUNDS.add(vector.TRANSFER_READ, vector.TRANSFER_WRITE)
def force_in_bounds(op: vector.TransferOp, b: Rewriter) -> PatternResult:
    """Marks every transfer `in_bounds`, on the user's promise."""
    return op.may_be_out_of_bounds and b.update(op, in_bounds=_all_in_bounds(op))


def _all_in_bounds(op: vector.TransferOp) -> ArrayAttr:
    return in_bounds_attr([True] * len(op.in_bounds_flags))
