"""The strides and offset behind a memref's layout. `DYNAMIC` stands for an unknown one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from pyopt.ir.affine_expr import (
    ADD,
    MUL,
    AffineBinary,
    AffineDim,
    AffineExpr,
    constant,
    constant_value,
)
from pyopt.ir.affine_simplify import simplify
from pyopt.ir.types import DYNAMIC, MemRefType, StridedLayout


def canonical_strides(shape: Sequence[int]) -> tuple[int, ...]:
    """Row-major strides. As in MLIR, those before an empty dimension are dynamic."""
    strides: list[int] = []
    stride = 1
    for size in reversed(shape):
        strides.append(stride)
        stride = stride * size if stride != DYNAMIC and 0 < stride * size < 2**63 else DYNAMIC
    return tuple(reversed(strides))


@cache
def strides_and_offset(type: MemRefType) -> tuple[tuple[int, ...], int] | None:
    """None if the memref is unranked or its layout is not strided."""
    layout = type.layout
    if layout is None:
        return (canonical_strides(type.shape), 0) if type.has_rank else None
    if isinstance(layout, StridedLayout):
        return layout.strides, layout.offset
    if layout.is_identity:
        return canonical_strides(type.shape), 0
    terms = [constant(0)] * (type.rank + 1)
    if len(layout.results) != 1 or not _add_terms(simplify(layout.results[0]), constant(1), terms):
        return None
    values = [constant_value(simplify(term)) for term in terms]
    *strides, offset = [DYNAMIC if value is None else value for value in values]
    return tuple(strides), offset


def _add_terms(expr: AffineExpr, factor: AffineExpr, terms: list[AffineExpr]) -> bool:
    """Add `expr * factor` to the strides in `terms`, whose last is the offset, if it is linear."""
    if isinstance(expr, AffineDim):
        terms[expr.position] += factor
    elif not isinstance(expr, AffineBinary):
        terms[-1] += expr * factor
    elif expr.kind == ADD:
        return _add_terms(expr.lhs, factor, terms) and _add_terms(expr.rhs, factor, terms)
    else:
        return expr.kind == MUL and _add_terms(expr.lhs, factor * expr.rhs, terms)
    return True


def is_strided(type: MemRefType) -> bool:
    return strides_and_offset(type) is not None


def has_unit_last_stride(type: MemRefType) -> bool:
    found = strides_and_offset(type)
    return found is not None and found[0][-1:] in ((), (1,))


def contiguous_trailing_dims(type: MemRefType) -> int:
    """How many of the last dimensions are known to lie in memory without gaps."""
    if type.layout is None:
        return type.rank
    found = strides_and_offset(type)
    if found is None:
        return 0
    expected = 1
    for count, (size, stride) in enumerate(zip(reversed(type.shape), reversed(found[0]))):
        if size != 1 and stride != expected:
            return count
        if size == DYNAMIC:
            return count + 1
        expected *= size
    return type.rank


def is_contiguous(type: MemRefType) -> bool:
    """Whether the elements are in row-major order without gaps, at any offset."""
    return contiguous_trailing_dims(type) == type.rank


def with_canonical_layout(type: MemRefType) -> MemRefType:
    """Drop a layout that only restates the identity."""
    strides = canonical_strides(type.shape)
    if DYNAMIC in strides or strides_and_offset(type) != (strides, 0):
        return type
    return MemRefType.get(type.shape, type.element, None, type.space)
