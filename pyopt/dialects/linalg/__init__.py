"""Linear algebra on tensors and memrefs: whole nests of loops as single ops."""

from pyopt.dialects.linalg.composites import SOFTMAX, SoftmaxOp
from pyopt.dialects.linalg.generic import GENERIC, GenericOp
from pyopt.dialects.linalg.named import COPY, FILL
from pyopt.dialects.linalg.primitives import (
    BROADCAST,
    MAP,
    REDUCE,
    TRANSPOSE,
    BroadcastOp,
    MapOp,
    PrimitiveOp,
    ReduceOp,
    TransposeOp,
)
from pyopt.dialects.linalg.relayout import PACK, UNPACK, PackOp, UnPackOp
from pyopt.dialects.linalg.remappable import MATMUL
from pyopt.dialects.linalg.structured import (
    INDEX,
    YIELD,
    DestinationOp,
    IndexOp,
    StructuredOp,
    YieldOp,
)

__all__ = [
    "BROADCAST",
    "COPY",
    "FILL",
    "GENERIC",
    "INDEX",
    "MAP",
    "MATMUL",
    "PACK",
    "REDUCE",
    "SOFTMAX",
    "TRANSPOSE",
    "UNPACK",
    "YIELD",
    "BroadcastOp",
    "DestinationOp",
    "GenericOp",
    "IndexOp",
    "MapOp",
    "PackOp",
    "PrimitiveOp",
    "ReduceOp",
    "SoftmaxOp",
    "StructuredOp",
    "TransposeOp",
    "UnPackOp",
    "YieldOp",
]
