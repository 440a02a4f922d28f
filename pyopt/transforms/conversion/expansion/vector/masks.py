"""Lowers the ops that make masks, and moves a `vector.mask` into the op that it wraps.

    vector.create_mask %n : vector<4xi1>
->
    arith.cmpi sgt, (vector.broadcast %n), dense<[0, 1, 2, 3]>
"""

from __future__ import annotations

from functools import partial
from typing import Final

from pyopt.dialects import arith, vector
from pyopt.dialects.vector.common import vector_type
from pyopt.dialects.vector.patterns.masks import mask_of_value
from pyopt.dialects.vector.positions import part_type
from pyopt.ir.core import Value
from pyopt.ir.definition import assign
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import I32, I64, INDEX, Type
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Replacement, Rewriter
from pyopt.transforms.conversion.expand_affine import compare
from pyopt.transforms.conversion.expansion.vector.build import (
    Position,
    assemble,
    both,
    broadcast,
    can_unroll,
    insert,
    maskable,
    select,
)

UNROLL_MASKS: Final = PatternSet()


@UNROLL_MASKS.add(vector.CREATE_MASK)
def unroll_create_mask(op: vector.CreateMaskOp, b: Rewriter) -> PatternResult:
    type = vector_type(op.result)
    if type.rank <= 1 or not can_unroll(type, 1):
        return None
    count, *sizes = op.sizes
    on = b.value(vector.CREATE_MASK, sizes, result=part_type(type, 1))
    off = b.constant(0, on.type)

    def row(at: Position) -> Value:
        return select(b, compare(b, "slt", b.constant(at[0]), count), on, off)

    return assemble(b, b.constant(0, type), 1, row)


@UNROLL_MASKS.add(vector.CONSTANT_MASK)
def unroll_constant_mask(op: vector.ConstantMaskOp, b: Rewriter) -> PatternResult:
    """A mask that is all on or all off has folded, so a scalable dimension here is an inner one."""
    type, (count, *sizes) = vector_type(op.result), op.mask_dim_sizes.values
    if not can_unroll(type, 1):
        return None
    if not sizes:
        return b.constant(DenseElementsAttr.of_scalars(type, [i < count for i in range(type.size)]))
    row = b.value(vector.CONSTANT_MASK, mask_dim_sizes=sizes, result=part_type(type, 1))
    result = b.constant(0, type)
    for i in range(count):
        result = insert(b, row, result, [i])
    return result


def create_mask_by_comparison(op: vector.CreateMaskOp, b: Rewriter, narrow: bool) -> PatternResult:
    type, size = vector_type(op.result), op.sizes[0]
    if type.rank > 1:
        return None
    if type.is_scalable:
        lanes = b.value(vector.STEP, result=type.with_element(INDEX))
    else:
        element: Type = I32 if narrow else I64
        lanes = b.constant(
            DenseElementsAttr.of_scalars(type.with_element(element), range(type.size))
        )
        if narrow:  # clamped, so that the cast loses nothing
            size = b.value(arith.MINSI, size, b.constant(type.size))
            size = b.value(arith.MAXSI, size, b.constant(0))
        size = b.folded(arith.INDEX_CAST, size, result=element)
    return compare(b, "sgt", broadcast(b, size, lanes.type), lanes)


def masks_by_comparison(narrow: bool) -> PatternSet:
    """Lowers 1-D `create_mask`. With `narrow` it compares in 32 bits, in fewer registers."""
    return PatternSet({vector.CREATE_MASK: [partial(create_mask_by_comparison, narrow=narrow)]})


LOWER_MASKED_ACCESSES: Final = PatternSet()
LOWER_MASKED_ACCESSES.add(vector.MASK)(mask_of_value)


@LOWER_MASKED_ACCESSES.add(vector.TRANSFER_READ, vector.TRANSFER_WRITE, vector.GATHER)
@maskable
def mask_as_operand(
    op: vector.TransferOp | vector.GatherOp, mask: Value | None, b: Rewriter
) -> Replacement | None:
    """mask %m { access } -> access with the mask %m"""
    around = op.masking_op
    if mask is None or not isinstance(around, vector.MaskOp):
        return None
    if isinstance(op, vector.TransferOp):
        holds_vectors = len(op.permutation_map.results) != op.vector_type.rank
        if holds_vectors or (around.passthru and not op.permutation_map.is_minor_identity):
            return None
    new = op.clone()
    assign(new, mask=both(b, mask, op.mask))
    b.insert(new)
    return select(b, mask, new.result, around.passthru) if around.passthru else new
