"""Sizes of tensors, beyond what `roles` derives."""

from __future__ import annotations

from pyopt.analysis.bounds import FACTS, Bounds, Dim, Knowledge, Linear
from pyopt.analysis.bounds.facts.memref import rank, same_shape
from pyopt.dialects import tensor

FACTS.register(tensor.CAST, tensor.BITCAST)(same_shape)
FACTS.register(tensor.RANK)(rank)


@FACTS.register(tensor.PAD)
def padded(op: tensor.PadOp, size: object, bounds: Bounds) -> Knowledge:
    if not isinstance(size, Dim):
        return None
    k = size.position
    return bounds.dim(op.source, k) + bounds.of(op.mixed_low[k]) + bounds.of(op.mixed_high[k])


@FACTS.register(tensor.CONCAT)
def joined(op: tensor.ConcatOp, size: Dim, bounds: Bounds) -> Knowledge:
    sizes = [bounds.dim(part, size.position) for part in op.inputs]
    return sum(sizes, Linear.of(0)) if size.position == op.dim.value else sizes[0]
