"""The ids and sizes by which a thread finds its part of the work."""

from __future__ import annotations

from pyopt.dialects.gpu.attributes import DIMENSION
from pyopt.ir import constraints as c
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef, define
from pyopt.ir.fields import Attr, OptionalAttr, Result
from pyopt.ir.traits import TOTAL, Trait

UNIFORM = Trait()  # the same in all threads of a workgroup
_BOUND = "(`upper_bound` $upper_bound^)? attr-dict"


class IndexOp(Operation):
    """An id or a size along one dimension of the launch."""

    dimension = Attr(DIMENSION)
    upper_bound = OptionalAttr(c.INDEX_ATTR)
    result = Result(c.INDEX)


def _index_op(name: str, *traits: Trait) -> OpDef[IndexOp]:
    definition = define(f"gpu.{name}", IndexOp, f"$dimension {_BOUND}", TOTAL, *traits)
    definition.result_names(lambda op: [f"{name}_{op.dimension.keyword}"])
    return definition


THREAD_ID = _index_op("thread_id")
BLOCK_ID = _index_op("block_id", UNIFORM)
BLOCK_DIM = _index_op("block_dim", UNIFORM)
GRID_DIM = _index_op("grid_dim", UNIFORM)
GLOBAL_ID = _index_op("global_id")
CLUSTER_ID = _index_op("cluster_id", UNIFORM)
CLUSTER_DIM = _index_op("cluster_dim", UNIFORM)
CLUSTER_BLOCK_ID = _index_op("cluster_block_id", UNIFORM)
CLUSTER_DIM_BLOCKS = _index_op("cluster_dim_blocks", UNIFORM)


class SubgroupIndexOp(Operation):
    upper_bound = OptionalAttr(c.INDEX_ATTR)
    result = Result(c.INDEX)


LANE_ID = define("gpu.lane_id", SubgroupIndexOp, _BOUND, TOTAL)
SUBGROUP_ID, NUM_SUBGROUPS, SUBGROUP_SIZE = (
    define(f"gpu.{name}", SubgroupIndexOp, f"{_BOUND} `:` type($result)", TOTAL)
    for name in ("subgroup_id", "num_subgroups", "subgroup_size")
)
