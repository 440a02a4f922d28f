"""The range of `linalg.index`. `roles` gives the sizes of their results."""

from __future__ import annotations

from pyopt.analysis.bounds import FACTS, Bounds, Knowledge, Linear
from pyopt.dialects import linalg
from pyopt.ir.core import Value
from pyopt.ir.types import ShapedType


@FACTS.register(linalg.INDEX)
def iteration_index(op: linalg.IndexOp, result: Value, bounds: Bounds) -> Knowledge:
    parent, x = op.parent_op, Linear.of(result)
    assert isinstance(parent, linalg.StructuredOp)
    for operand, map in zip(parent.operands, parent.maps()):
        positions = map.dim_positions()
        if isinstance(operand.type, ShapedType) and op.dim.value in positions:
            return [x >= 0, x < bounds.dim(operand, positions.index(op.dim.value))]
    return [x >= 0]
