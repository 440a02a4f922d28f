"""Sizes of memrefs, beyond what `roles` derives."""

from __future__ import annotations

from pyopt.analysis.bounds import FACTS, Bounds, Dim, Knowledge, Linear, Quantity
from pyopt.dialects import memref
from pyopt.dialects.common.shapes import shaped_type
from pyopt.ir.core import Operation


@FACTS.register(memref.CAST, memref.MEMORY_SPACE_CAST, memref.ASSUME_ALIGNMENT)
def same_shape(op: Operation, size: Dim, bounds: Bounds) -> Knowledge:
    source = op.operands[0]
    return bounds.dim(source, size.position) if shaped_type(source).has_rank else None


@FACTS.register(memref.RANK)
def rank(op: Operation, result: Quantity, bounds: Bounds) -> Knowledge:
    type = shaped_type(op.operands[0])
    return Linear.of(type.rank) if type.has_rank else [Linear.of(result) >= 0]


@FACTS.register(memref.TRANSPOSE)
def transposed(op: memref.TransposeOp, size: Dim, bounds: Bounds) -> Knowledge:
    position = op.permutation.dim_positions()[size.position]
    return None if position is None else bounds.dim(op.source, position)
