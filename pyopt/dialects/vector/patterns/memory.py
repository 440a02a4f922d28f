"""Patterns that turn masked and indexed accesses into simpler ones, or into none."""

from __future__ import annotations

from pyopt.dialects.common.shapes import shaped_type
from pyopt.dialects.vector.common import vector_type
from pyopt.dialects.vector.known import scalars_of, uniform_mask
from pyopt.dialects.vector.memory import (
    COMPRESSSTORE,
    EXPANDLOAD,
    GATHER,
    LOAD,
    MASKEDLOAD,
    MASKEDSTORE,
    SCATTER,
    STORE,
    GatherOp,
    MaskedLoadOp,
    MaskedStoreOp,
    ScatterOp,
    suits_layout,
)
from pyopt.dialects.vector.sources import STEP
from pyopt.ir.core import Value, types_of
from pyopt.ir.types import FloatType, IntegralType
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter


@MASKEDLOAD.pattern
@EXPANDLOAD.pattern
@GATHER.pattern
def load_of_no_lane(op: MaskedLoadOp | GatherOp, rewriter: Rewriter) -> PatternResult:
    """load(no lane, pass_thru) -> pass_thru"""
    return op.pass_thru if uniform_mask(op.mask) is False else None


@MASKEDSTORE.pattern
@COMPRESSSTORE.pattern
@SCATTER.pattern
def store_of_no_lane(op: MaskedStoreOp | ScatterOp, rewriter: Rewriter) -> PatternResult:
    """store(no lane) -> nothing, or the tensor as it was"""
    unchanged = [op.base] if op.results else []
    if uniform_mask(op.mask) is not False or types_of(unchanged) != op.result_types:
        return None
    return unchanged


@MASKEDLOAD.pattern
@EXPANDLOAD.pattern
def load_of_all_lanes(op: MaskedLoadOp, rewriter: Rewriter) -> PatternResult:
    """maskedload(all lanes) -> load"""
    if not (uniform_mask(op.mask) and _allows_plain_access(op.base, op.result)):
        return None
    return rewriter.value(LOAD, op.base, op.indices, result=op.result.type, alignment=op.alignment)


@MASKEDSTORE.pattern
@COMPRESSSTORE.pattern
def store_of_all_lanes(op: MaskedStoreOp, rewriter: Rewriter) -> PatternResult:
    """maskedstore(all lanes) -> store"""
    if not (uniform_mask(op.mask) and _allows_plain_access(op.base, op.value_to_store)):
        return None
    return rewriter.create(STORE, op.value_to_store, op.base, op.indices, alignment=op.alignment)


@GATHER.pattern
def contiguous_gather(op: GatherOp, rewriter: Rewriter) -> PatternResult:
    """gather(m[i][0, 1, 2, ...]) -> maskedload(m[i])"""
    if op.masking_op or not _is_contiguous(op):
        return None
    return rewriter.value(
        MASKEDLOAD,
        op.base,
        op.offsets,
        op.mask,
        op.pass_thru,
        result=op.result.type,
        alignment=op.alignment,
    )


@SCATTER.pattern
def contiguous_scatter(op: ScatterOp, rewriter: Rewriter) -> PatternResult:
    """scatter(m[i][0, 1, 2, ...]) -> maskedstore(m[i])"""
    if op.results or not _is_contiguous(op):
        return None
    return rewriter.create(
        MASKEDSTORE, op.base, op.offsets, op.mask, op.value_to_store, alignment=op.alignment
    )


def _allows_plain_access(base: Value, vector: Value) -> bool:
    type = vector_type(vector)
    return suits_layout(type, base.type) and type.rank <= shaped_type(base).rank


def _is_contiguous(op: GatherOp | ScatterOp) -> bool:
    type = vector_type(op.indices)
    if type.rank != 1 or type.is_scalable or not suits_layout(type, op.base.type):
        return False
    # Only the lanes that are on promise their alignment, and the first may be off.
    element = shaped_type(op.base).element
    width = element.width if isinstance(element, (IntegralType, FloatType)) else 8
    if op.alignment and 8 * op.alignment.value > width and not uniform_mask(op.mask):
        return False
    if op.indices.defined_by(STEP):
        return True
    indices = scalars_of(op.indices)
    return indices is not None and indices == list(range(len(indices)))
