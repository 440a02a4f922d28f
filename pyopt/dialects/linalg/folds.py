"""Folds of the linalg dialect."""

from __future__ import annotations

from pyopt.dialects import linalg
from pyopt.dialects.linalg.structured import STRUCTURED_OPS
from pyopt.dialects.shape_casts import fold_memref_casts
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import INDEX
from pyopt.rewrite.folding import FoldResult

for _definition in [*STRUCTURED_OPS, linalg.SOFTMAX]:
    if not issubclass(_definition.kind, linalg.PrimitiveOp):  # their shapes must agree exactly
        _definition.fold(fold_memref_casts)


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
