"""Folds of the tensor dialect."""

from __future__ import annotations

from pyopt.dialects import complex, tensor
from pyopt.dialects.common.reassociation import Reassociating
from pyopt.dialects.common.reassociation_rules import fold_round_trip
from pyopt.dialects.common.shape_casts import fold_needless_cast, sharper_source
from pyopt.dialects.common.shapes import flat_position, fold_rank, fold_static_dim, tensor_type
from pyopt.dialects.tensor.slicing import TensorSlice
from pyopt.ir.attributes import ArrayAttr, Attribute
from pyopt.ir.constants import constant_int, constant_of
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import assign
from pyopt.ir.dialects import MATERIALIZERS
from pyopt.ir.elements import DenseElementsAttr, SparseElementsAttr, element_bytes
from pyopt.ir.locations import Location
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.ir.types import ComplexType, Type
from pyopt.rewrite.folding import FoldResult, materialize


def _materialize(attr: Attribute, type: Type, loc: Location) -> Operation | None:
    if isinstance(attr, ArrayAttr) and isinstance(type, ComplexType):
        return complex.CONSTANT.build(loc, value=attr, result=type)
    return materialize("arith", attr, type, loc)


MATERIALIZERS["tensor"] = _materialize


def _splat_of(value: Value) -> DenseElementsAttr | None:
    constant = constant_of(value)
    return constant if isinstance(constant, DenseElementsAttr) and constant.is_splat else None


@tensor.EXTRACT_SLICE.fold
@tensor.GATHER.fold
@tensor.RESHAPE.fold
def rearranged_splat(op: Operation) -> FoldResult:
    """op(dense<c>) -> dense<c>, for an op that only picks and arranges elements"""
    splat, type = _splat_of(op.operands[0]), tensor_type(op.result)
    return splat.reshaped(type) if splat and type.is_static else None


# Shapes

tensor.CAST.fold(fold_needless_cast)
tensor.BITCAST.fold(fold_needless_cast)
tensor.RANK.fold(fold_rank)
tensor.DIM.fold(fold_static_dim)
tensor.EXPAND_SHAPE.fold(fold_round_trip)
tensor.COLLAPSE_SHAPE.fold(fold_round_trip)


@tensor.DIM.fold
def dim_as_given(op: tensor.DimOp) -> FoldResult:
    """dim(generate(n), 0) -> n, and dim(extract_slice t[i][n][1], 0) -> n"""
    producer = op.source.op
    if op.dimension is None or not isinstance(producer, (tensor.GenerateOp, tensor.ExtractSliceOp)):
        return None
    if isinstance(producer, tensor.ExtractSliceOp) and producer.dropped_dims:
        return None  # MLIR leaves this one to another pass
    size = producer.result_sizes[op.dimension]
    return size if isinstance(size, Value) else None


@tensor.DIM.fold
def dim_through_cast(op: tensor.DimOp) -> FoldResult:
    """dim(cast(t), 0) -> dim(t, 0), where the cast only forgets"""
    source = sharper_source(op.source)
    if source is None or op.dimension is None:
        return None
    assign(op, source=source)
    return op


@tensor.EXPAND_SHAPE.fold
@tensor.COLLAPSE_SHAPE.fold
def reshaped_constant(op: Reassociating) -> FoldResult:
    """collapse(dense<[[1, 2]]>) -> dense<[1, 2]>"""
    constant = constant_of(op.src)
    if isinstance(constant, DenseElementsAttr) and tensor_type(op.result).is_static:
        return constant.reshaped(op.result.type)
    return None


@tensor.RESHAPE.fold
def reshape_of_reshape(op: tensor.ReshapeOp) -> FoldResult:
    """reshape(reshape(t, a), b) -> reshape(t, b)"""
    inner = op.source.defined_by(tensor.RESHAPE)
    if inner is None:
        return None
    source, result = tensor_type(inner.source), tensor_type(op.result)
    if source.is_static and result.is_static and source.size != result.size:
        return None
    assign(op, source=inner.source)
    return op


@tensor.RESHAPE.fold
def reshape_to_own_shape(op: tensor.ReshapeOp) -> FoldResult:
    """reshape(t, [dim(t, 0), dim(t, 1)]) -> t"""
    type = tensor_type(op.source)
    if type is not op.result.type or not type.has_rank:
        return None
    sizes = op.shape.defined_by(tensor.FROM_ELEMENTS)
    is_same = type.rank <= 1 or (
        sizes is not None
        and all(_is_size_of(size, op.source, dim) for dim, size in enumerate(sizes.elements))
    )
    return op.source if is_same else None


def _is_size_of(size: Value, source: Value, dim: int) -> bool:
    query = size.defined_by(tensor.DIM)
    if query is not None:
        return query.source is source and query.dimension == dim
    return constant_int(size) == tensor_type(source).shape[dim]


@tensor.CONCAT.fold
def concat_of_one(op: tensor.ConcatOp) -> FoldResult:
    """concat(t) -> t"""
    return fold_needless_cast(op) if len(op.inputs) == 1 else None


