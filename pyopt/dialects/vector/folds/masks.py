"""Folds of `vector.constant_mask` and `vector.mask`."""

from __future__ import annotations

from pyopt.dialects.vector.known import uniform_mask
from pyopt.dialects.vector.masks import CONSTANT_MASK, MASK, ConstantMaskOp, MaskOp
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.numbers import bool_attr
from pyopt.rewrite.folding import FoldResult


@CONSTANT_MASK.fold
def all_or_none(op: ConstantMaskOp) -> FoldResult:
    """constant_mask [4] : vector<4xi1> -> dense<true>, and [0] -> dense<false>"""
    is_set = uniform_mask(op.result)
    return None if is_set is None else DenseElementsAttr.splat(op.result.type, bool_attr(is_set))


@MASK.fold
def of_nothing(op: MaskOp) -> FoldResult:
    """mask %m { yield x } -> x"""
    terminator = op.mask_region.entry.terminator
    if op.masked_op or op.passthru or terminator.operand_types != op.result_types:
        return None
    return terminator.operands or None
