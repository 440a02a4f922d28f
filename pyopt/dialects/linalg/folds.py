"""Folds of the linalg dialect."""

from __future__ import annotations

from pyopt.dialects import linalg
from pyopt.dialects.common.shape_casts import fold_memref_casts, ranked_memref_behind
from pyopt.dialects.common.shapes import tensor_type
from pyopt.dialects.linalg.structured import shapes_of
from pyopt.ir.constants import constant_of
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import INDEX
from pyopt.rewrite.folding import FoldResult


@linalg.SOFTMAX.fold
def absorb_memref_casts(op: linalg.DestinationOp) -> FoldResult:
    """op(cast(m)) -> op(m)"""
    sources = list(map(ranked_memref_behind, op.operands))
    is_better = sources != op.operands and op.can_take(shapes_of(sources))
    return fold_memref_casts(op) if is_better else None


for _definition in linalg.STRUCTURED_OPS:
    if not issubclass(_definition.kind, linalg.PrimitiveOp):  # their shapes must agree exactly
        _definition.fold(absorb_memref_casts)


@linalg.INDEX.fold
def index_of_unit_loop(op: linalg.IndexOp) -> FoldResult:
    """index d, where loop d runs once -> 0"""
    nest = op.parent_op
    assert isinstance(nest, linalg.StructuredOp)
    return IntegerAttr.get(0, INDEX) if nest.loop_sizes()[op.dim.value] == 1 else None


@linalg.TRANSPOSE.fold
def transpose_nothing(op: linalg.TransposeOp) -> FoldResult:
    """transpose t, [0, 1] -> t"""
    order = op.permutation.values
    return op.input if op.result_types == [op.input.type] and list(order) == sorted(order) else None


@linalg.PACK.fold
@linalg.UNPACK.fold
def relayout_splat(op: linalg.RelayoutOp) -> FoldResult:
    """pack(dense<c>) -> dense<c>, if any padding is c too; and so for unpack"""
    splat, type = constant_of(op.source), tensor_type(op.result)
    if not (isinstance(splat, DenseElementsAttr) and splat.is_splat and type.is_static):
        return None
    padding = op.padding_value if isinstance(op, linalg.PackOp) else None
    return (
        splat.reshaped(type) if padding is None or constant_of(padding) is splat.element() else None
    )
