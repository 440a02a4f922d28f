"""The bufferization dialect: the border between tensors and memrefs."""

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
