"""Linear algebra on tensors and memrefs: whole nests of loops as single ops."""

from pyopt.dialects.linalg.composites import SOFTMAX, SoftmaxOp
from pyopt.dialects.linalg.generic import GENERIC, GenericOp
from pyopt.dialects.linalg.named import COPY, FILL, CopyOp, FillOp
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
from pyopt.dialects.linalg.relayout import PACK, UNPACK, PackOp, RelayoutOp, UnPackOp
from pyopt.dialects.linalg.remappable import MATMUL
from pyopt.dialects.linalg.structured import (
    INDEX,
    STRUCTURED_OPS,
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
    "STRUCTURED_OPS",
    "TRANSPOSE",
    "UNPACK",
    "YIELD",
    "BroadcastOp",
    "CopyOp",
    "DestinationOp",
    "FillOp",
    "GenericOp",
    "IndexOp",
    "MapOp",
    "PackOp",
    "PrimitiveOp",
    "ReduceOp",
    "RelayoutOp",
    "SoftmaxOp",
    "StructuredOp",
    "TransposeOp",
    "UnPackOp",
    "YieldOp",
]
