"""Ids and sizes of a GPU launch."""

from __future__ import annotations

from pyopt.analysis.bounds import FACTS, Bounds, Knowledge, Linear
from pyopt.dialects import gpu
from pyopt.ir.core import Value
from pyopt.ir.elements import DenseArrayAttr

_LARGEST_SIZE = 2**32 - 1
_SIZE_ATTRS = {
    gpu.THREAD_ID: "gpu.known_block_size",
    gpu.BLOCK_DIM: "gpu.known_block_size",
    gpu.BLOCK_ID: "gpu.known_grid_size",
    gpu.GRID_DIM: "gpu.known_grid_size",
}


@FACTS.register(*_SIZE_ATTRS)
def launch_index(op: gpu.IndexOp, result: Value, bounds: Bounds) -> Knowledge:
    declared = [around.attrs.get(_SIZE_ATTRS[op.definition]) for around in op.ancestors()]
    sizes = [a.values for a in declared if isinstance(a, DenseArrayAttr) and len(a.values) == 3]
    size = sizes[0][op.dimension.value] if sizes else None
    limit = size or (op.upper_bound.value if op.upper_bound else _LARGEST_SIZE)
    x = Linear.of(result)
    if op.definition in (gpu.THREAD_ID, gpu.BLOCK_ID):
        return [x >= 0, x < limit]
    return Linear.of(size) if size else [x >= 1, x <= limit]
