"""Ids and sizes of a GPU launch."""

from __future__ import annotations

from pyopt.analysis.bounds import FACTS, Bounds, Knowledge, Linear, Quantity
from pyopt.dialects import gpu
from pyopt.ir.core import Value
from pyopt.ir.elements import DenseArrayAttr

_LARGEST_SIZE = 2**32 - 1
# What each op counts within: its keyword in `gpu.launch`, and the attribute that states its size.
_LEVELS = {
    **dict.fromkeys([gpu.THREAD_ID, gpu.BLOCK_DIM], ("threads", "known_block_size")),
    **dict.fromkeys([gpu.BLOCK_ID, gpu.GRID_DIM], ("blocks", "known_grid_size")),
}


@FACTS.register(gpu.LAUNCH)
def launch_argument(op: gpu.LaunchOp, quantity: Quantity, bounds: Bounds) -> Knowledge:
    """Nothing is said of clusters, whose arguments MLIR itself reads in two ways."""
    for ids, sizes, given in (op.levels["blocks"], op.levels["threads"]):
        for id, size, operand in zip(ids, sizes, given):
            if quantity is size:
                return bounds.of(operand)
            if quantity is id:
                return [Linear.of(id) >= 0, Linear.of(id) < bounds.of(operand)]
    return None


@FACTS.register(gpu.THREAD_ID, gpu.BLOCK_ID, gpu.CLUSTER_ID, gpu.CLUSTER_BLOCK_ID)
def launch_id(op: gpu.IndexOp, result: Value, bounds: Bounds) -> Knowledge:
    x, size = Linear.of(result), _declared_size(op, bounds)
    return [x >= 0, x < _largest_size(op)] + ([] if size is None else [x < size])


@FACTS.register(gpu.BLOCK_DIM, gpu.GRID_DIM, gpu.CLUSTER_DIM, gpu.CLUSTER_DIM_BLOCKS)
def launch_size(op: gpu.IndexOp, result: Value, bounds: Bounds) -> Knowledge:
    x, size = Linear.of(result), _declared_size(op, bounds)
    return [x >= 1, x <= _largest_size(op)] if size is None else size


@FACTS.register(gpu.GLOBAL_ID)
def global_id(op: gpu.IndexOp, result: Value, bounds: Bounds) -> Knowledge:
    """A block's id times its size may reach the sign bit."""
    x = Linear.of(result)
    return [x >= 0, x < op.upper_bound.value] if op.upper_bound else None


@FACTS.register(gpu.LANE_ID, gpu.SUBGROUP_ID)
def subgroup_id(op: gpu.SubgroupIndexOp, result: Value, bounds: Bounds) -> Knowledge:
    x = Linear.of(result)
    return [x >= 0, x < _largest_size(op)]


@FACTS.register(gpu.SUBGROUP_SIZE, gpu.NUM_SUBGROUPS)
def subgroup_size(op: gpu.SubgroupIndexOp, result: Value, bounds: Bounds) -> Knowledge:
    x = Linear.of(result)
    return [x >= 1, x <= _largest_size(op)]


def _declared_size(op: gpu.IndexOp, bounds: Bounds) -> Linear | None:
    if op.definition not in _LEVELS:
        return None
    (keyword, key), axis = _LEVELS[op.definition], op.dimension.value
    for around in op.ancestors():
        if isinstance(around, gpu.LaunchOp):
            return bounds.of(around.levels[keyword][2][axis])
        own = around.attrs.get(key) if isinstance(around, gpu.FuncOp) else None
        sizes = own or around.attrs.get(f"gpu.{key}")
        if isinstance(sizes, DenseArrayAttr) and len(sizes.values) == 3 and sizes.values[axis]:
            return Linear.of(int(sizes.values[axis]))
    return None


def _largest_size(op: gpu.IndexOp | gpu.SubgroupIndexOp) -> int:
    return op.upper_bound.value if op.upper_bound else _LARGEST_SIZE
