"""Sizes of the tensors that masked ops update."""

from __future__ import annotations

from pyopt.analysis.bounds import FACTS, Bounds, Dim, Knowledge, Quantity
from pyopt.dialects import vector


@FACTS.register(vector.MASK)
def masked(op: vector.MaskOp, size: Quantity, bounds: Bounds) -> Knowledge:
    if not isinstance(size, Dim):
        return None
    return bounds.dim(op.mask_region.entry.terminator.operands[size.value.index], size.position)
