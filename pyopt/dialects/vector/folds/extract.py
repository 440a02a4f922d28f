"""Folds of `vector.extract` and `vector.to_elements`: most move it up to an earlier vector."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import ub
from pyopt.dialects.common.chains import MAX_LOOK_BACK, updates
from pyopt.dialects.vector.common import POISON_INDEX, UNIT_DIM, dims_of, rank_of, vector_type
from pyopt.dialects.vector.known import (
    broadcast_source,
    dense_of,
    fits_position,
    known_position,
    position_fields,
    splatted_scalar,
)
from pyopt.dialects.vector.lanes import has_fixed_strides, lane_of, lanes_at, position_of
from pyopt.dialects.vector.positions import (
    EXTRACT,
    EXTRACT_STRIDED_SLICE,
    FROM_ELEMENTS,
    INSERT,
    INSERT_STRIDED_SLICE,
    TO_ELEMENTS,
    ExtractOp,
    InsertOp,
    ToElementsOp,
)
from pyopt.dialects.vector.shapes import SHAPE_CAST, SHUFFLE, TRANSPOSE, row_count
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Value
from pyopt.ir.definition import assign
from pyopt.ir.elements import DenseElementsAttr, element_bytes
from pyopt.ir.types import VectorType
from pyopt.rewrite.folding import FoldResult
from pyopt.syntax.index_lists import Index


def _take_from(op: ExtractOp, source: Value, position: Sequence[Index]) -> FoldResult:
    if not position and source.type is op.result.type:
        return source
    if source is op.source:  # it defines itself, in a graph region or in dead code
        return None
    assign(op, source=source, **position_fields(position))
    return op


@EXTRACT.fold
def whole_or_poison(op: ExtractOp) -> FoldResult:
    """v[] -> v, and poison[p] -> poison"""
    if op.source.type is op.result.type and not op.position:
        return op.source
    return ub.POISON_ATTR if ub.is_poison(op.source) else None


@EXTRACT.fold
@INSERT.fold
def constant_indices(op: ExtractOp | InsertOp) -> FoldResult:
    """v[%c2] -> v[2], and v[-1] -> poison"""
    if POISON_INDEX in op.static_position.values:
        return ub.POISON_ATTR
    whole = op.source if isinstance(op, ExtractOp) else op.dest
    position: list[Index] = []
    for index, size in zip(op.position, vector_type(whole).shape):
        number = constant_int(index)
        position.append(number if number is not None and POISON_INDEX <= number < size else index)
    if position == op.position:
        return None
    assign(op, **position_fields(position))
    return op


@EXTRACT.fold
def of_constant(op: ExtractOp) -> FoldResult:
    """dense<[1, 2]>[1] -> 2"""
    source, position, type = dense_of(op.source), known_position(op), op.result.type
    if source is None:
        return None
    if source.is_splat:
        return source.reshaped(type) if isinstance(type, VectorType) else source.element()
    if position is None or vector_type(op.source).is_scalable:
        return None
    lanes = lanes_at(position, source.type.shape)
    if not isinstance(type, VectorType):
        return source.element(lanes.start)
    width = element_bytes(type.element)
    return DenseElementsAttr.of_bytes(type, source.data[lanes.start * width : lanes.stop * width])


@EXTRACT.fold
def of_extract(op: ExtractOp) -> FoldResult:
    """v[a][b] -> v[a, b]"""
    inner = op.source.defined_by(EXTRACT)
    if inner is None:
        return None
    first, second = known_position(inner), known_position(op)
    if first is None or second is None:
        return None
    return _take_from(op, inner.source, first + second)


@EXTRACT.fold
def of_inserts_and_transposes(op: ExtractOp) -> FoldResult:
    """insert(x, v)[p] -> x[...] if x covers p, and v[p] if it misses p; transposes reorder p"""
    position = known_position(op)
    if position is None:
        return None
    source = op.source
    # The axis of `source` that each index of the position, then each axis of the result, is on.
    axes = list(range(rank_of(source.type)))
    indices = dict(enumerate(position))
    for _ in range(MAX_LOOK_BACK):
        if transpose := source.defined_by(TRANSPOSE):
            source, axes = transpose.vector, [transpose.permutation.values[a] for a in axes]
            indices = dict(zip(axes, position))
            continue
        insert = source.defined_by(INSERT)
        if insert is None:
            break
        inserted = insert.static_position.values
        if not _misses(inserted, indices):
            covers = all(indices.get(axis) == index for axis, index in enumerate(inserted))
            if not (covers and fits_position(insert)):
                return None
            return _take_along(op, insert.value_to_store, axes, len(inserted))
        source = insert.dest
    else:
        return None  # left to the pattern for long chains
    return None if source is op.source else _take_along(op, source, axes, 0)


def _misses(inserted: Sequence[int], indices: dict[int, int]) -> bool:
    """Whether the two differ along an axis on which both have a known index."""
    return any(0 <= index != indices.get(axis, index) for axis, index in enumerate(inserted))


def _take_along(op: ExtractOp, source: Value, axes: list[int], skipped: int) -> FoldResult:
    """Extract from `source`, which lacks the first axes, unless the result would be transposed."""
    position = op.static_position.values
    if axes[len(position) :] != list(range(len(position), len(axes))):
        return None
    return _take_from(op, source, [index for _, index in sorted(zip(axes, position))][skipped:])


@EXTRACT.fold
def of_broadcast(op: ExtractOp) -> FoldResult:
    """broadcast(x)[p] -> x[q], where q is 0 along stretched dimensions"""
    source = broadcast_source(op.source)
    if source is None or not fits_position(op):
        return None
    dims, kept = dims_of(source.type), dims_of(op.result.type)
    indexed = len(dims) - len(kept)
    if indexed < 0 or dims[indexed:] != kept:
        return None
    position = op.position[len(op.position) - indexed :]
    return _take_from(op, source, [0 if d == UNIT_DIM else i for i, d in zip(position, dims)])


@EXTRACT.fold
def of_shuffle(op: ExtractOp) -> FoldResult:
    """shuffle(a, b)[i] -> a[j] or b[j]"""
    shuffle, position = op.source.defined_by(SHUFFLE), known_position(op)
    if shuffle is None or not position or rank_of(op.source.type) != 1:
        return None
    picked, rows = shuffle.mask.values[position[0]], row_count(vector_type(shuffle.v1))
    if picked == POISON_INDEX:
        return ub.POISON_ATTR
    source, index = (shuffle.v1, picked) if picked < rows else (shuffle.v2, picked - rows)
    return _take_from(op, source, [index] * rank_of(source.type))


@EXTRACT.fold
def of_shape_cast(op: ExtractOp) -> FoldResult:
    """shape_cast(v)[p] -> v[q], if the cast leaves the result's dimensions alone"""
    cast, position = op.source.defined_by(SHAPE_CAST), known_position(op)
    if cast is None or position is None:
        return None
    old, new, kept = dims_of(cast.source.type), dims_of(op.source.type), dims_of(op.result.type)
    indexed = len(old) - len(kept)
    if indexed < 0 or old[indexed:] != kept:
        return None
    if not (has_fixed_strides(old[:indexed]) and has_fixed_strides(new[: len(position)])):
        return None
    part = lane_of(position, vector_type(op.source).shape[: len(position)])
    return _take_from(op, cast.source, position_of(part, vector_type(cast.source).shape[:indexed]))


