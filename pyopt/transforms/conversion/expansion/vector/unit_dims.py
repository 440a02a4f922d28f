"""Drops the dimensions of size 1 that tiling leaves in vectors and memrefs.

    %r = arith.addf %a, %b : vector<1x4xf32>
->
    %0 = arith.addf %a[0], %b[0] : vector<4xf32>
    %r = vector.broadcast %0 : vector<4xf32> to vector<1x4xf32>

Between two such ops, the extract of the broadcast folds away.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile
from typing import Final

from pyopt.dialects import memref, vector
from pyopt.dialects.common.shape_casts import rebuild, size_of
from pyopt.dialects.common.shapes import memref_type
from pyopt.dialects.common.slices import Slice, without
from pyopt.dialects.memref.view_types import subview_type
from pyopt.dialects.vector.common import UNIT_DIM, Dim, dims_of, vector_of, vector_type
from pyopt.dialects.vector.transfers import transfer_mask_type
from pyopt.ir import dialects, traits
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import DEFINITIONS
from pyopt.ir.layouts import is_strided
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import MemRefType, Type, VectorType, element_type
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.conversion.expansion.vector.build import broadcast, extract, shape_cast
from pyopt.transforms.conversion.expansion.vector.permutations import with_axes
from pyopt.transforms.conversion.expansion.vector.transfers import out_of_bounds_dims

dialects.load("math")
_ELEMENTWISE: Final = [
    definition
    for definition in DEFINITIONS.values()
    if traits.ELEMENTWISE in definition.traits and definition.dialect in ("arith", "math", "vector")
]


def _leading_units(type: Type) -> list[int]:
    """The leading unit axes. The last axis is kept, so that the result is still a vector."""
    return list(range(len(list(takewhile(UNIT_DIM.__eq__, dims_of(type)[:-1])))))


def _all_units(type: Type) -> list[int]:
    axes = [axis for axis, dim in enumerate(dims_of(type)) if dim == UNIT_DIM]
    return axes[:-1] if len(axes) == len(dims_of(type)) else axes


def _squeezed_type(type: Type, axes: Sequence[int]) -> VectorType:
    return vector_of(without(dims_of(type), axes), element_type(type))


# Casts a value to a shape that differs only in unit dimensions.
_Reshape = Callable[[Builder, Value, Sequence[Dim]], Value]


def _by_leading_dims(b: Builder, value: Value, dims: Sequence[Dim]) -> Value:
    old = dims_of(value.type)
    if len(dims) > len(old):
        return broadcast(b, value, vector_of(dims, element_type(value.type)))
    return extract(b, value, [0] * (len(old) - len(dims)))


def squeeze_elementwise(
    op: Operation, b: Rewriter, units: Callable[[Type], list[int]], reshape: _Reshape
) -> PatternResult:
    axes = units(op.results[0].type)
    if not axes:
        return None
    dims = dims_of(op.results[0].type)
    operands = [
        reshape(b, value, without(dims, axes)) if isinstance(value.type, VectorType) else value
        for value in op.operands
    ]
    types = [_squeezed_type(type, axes) for type in op.result_types]
    new = b.insert(op.definition.create(op.loc, operands, types, op.attrs))
    return [reshape(b, result, dims) for result in new.results]


def _squeeze_transfer(
    op: vector.TransferOp,
    b: Rewriter,
    axes: list[int],
    reshape: _Reshape,
    dropped: Sequence[int] = (),
) -> PatternResult:
    """Without these `axes` of the vector, and these `dropped` dimensions of the memref."""
    old = op.vector_type
    if op.masking_op or len(op.permutation_map.results) != old.rank or not (axes or dropped):
        return None
    if any(axis in out_of_bounds_dims(op) for axis in axes):
        return None
    type, kept = _squeezed_type(old, axes), without(range(old.rank), axes)
    fields = with_axes(op, kept)
    if dropped:
        dims, along = without(range(op.base_type.rank), dropped), op.permutation_map.dim_positions()
        map = AffineMap.selecting(len(dims), [dims.index(along[axis]) for axis in kept])
        base = _without_dims(b, op.base, dropped)
        fields |= {"permutation_map": map, "base": base, "indices": without(op.indices, dropped)}
    if op.mask:
        fields["mask"] = shape_cast(
            b, op.mask, dims_of(transfer_mask_type(type, fields["permutation_map"]))
        )
    if isinstance(op, vector.TransferWriteOp):
        return rebuild(
            b, op, op.result_types, vector=reshape(b, op.vector, dims_of(type)), **fields
        )
    return reshape(b, rebuild(b, op, [type], **fields).result, dims_of(old))


def _without_dims(b: Builder, source: Value, dropped: Sequence[int]) -> Value:
    type = memref_type(source)
    sizes = [size_of(b, source, dim) for dim in range(type.rank)]
    slice = Slice([0] * type.rank, sizes, [1] * type.rank)
    return b.value(
        memref.SUBVIEW, source, result=subview_type(type, slice, dropped), **slice.fields()
    )


DROP_UNIT_DIMS: Final = PatternSet()
DROP_UNIT_DIMS.add(*_ELEMENTWISE)(
    partial(squeeze_elementwise, units=_all_units, reshape=shape_cast)
)

DROP_LEADING_UNIT_DIMS: Final = PatternSet()
DROP_LEADING_UNIT_DIMS.add(*_ELEMENTWISE)(
    partial(squeeze_elementwise, units=_leading_units, reshape=_by_leading_dims)
)


@DROP_LEADING_UNIT_DIMS.add(vector.TRANSFER_READ, vector.TRANSFER_WRITE)
def drop_leading_dims_of_transfer(op: vector.TransferOp, b: Rewriter) -> PatternResult:
    return _squeeze_transfer(op, b, _leading_units(op.vector_type), _by_leading_dims)


@DROP_LEADING_UNIT_DIMS.add(vector.CONTRACT)
def drop_leading_dim_of_contraction(op: vector.ContractionOp, b: Rewriter) -> PatternResult:
    """Drops the loop along the accumulator's first dimension."""
    if op.masking_op or not _leading_units(op.acc.type):
        return None
    loop, loops = op.loops_of(2)[0], [op.loops_of(operand) for operand in range(3)]
    if [loop] in loops:
        return None
    operands = []
    for value, own in zip(op.operands, loops):
        reshape = _by_leading_dims if own[0] == loop else shape_cast
        operands.append(
            reshape(b, value, [d for d, x in zip(dims_of(value.type), own) if x != loop])
        )
    count = len(op.iterators) - 1
    maps = [AffineMap.selecting(count, [x - (x > loop) for x in own if x != loop]) for own in loops]
    new = b.value(
        vector.CONTRACT,
        *operands,
        indexing_maps=ArrayAttr.get(maps),
        iterator_types=ArrayAttr.get(without(op.iterator_types.items, [loop])),
        kind=op.kind,
        result=operands[2].type,
    )
    return broadcast(b, new, op.result.type)


