"""Loops, conditions and memory accesses whose indices are affine maps.

`affine.compose` builds and simplifies maps of values, and `affine.ranges` counts iterations.
"""

from pyopt.dialects.affine.arithmetic import (
    APPLY,
    DELINEARIZE_INDEX,
    LINEARIZE_INDEX,
    MAX,
    MIN,
    ApplyOp,
    DelinearizeIndexOp,
    EvaluationOp,
    LinearizeIndexOp,
    MaxOp,
    MinOp,
)
from pyopt.dialects.affine.common import MappedOp
from pyopt.dialects.affine.control import FOR, IF, YIELD, ForOp, IfOp, YieldOp
from pyopt.dialects.affine.dma import DMA_START, DMA_WAIT, DmaOp, DmaStartOp, DmaWaitOp
from pyopt.dialects.affine.memory import (
    LOAD,
    PREFETCH,
    STORE,
    VECTOR_LOAD,
    VECTOR_STORE,
    AccessOp,
    LoadOp,
    PrefetchOp,
    StoreOp,
)
from pyopt.dialects.affine.parallel import PARALLEL, ParallelOp
from pyopt.dialects.common.value_map import ValueMap

__all__ = [
    "APPLY",
    "DELINEARIZE_INDEX",
    "DMA_START",
    "DMA_WAIT",
    "FOR",
    "IF",
    "LINEARIZE_INDEX",
    "LOAD",
    "MAX",
    "MIN",
    "PARALLEL",
    "PREFETCH",
    "STORE",
    "VECTOR_LOAD",
    "VECTOR_STORE",
    "YIELD",
    "AccessOp",
    "ApplyOp",
    "DelinearizeIndexOp",
    "DmaOp",
    "DmaStartOp",
    "DmaWaitOp",
    "EvaluationOp",
    "ForOp",
    "IfOp",
    "LinearizeIndexOp",
    "LoadOp",
    "MappedOp",
    "MaxOp",
    "MinOp",
    "ParallelOp",
    "PrefetchOp",
    "StoreOp",
    "ValueMap",
    "YieldOp",
]
