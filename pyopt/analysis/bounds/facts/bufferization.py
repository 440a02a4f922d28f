"""Sizes of allocated tensors."""

from __future__ import annotations

from pyopt.analysis.bounds import FACTS, Bounds, Dim, Knowledge
from pyopt.dialects import bufferization


@FACTS.register(bufferization.ALLOC_TENSOR)
def allocated(op: bufferization.AllocTensorOp, size: Dim, bounds: Bounds) -> Knowledge:
    if op.copy is not None:
        return bounds.dim(op.copy, size.position)
    return bounds.of(op.result_sizes[size.position])
