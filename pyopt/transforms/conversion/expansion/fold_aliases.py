"""Makes loads and stores through a subview or a reshape access its source.

    %view = memref.subview %m[%offset] [4] [2]
    memref.load %view[%i]                        ->    memref.load %m[%offset + %i * 2]

A vector access covers more than the element at its indices, so it is folded only if its other
lanes still access the same elements, and the same lanes are out of bounds.
"""

from __future__ import annotations

from typing import Any, Final

from pyopt.dialects import memref, vector
from pyopt.dialects.affine.linearization import delinearize, linearize
from pyopt.dialects.common.shape_casts import cast_to
from pyopt.dialects.common.shapes import memref_type
from pyopt.dialects.common.slices import Slice, without
from pyopt.dialects.memref.view_types import subview_type
from pyopt.dialects.memref.views import can_cast
from pyopt.dialects.vector.memory import suits_layout
from pyopt.ir.affine_expr import dim as affine_dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation, Value
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import VectorType
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.context import Context, NotApplicable
from pyopt.rewrite.greedy import PatternResult, rewrite_greedily
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index
from pyopt.transforms.conversion.expansion.indexing import inner_product, product
from pyopt.transforms.conversion.expansion.strided_metadata import descriptor_of

_View = memref.SubViewOp | memref.ExpandShapeOp | memref.CollapseShapeOp
_VectorAccess = vector.LoadOp | vector.StoreOp | vector.MaskedLoadOp | vector.MaskedStoreOp

FOLD_ALIASES: Final = PatternSet()


def fold_alias_ops(root: Operation, context: Context) -> None:
    rewrite_greedily(root, context, FOLD_ALIASES)
    for op in root.walk() if context.wants_remarks else []:
        if isinstance(op, _VectorAccess | vector.TransferOp) and isinstance(op.base.op, _View):
            try:
                _fields_on_source(op, op.base.op)
            except NotApplicable as reason:
                context.remark(op.loc, f"'{op.base.op.name}' not folded: {reason}")


def _kept_dims(view: memref.SubViewOp) -> list[int]:
    return without(range(len(view.mixed_sizes)), view.dropped_dims)


def _source_indices(b: Builder, view: _View, indices: list[Value], disjoint: bool) -> list[Value]:
    """`disjoint` promises that the indices are in bounds."""
    if isinstance(view, memref.SubViewOp):
        return [b.index(offset) for offset in _source_offsets(b, view, [*indices])]
    if isinstance(view, memref.ExpandShapeOp):
        sizes = view.result_sizes
        return [
            linearize(b, [indices[d] for d in group], [sizes[d] for d in group], disjoint)
            if len(group) > 1
            else indices[group[0]]
            for group in view.groups
        ]
    sizes, result = descriptor_of(b, view.src).sizes, []
    for index, group in zip(indices, view.groups):
        basis = [sizes[d] if disjoint or d != group[0] else None for d in group]
        result += delinearize(b, index, basis) if len(group) > 1 else [index]
    return result or [b.constant(0) for _ in sizes]


def _source_offsets(b: Builder, view: memref.SubViewOp, indices: list[Index]) -> list[Index]:
    offsets, strides = view.mixed_offsets, view.mixed_strides
    for dim, index in zip(_kept_dims(view), indices):
        offsets[dim] = inner_product(b, offsets[dim], [index], [strides[dim]])
    return offsets


@FOLD_ALIASES.add(memref.LOAD, memref.STORE)
def fold_into_element_access(op: memref.LoadOp | memref.StoreOp, b: Rewriter) -> PatternResult:
    view = op.memref.op
    if not isinstance(view, _View):
        return None
    return b.update(op, memref=view.viewed, indices=_source_indices(b, view, op.indices, True))


@FOLD_ALIASES.add(vector.LOAD, vector.STORE, vector.MASKEDLOAD, vector.MASKEDSTORE)
@FOLD_ALIASES.add(vector.TRANSFER_READ, vector.TRANSFER_WRITE)
def fold_into_vector_access(op: _VectorAccess | vector.TransferOp, b: Rewriter) -> PatternResult:
    view, around = op.base.op, op.parent_op
    if not isinstance(view, _View):
        return None
    try:
        fields = _fields_on_source(op, view)
    except NotApplicable:
        return None
    b.before(around if isinstance(around, vector.MaskOp) else op)
    return b.update(
        op, base=view.viewed, indices=_source_indices(b, view, op.indices, False), **fields
    )


def _fields_on_source(op: _VectorAccess | vector.TransferOp, view: _View) -> dict[str, Any]:
    """How `op` differs on the source of `view`, other than in its indices."""
    source, rank = memref_type(view.viewed), len(op.indices)
    if isinstance(op, vector.TransferOp):
        if op.may_be_out_of_bounds:
            raise NotApplicable("the transfer may be out of the view's bounds")
        along = op.permutation_map.dim_positions()
        dims = [0 if dim is None else affine_dim(_source_dim(view, dim)) for dim in along]
        return {"permutation_map": AffineMap.get(source.rank, 0, dims)}
    [vector_type, *_] = [
        t for t in op.result_types + op.operand_types[::-1] if isinstance(t, VectorType)
    ]
    covered = 0 if isinstance(source.element, VectorType) else min(vector_type.rank, rank)
    for from_end in range(1, covered + 1):
        if _source_dim(view, rank - from_end) != source.rank - from_end:
            raise NotApplicable("the vector would not lie along the last dimensions of the source")
    is_plain = isinstance(op, vector.LoadOp | vector.StoreOp)
    if source.rank < covered or (is_plain and not suits_layout(vector_type, source)):
        raise NotApplicable("the last stride of the source is not 1")
    return {}


def _source_dim(view: _View, dim: int) -> int:
    """The dimension of the source that `dim` of the view runs along, with a stride of 1."""
    if isinstance(view, memref.SubViewOp):
        source_dim = _kept_dims(view)[dim]
        if constant_int(view.mixed_strides[source_dim]) != 1:
            raise NotApplicable("the vector lies along a dimension whose stride is not 1")
        return source_dim
    if isinstance(view, memref.ExpandShapeOp):
        last_dims = [group[-1] for group in view.groups]
        if dim not in last_dims:
            raise NotApplicable("the vector lies along an outer part of an expanded dimension")
        return last_dims.index(dim)
    *outer, last = view.groups[dim]
    if any(memref_type(view.src).shape[other] != 1 for other in outer):
        raise NotApplicable("the vector may span several rows of the source")
    return last


@FOLD_ALIASES.add(memref.SUBVIEW)
def subview_of_subview(op: memref.SubViewOp, b: Rewriter) -> PatternResult:
    inner = op.source.defined_by(memref.SUBVIEW)
    if inner is None:
        return None
    kept, sizes, strides = _kept_dims(inner), inner.mixed_sizes, inner.mixed_strides
    for dim, size, stride in zip(kept, op.mixed_sizes, op.mixed_strides):
        sizes[dim], strides[dim] = size, product(b, [strides[dim], stride])
    slice = Slice(_source_offsets(b, inner, op.mixed_offsets), sizes, strides)
    dropped = sorted([*inner.dropped_dims, *[kept[dim] for dim in op.dropped_dims]])
    source = memref_type(inner.source)
    type = subview_type(source, slice, dropped)
    if slice.overrun(source.shape) or not can_cast(type, memref_type(op.result)):
        return None
    return cast_to(
        b, b.value(memref.SUBVIEW, inner.source, result=type, **slice.fields()), op.result.type
    )
