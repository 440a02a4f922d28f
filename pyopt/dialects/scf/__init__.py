"""Structured control flow.

`scf.build` makes and reshapes these ops for transforms, and `scf.ranges` counts iterations.
"""

from pyopt.dialects.scf.branches import (
    EXECUTE_REGION,
    IF,
    INDEX_SWITCH,
    ExecuteRegionOp,
    IfOp,
    IndexSwitchOp,
)
from pyopt.dialects.scf.common import YIELD, CountedLoop, Range, YieldOp
from pyopt.dialects.scf.for_loop import FOR, ForOp
from pyopt.dialects.scf.forall import FORALL, IN_PARALLEL, ForallOp, InParallelOp
from pyopt.dialects.scf.parallel import (
    PARALLEL,
    REDUCE,
    REDUCE_RETURN,
    ParallelOp,
    ReduceOp,
    ReduceReturnOp,
)
from pyopt.dialects.scf.while_loop import CONDITION, WHILE, ConditionOp, WhileOp

__all__ = [
    "CONDITION",
    "EXECUTE_REGION",
    "FOR",
    "FORALL",
    "IF",
    "INDEX_SWITCH",
    "IN_PARALLEL",
    "PARALLEL",
    "REDUCE",
    "REDUCE_RETURN",
    "WHILE",
    "YIELD",
    "ConditionOp",
    "CountedLoop",
    "ExecuteRegionOp",
    "ForOp",
    "ForallOp",
    "IfOp",
    "InParallelOp",
    "IndexSwitchOp",
    "ParallelOp",
    "Range",
    "ReduceOp",
    "ReduceReturnOp",
    "WhileOp",
    "YieldOp",
]
