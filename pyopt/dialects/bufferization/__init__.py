"""The bufferization dialect: conversions between tensors and memrefs, and who frees a memref."""

from pyopt.dialects.bufferization.ops import (
    ALLOC_TENSOR,
    CLONE,
    DEALLOC,
    DEALLOC_TENSOR,
    MATERIALIZE_IN_DESTINATION,
    TO_BUFFER,
    TO_TENSOR,
    AllocTensorOp,
    CloneOp,
    DeallocOp,
    DeallocTensorOp,
    MaterializeInDestinationOp,
    ToBufferOp,
    ToTensorOp,
)

__all__ = [
    "ALLOC_TENSOR",
    "CLONE",
    "DEALLOC",
    "DEALLOC_TENSOR",
    "MATERIALIZE_IN_DESTINATION",
    "TO_BUFFER",
    "TO_TENSOR",
    "AllocTensorOp",
    "CloneOp",
    "DeallocOp",
    "DeallocTensorOp",
    "MaterializeInDestinationOp",
    "ToBufferOp",
    "ToTensorOp",
]
