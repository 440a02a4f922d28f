"""Reads and builds the descriptor that stands for a memref.

A ranked one is {allocated, aligned, offset, sizes, strides}; its element (i, j) lies at
aligned[offset + i * strides[0] + j * strides[1]]. An unranked one is {rank, its address}.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyopt.dialects import llvm
from pyopt.ir.core import Value
from pyopt.ir.layouts import strides_and_offset
from pyopt.ir.types import DYNAMIC, I8, MemRefType, Type
from pyopt.transforms.conversion.to_llvm import build
from pyopt.transforms.conversion.to_llvm.build import Builder, Index
from pyopt.transforms.conversion.to_llvm.types import POINTER_SIZE, llvm_types

ALLOCATED, ALIGNED, OFFSET, SIZES, STRIDES = range(5)
# The allocated pointer of a global, which nobody may free.
NOT_ALLOCATED: Final = 0xDEADBEEF


def layout_of(type: MemRefType) -> tuple[tuple[int, ...], int]:
    layout = strides_and_offset(type)
    assert layout is not None, "the type has a descriptor"
    return layout


def field_positions(type: MemRefType) -> list[tuple[int, ...]]:
    """Where each scalar of the descriptor is, in the order in which functions take them."""
    if not type.has_rank:
        return [(0,), (1,)]
    arrays = [(array, dim) for array in (SIZES, STRIDES) for dim in range(type.rank)]
    return [(ALLOCATED,), (ALIGNED,), (OFFSET,), *arrays]


def pack(b: Builder, type: MemRefType, fields: Sequence[Index]) -> Value:
    """The descriptor with these scalars."""
    descriptor = build.poison(b, b.types.convert(type))
    placed = zip(field_positions(type), fields, strict=True)
    for position, field in sorted(placed, key=lambda pair: pair[0][1:]):  # by dimension, as in MLIR
        descriptor = build.insert(b, descriptor, build.index(b, field), *position)
    return descriptor


def unpack(b: Builder, type: MemRefType, descriptor: Value) -> list[Value]:
    return [build.extract(b, descriptor, *position) for position in field_positions(type)]


def of_bare_pointer(b: Builder, type: MemRefType, pointer: Value) -> Value:
    strides, offset = layout_of(type)
    return pack(b, type, [pointer, pointer, offset, *type.shape, *strides])


class MemRef:
    """A memref operand. Each accessor emits the ops that read its descriptor."""

    def __init__(self, b: Builder, value: Value) -> None:
        assert isinstance(value.type, MemRefType)
        self.b = b
        self.type = value.type
        self.descriptor = b.converted(value)

    @property
    def element(self) -> Type:
        return self.b.types.convert(self.type.element)

    def field(self, *position: int) -> Value:
        return build.extract(self.b, self.descriptor, *position)

    def pointer(self, which: int) -> Value:
        """`ALLOCATED` or `ALIGNED`."""
        if self.type.has_rank:
            return self.field(which)
        address = self.field(1)
        address = build.gep(self.b, address, llvm.PTR, which) if which else address
        return self.b.value(llvm.LOAD, address, result=llvm_types(self.b).pointer_to(self.type))

    def pointers(self) -> list[Value]:
        return [self.pointer(ALLOCATED), self.pointer(ALIGNED)]

    def offset(self) -> Value:
        if self.type.has_rank:
            return self.field(OFFSET)
        return self.b.value(
            llvm.LOAD, offset_field_address(self.b, self.field(1)), result=llvm_types(self.b).index
        )

    def rank(self) -> Value:
        return build.index(self.b, self.type.rank) if self.type.has_rank else self.field(0)

    def size(self, dim: int) -> Value:
        return self._static_or_field(self.type.shape[dim], SIZES, dim)

    def _static_or_field(self, static: int, *position: int) -> Value:
        return self.field(*position) if static == DYNAMIC else build.index(self.b, static)

    def first_element(self) -> Value:
        aligned, offset = self.field(ALIGNED), layout_of(self.type)[1]
        if offset == 0:
            return aligned
        return build.gep(self.b, aligned, self.element, self._static_or_field(offset, OFFSET))

    def address(self, indices: Sequence[Value], is_in_bounds: bool = False) -> Value:
        """The address of an element. If it `is_in_bounds`, the arithmetic gets no-wrap flags."""
        b, strides = self.b, layout_of(self.type)[0]
        # MLIR also sets `nuw` where a stride is negative, which makes the address poison.
        no_negative_stride = self.type.layout is None or min(strides, default=0) >= 0
        overflow = gep_flags = 0
        if is_in_bounds:
            overflow = llvm.NSW | (llvm.NUW if no_negative_stride else 0)
            gep_flags = llvm.INBOUNDS | (llvm.GEP_NUW if no_negative_stride else 0)
        base, position = self.first_element(), None
        for dim, term in enumerate(b.all_converted(indices)):
            if strides[dim] != 1:
                stride = self._static_or_field(strides[dim], STRIDES, dim)
                term = b.value(llvm.MUL, term, stride, overflow_flags=overflow)
            if position is not None:
                term = b.value(llvm.ADD, position, term, overflow_flags=overflow)
            position = term
        if position is None:
            return base
        return build.gep(b, base, self.element, position, flags=gep_flags)

    def unranked(self) -> Value:
        """As an unranked descriptor, which points into the stack."""
        if not self.type.has_rank:
            return self.descriptor
        address = build.spill(self.b, self.descriptor)
        type = MemRefType.get(None, self.type.element)
        return pack(self.b, type, [self.rank(), address])


def offset_field_address(b: Builder, ranked: Value) -> Value:
    """The address of the offset in the descriptor at `ranked`. The sizes and strides follow it."""
    return build.gep(b, ranked, llvm.PTR, 2)


def ranked_size(b: Builder, unranked: Value) -> Value:
    """The bytes of what an unranked descriptor points to: 2 pointers and 2 * rank + 1 numbers."""
    one, two = build.index(b, 1), build.index(b, 2)
    number_size = build.index(b, -(-llvm_types(b).index.width // 8))
    pointers = b.value(llvm.MUL, two, build.index(b, POINTER_SIZE))
    numbers = b.value(llvm.ADD, b.value(llvm.MUL, two, build.extract(b, unranked, 0)), one)
    return b.value(llvm.ADD, pointers, b.value(llvm.MUL, numbers, number_size))


def move_unranked(b: Builder, unranked: Value, to_heap: bool) -> Value:
    """A descriptor that is returned outlives its stack frame, so it is passed through the heap."""
    size = ranked_size(b, unranked)
    if to_heap:
        target = build.call_runtime(b, "malloc", size, result=llvm.PTR).result
    else:
        target = build.alloca(b, I8, size)
    source = build.extract(b, unranked, 1)
    build.intrinsic_op(b, "memcpy", target, source, size, is_volatile=0)
    if not to_heap:
        build.call_runtime(b, "free", source)
    moved = build.poison(b, unranked.type)
    return build.insert(b, build.insert(b, moved, build.extract(b, unranked, 0), 0), target, 1)