def _reduce_rank(op: vector.TransferOp, b: Rewriter, dims: Sequence[int]) -> PatternResult:
    """Transfer through a subview without those of `dims` that have the size 1."""
    type, along = op.base_type, op.permutation_map.dim_positions()
    if (
        not isinstance(type, MemRefType)
        or not is_strided(type)
        or not op.permutation_map.is_minor_identity
    ):
        return None
    dropped = [d for d in dims if type.shape[d] == 1 and op.extents()[d] == UNIT_DIM]
    if any(constant_int(op.indices[dim]) != 0 for dim in dropped):
        return None
    axes = [axis for axis, dim in enumerate(along) if dim in dropped]
    return _squeeze_transfer(op, b, axes, shape_cast, dropped)


REDUCE_MEMREF_RANKS: Final = PatternSet()
DROP_INNER_UNIT_DIMS: Final = PatternSet()


@REDUCE_MEMREF_RANKS.add(vector.TRANSFER_READ, vector.TRANSFER_WRITE)
def drop_unit_dims_of_memref(op: vector.TransferOp, b: Rewriter) -> PatternResult:
    return _reduce_rank(op, b, range(op.base_type.rank))


@DROP_INNER_UNIT_DIMS.add(vector.TRANSFER_READ, vector.TRANSFER_WRITE)
def drop_inner_unit_dims_of_memref(op: vector.TransferOp, b: Rewriter) -> PatternResult:
    shape, type = op.base_type.shape, vector_type(op.vector)
    inner = range(len(shape) - 1, len(shape) - type.rank, -1)
    return _reduce_rank(op, b, sorted(takewhile(lambda dim: shape[dim] == 1, inner)))