@tensor.PAD.fold
def pad_to_same_size(op: tensor.PadOp) -> FoldResult:
    """pad(t) : T to T -> t, if T is static"""
    if op.nofold or not tensor_type(op.result).is_static:
        return None
    # Negative padding on one side and positive on the other would shift the elements.
    shifts = any((constant_int(amount) or 0) < 0 for amount in op.mixed_low + op.mixed_high)
    return None if shifts else fold_needless_cast(op)


# Elements


@tensor.FROM_ELEMENTS.fold
def constant_elements(op: tensor.FromElementsOp) -> FoldResult:
    """from_elements(1, 2) -> dense<[1, 2]>"""
    numbers: list[Attribute] = []
    for element in op.elements:
        constant = constant_of(element)
        if not isinstance(constant, (IntegerAttr, FloatAttr, ArrayAttr)):
            return None
        numbers.append(constant)
    return DenseElementsAttr.get(op.result.type, numbers)


@tensor.SPLAT.fold
def constant_splat(op: tensor.SplatOp) -> FoldResult:
    """splat(1) -> dense<1>"""
    constant = constant_of(op.input)
    if isinstance(constant, (IntegerAttr, FloatAttr)) and not op.dynamic_sizes:
        return DenseElementsAttr.splat(op.result.type, constant)
    return None


@tensor.EXTRACT.fold
def extract_from_splat(op: tensor.ExtractOp) -> FoldResult:
    """extract dense<c>[i] -> c"""
    splat = _splat_of(op.tensor)
    return splat.element() if splat else None


@tensor.EXTRACT.fold
def extract_what_was_inserted(op: tensor.ExtractOp) -> FoldResult:
    """extract (insert x into t[2])[2] -> x"""
    insert, indices = op.tensor.defined_by(tensor.INSERT), list(map(constant_int, op.indices))
    if insert is None or None in indices:
        return None
    return insert.scalar if indices == list(map(constant_int, insert.indices)) else None


@tensor.EXTRACT.fold
def extract_known_element(op: tensor.ExtractOp) -> FoldResult:
    """extract from_elements(a, b)[1] -> b, and likewise from a constant"""
    position = flat_position(op.indices, tensor_type(op.tensor).shape)
    if position is None:
        return None
    if listed := op.tensor.defined_by(tensor.FROM_ELEMENTS):
        return listed.elements[position]
    constant = constant_of(op.tensor)
    if isinstance(constant, SparseElementsAttr):
        return _sparse_element(constant, list(map(constant_int, op.indices)))
    return constant.element(position) if isinstance(constant, DenseElementsAttr) else None


def _sparse_element(constant: SparseElementsAttr, indices: list[int | None]) -> Attribute | None:
    values, rank = constant.values, len(indices)
    if not isinstance(values, DenseElementsAttr):
        return None
    listed = constant.indices.scalars() * (rank if constant.indices.is_splat else 1)
    for entry in range(values.type.size):
        if listed[entry * rank : (entry + 1) * rank] == indices:
            return values.element(entry)
    zeros = bytes(element_bytes(values.type.element))
    return DenseElementsAttr.of_bytes(constant.type, zeros).element()


@tensor.INSERT.fold
def insert_into_same_splat(op: tensor.InsertOp) -> FoldResult:
    """insert c into dense<c>[i] -> dense<c>"""
    splat = _splat_of(op.dest)
    return splat if splat and splat.element() is constant_of(op.scalar) else None


# Slices


def _have_same_slice(a: TensorSlice, b: TensorSlice) -> bool:
    return a.part_type is b.part_type and a.slice.is_same(b.slice)


@tensor.EXTRACT_SLICE.fold
@tensor.INSERT_SLICE.fold
def slice_of_everything(op: tensor.ExtractSliceOp | tensor.InsertSliceOp) -> FoldResult:
    """extract_slice t[0][4][1] : tensor<4xf32> -> t, and so for inserting t"""
    is_whole = op.part_type is op.whole_type and op.slice.is_whole(op.whole_type.shape)
    return op.source if is_whole else None


@tensor.EXTRACT_SLICE.fold
def extract_inserted_slice(op: tensor.ExtractSliceOp) -> FoldResult:
    """extract_slice (insert_slice x into t[s])[s] -> x"""
    insert = op.source.defined_by(tensor.INSERT_SLICE)
    if insert is None or not _have_same_slice(insert, op) or op.slice.may_repeat_an_element():
        return None
    return insert.source


@tensor.INSERT_SLICE.fold
def overwrite_slice(op: tensor.InsertSliceOp) -> FoldResult:
    """insert_slice y into (insert_slice x into t[s])[s] -> insert_slice y into t[s]"""
    earlier = op.dest.defined_by(tensor.INSERT_SLICE)
    if earlier is None or not _have_same_slice(earlier, op):
        return None
    assign(op, dest=earlier.dest)
    return op


@tensor.INSERT_SLICE.fold
def insert_nothing_new(op: tensor.InsertSliceOp) -> FoldResult:
    """insert_slice (extract_slice t[s]) into t[s] -> t, and so for an empty slice"""
    extract = op.source.defined_by(tensor.EXTRACT_SLICE)
    is_put_back = extract and extract.source is op.dest and extract.slice.is_same(op.slice)
    return op.dest if is_put_back or 0 in map(constant_int, op.mixed_sizes) else None
