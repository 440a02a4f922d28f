"""The part of the GPU dialect from which a kernel's loops take their bounds, and its barrier."""

from __future__ import annotations

from pyopt.ir import constraints as c
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef, define
from pyopt.ir.effects import Effect
from pyopt.ir.enums import Enum
from pyopt.ir.fields import READ, WRITE, Attr, OptionalAttr, Result
from pyopt.ir.traits import TOTAL

DIMENSION = Enum(
    "gpu.dim",
    "a dimension, either 'x', 'y', or 'z'",
    "x y z",
    bracketed=False,
    cpp_name="::mlir::gpu::Dimension",
    def_name="GPU_DimensionAttr",
)


class IndexOp(Operation):
    """An id or a size along one dimension of the launch."""

    dimension = Attr(DIMENSION)
    upper_bound = OptionalAttr(c.INDEX_ATTR)
    result = Result(c.INDEX)


def _index_op(name: str) -> OpDef[IndexOp]:
    format = "$dimension (`upper_bound` $upper_bound^)? attr-dict"
    definition = define(f"gpu.{name}", IndexOp, format, TOTAL)
    definition.result_names(lambda op: [f"{name}_{op.dimension.keyword}"])
    return definition


THREAD_ID = _index_op("thread_id")
BLOCK_ID = _index_op("block_id")
BLOCK_DIM = _index_op("block_dim")
GRID_DIM = _index_op("grid_dim")
GLOBAL_ID = _index_op("global_id")
CLUSTER_ID = _index_op("cluster_id")
CLUSTER_DIM = _index_op("cluster_dim")
CLUSTER_BLOCK_ID = _index_op("cluster_block_id")
CLUSTER_DIM_BLOCKS = _index_op("cluster_dim_blocks")

BARRIER = define("gpu.barrier", Operation, "attr-dict")


@BARRIER.effects
def other_threads_run(op: Operation) -> list[Effect]:
    """They may touch even memory that no unknown function could reach."""
    return [Effect(READ), Effect(WRITE)]
