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


@FACTS.register(gpu.THREAD_ID, gpu.BLOCK_ID, gpu.CLUSTER_ID, gpu.CLUSTER_BLOCK_ID)
def launch_id(op: gpu.IndexOp, result: Value, bounds: Bounds) -> Knowledge:
    x = Linear.of(result)
    return [x >= 0, x < (_declared_size(op) or _largest_size(op))]


@FACTS.register(gpu.BLOCK_DIM, gpu.GRID_DIM, gpu.CLUSTER_DIM, gpu.CLUSTER_DIM_BLOCKS)
def launch_size(op: gpu.IndexOp, result: Value, bounds: Bounds) -> Knowledge:
    x, size = Linear.of(result), _declared_size(op)
    return Linear.of(size) if size else [x >= 1, x <= _largest_size(op)]


@FACTS.register(gpu.GLOBAL_ID)
def global_id(op: gpu.IndexOp, result: Value, bounds: Bounds) -> Knowledge:
    """A block's id times its size may reach the sign bit."""
    x = Linear.of(result)
    return [x >= 0, x < op.upper_bound.value] if op.upper_bound else None


def _declared_size(op: gpu.IndexOp) -> int | None:
    if op.definition not in _SIZE_ATTRS:
        return None
    for around in op.ancestors():
        sizes = around.attrs.get(_SIZE_ATTRS[op.definition])
        if isinstance(sizes, DenseArrayAttr) and len(sizes.values) == 3:
            return int(sizes.values[op.dimension.value])
    return None


def _largest_size(op: gpu.IndexOp) -> int:
    return op.upper_bound.value if op.upper_bound else _LARGEST_SIZE
