"""Folds of `vector.extract_strided_slice` and `vector.insert_strided_slice`."""

from __future__ import annotations

from pyopt.dialects.common.chains import updates
from pyopt.dialects.common.shape_casts import fold_needless_cast
from pyopt.dialects.vector.common import rank_of, vector_type
from pyopt.dialects.vector.known import dense_of, scalars_of
from pyopt.dialects.vector.lanes import lanes_of_slice
from pyopt.dialects.vector.positions import (
    EXTRACT_STRIDED_SLICE,
    INSERT_STRIDED_SLICE,
    ExtractStridedSliceOp,
)
from pyopt.ir.definition import assign
from pyopt.ir.elements import DenseElementsAttr
from pyopt.rewrite.folding import FoldResult

# A slice as large as the vector is the vector.
EXTRACT_STRIDED_SLICE.fold(fold_needless_cast)
INSERT_STRIDED_SLICE.fold(fold_needless_cast)


@EXTRACT_STRIDED_SLICE.fold
def of_inserted_slice(op: ExtractStridedSliceOp) -> FoldResult:
    """slice(insert_slice(x, v)) -> slice(x) if x covers it, looking past slices that miss it"""
    sizes = vector_type(op.result).shape
    for insert in updates(op.source, INSERT_STRIDED_SLICE, lambda insert: insert.dest):
        if rank_of(insert.value_to_store.type) != len(sizes):
            return None
        inside = [start - origin for start, origin in zip(op.corner, insert.corner)]
        spans = list(zip(inside, sizes, insert.extents))
        if any(start + size <= 0 or extent <= start for start, size, extent in spans):
            continue
        if not all(0 <= start <= extent - size for start, size, extent in spans):
            return None
        assign(op, source=insert.value_to_store, offsets=inside[: len(op.offsets.items)])
        return op
    return None


@EXTRACT_STRIDED_SLICE.fold
def of_constant(op: ExtractStridedSliceOp) -> FoldResult:
    """slice(dense<[1, 2, 3]>) -> dense<[2, 3]>"""
    source, type = dense_of(op.source), vector_type(op.result)
    if source is not None and source.is_splat:
        return source.reshaped(type)
    scalars = scalars_of(op.source)
    if scalars is None:
        return None
    lanes = lanes_of_slice(op.corner, type.shape, vector_type(op.source).shape)
    return DenseElementsAttr.of_scalars(type, [scalars[lane] for lane in lanes])