@EXTRACT.fold
def of_slice(op: ExtractOp) -> FoldResult:
    """slice(v, offsets)[p] -> v[p + offsets], if the slice has the result's dimensions whole"""
    slice, position = op.source.defined_by(EXTRACT_STRIDED_SLICE), known_position(op)
    if slice is None or position is None:
        return None
    if dims_of(slice.source.type)[len(position) :] != dims_of(op.result.type):
        return None
    return _take_from(op, slice.source, [i + start for i, start in zip(position, slice.corner)])


@EXTRACT.fold
def of_inserted_slice(op: ExtractOp) -> FoldResult:
    """insert_slice(x, v, offsets)[p] -> x[p - offsets], looking past slices that miss p"""
    position = known_position(op)
    if position is None:
        return None
    kept = dims_of(op.result.type)
    for insert in updates(op.source, INSERT_STRIDED_SLICE, lambda insert: insert.dest):
        dims = dims_of(insert.value_to_store.type)
        indexed = len(dims) - len(kept)
        if indexed < 0:
            return None
        inside = [index - start for index, start in zip(position, insert.corner)]
        if all(0 <= index < extent for index, extent in zip(inside, insert.extents)):
            if dims[indexed:] != kept:
                return None
            return _take_from(op, insert.value_to_store, inside[len(inside) - indexed :])
    return None


@EXTRACT.fold
def of_elements(op: ExtractOp) -> FoldResult:
    """from_elements(a, b)[1] -> b"""
    elements, position = op.source.defined_by(FROM_ELEMENTS), known_position(op)
    if elements is None or position is None or isinstance(op.result.type, VectorType):
        return None
    return elements.operands[lane_of(position, vector_type(op.source).shape)]


@TO_ELEMENTS.fold
def known_elements(op: ToElementsOp) -> FoldResult:
    """to_elements(from_elements(a, b)) -> a, b, and to_elements(broadcast(x)) -> x, x"""
    if elements := op.source.defined_by(FROM_ELEMENTS):
        return elements.elements
    scalar = splatted_scalar(op.source)
    return [scalar] * len(op.results) if scalar else None
