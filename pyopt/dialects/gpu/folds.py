"""Folds of the GPU dialect."""

from __future__ import annotations

from pyopt.dialects import gpu
from pyopt.dialects.common.shape_casts import fold_memref_casts
from pyopt.ir.attributes import UNIT
from pyopt.rewrite.folding import FoldResult

gpu.MEMCPY.fold(fold_memref_casts)
gpu.MEMSET.fold(lambda op: fold_memref_casts(op, keep=op.value))


@gpu.SUBGROUP_REDUCE.fold
def reduce_one_lane(op: gpu.SubgroupReduceOp) -> FoldResult:
    """subgroup_reduce(x) cluster(size = 1) -> x"""
    return op.value if op.cluster_size and op.cluster_size.value == 1 else None


@gpu.ALL_REDUCE.fold
@gpu.SUBGROUP_REDUCE.fold
def mark_uniform(op: gpu.AllReduceOp | gpu.SubgroupReduceOp) -> FoldResult:
    """Every thread runs the entry block of a launch."""
    if op.uniform or not isinstance(op.parent_op, gpu.LaunchOp) or not op.block.is_entry:
        return None
    op.set_attr("uniform", UNIT)
    return op


@gpu.SUBGROUP_BROADCAST.fold
def broadcast_of_broadcast(op: gpu.SubgroupBroadcastOp) -> FoldResult:
    """broadcast(broadcast(x)) -> broadcast(x)"""
    return op.src if op.src.defined_by(gpu.SUBGROUP_BROADCAST) else None
