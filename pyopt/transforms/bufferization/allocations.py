"""Allocates a buffer for a copy of another."""

from __future__ import annotations

from pyopt.dialects import arith, memref
from pyopt.dialects.common.shape_casts import size_of
from pyopt.dialects.common.shapes import memref_type
from pyopt.dialects.memref.view_types import has_static_layout
from pyopt.dialects.scf.build import end_with, make_for
from pyopt.dialects.scf.common import Range
from pyopt.ir.core import Value
from pyopt.ir.layouts import is_strided
from pyopt.ir.types import DYNAMIC, INDEX, MemRefType
from pyopt.rewrite.builder import Builder
from pyopt.transforms.bufferization.buffer_types import is_safe_cast, with_identity_layout


def allocation_type(type: MemRefType) -> MemRefType | None:
    """A type that `memref.alloc` can create without symbols, and that can be cast to `type`."""
    if not type.has_rank:
        return None
    plain = with_identity_layout(type)
    if plain is type or is_safe_cast(plain, type):
        return plain
    if is_strided(type):
        return type if has_static_layout(type) else None
    return None if getattr(type.layout, "num_symbols", 0) else type


def allocate_like(
    builder: Builder, buffer: Value, type: MemRefType, alignment: int | None = None
) -> Value | None:
    """An `allocation_type(type)` with the sizes of `buffer`; None if there is no such type."""
    allocated = allocation_type(type)
    if allocated is None:
        return None
    has_rank = memref_type(buffer).has_rank
    sizes = [
        builder.index(size_of(builder, buffer, axis))
        if has_rank
        else builder.value(memref.DIM, buffer, builder.constant(axis))
        for axis, size in enumerate(type.shape)
        if size == DYNAMIC
    ]
    return builder.value(memref.ALLOC, sizes, alignment=alignment, memref=allocated)


def allocate_unranked(builder: Builder, buffer: Value) -> Value:
    """A flat buffer of as many elements as `buffer` has, reshaped to its sizes."""
    type = memref_type(buffer)
    zero, one = builder.constant(0), builder.constant(1)
    rank = builder.value(memref.RANK, buffer)
    shape = builder.value(memref.ALLOCA, [rank], memref=MemRefType.get([DYNAMIC], INDEX))
    loop = make_for(builder, Range(zero, rank, one), [one])
    with builder.insertion_guard():
        size = builder.at_end(loop.body).value(memref.DIM, buffer, loop.induction_var)
        builder.create(memref.STORE, size, shape, [loop.induction_var])
        end_with(builder, loop.body, [builder.value(arith.MULI, loop.iter_args[0], size)])
    flat_type = MemRefType.get([DYNAMIC], type.element, None, type.space)
    flat = builder.value(memref.ALLOC, [loop.result], memref=flat_type)
    return builder.value(memref.RESHAPE, flat, shape, result=type)
