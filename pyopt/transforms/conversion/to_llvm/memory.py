"""Lowers the memref ops that allocate, free, read and write memory.

%x = memref.load %m[%i, %j] : memref<?x8xf32>
->  %p = llvm.getelementptr %aligned[%i * 8 + %j]
    %x = llvm.load %p
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyopt.dialects import llvm, memref
from pyopt.dialects.common.shapes import memref_type
from pyopt.ir.attributes import UNIT
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.layouts import is_contiguous
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.patterns import PatternSet
from pyopt.ir.symbols import visibility
from pyopt.ir.types import (
    DYNAMIC,
    FloatType,
    IntegralType,
    MemRefType,
    Type,
    VectorType,
    element_type,
)
from pyopt.rewrite.context import NotApplicable
from pyopt.transforms.conversion.to_llvm import build, descriptors
from pyopt.transforms.conversion.to_llvm.build import Builder
from pyopt.transforms.conversion.to_llvm.descriptors import ALLOCATED, MemRef
from pyopt.transforms.conversion.to_llvm.types import llvm_types, natural_alignment, nested_arrays

MEMORY: Final = PatternSet()

_LEAST_ALIGNED_ALLOC: Final = 16
_GENERIC_PREFIX: Final = "_mlir_memref_to_llvm_"


class _Buffer:
    """The sizes and strides of new memory, and how many elements it must have room for."""

    def __init__(self, b: Builder, value: Value, dynamic_sizes: Sequence[Value] = ()) -> None:
        assert isinstance(value.type, MemRefType)
        self.b, self.type = b, value.type
        strides, self.offset = descriptors.layout_of(self.type)
        if self.type.layout is not None and min([*strides, self.offset]) < 0:
            raise NotApplicable(f"the layout of '{self.type}' does not say how much to allocate")
        self.element = b.types.convert(self.type.element)
        self.pointer = llvm_types(b).pointer_to(self.type)
        given = iter(b.all_converted(dynamic_sizes))
        self.sizes = [next(given) if n == DYNAMIC else build.index(b, n) for n in self.type.shape]
        self.strides: list[Value] = []
        self.count = self._row_major() if self.type.layout is None else self._strided(strides)

    def _row_major(self) -> Value:
        count, known = build.index(self.b, 1), 1
        for static, size in reversed([*zip(self.type.shape, self.sizes)]):
            self.strides.insert(0, count)
            was_one = known == 1
            known = DYNAMIC if DYNAMIC in (known, static) else known * static
            if was_one:
                count = size
            elif known == DYNAMIC:
                count = self.b.value(llvm.MUL, count, size)
            else:
                count = build.index(self.b, known)
        return count

    def _strided(self, strides: Sequence[int]) -> Value:
        b = self.b
        self.strides = [build.index(b, stride) for stride in strides]
        count = build.index(b, self.offset + 1 - sum(strides))
        for size, stride in zip(self.sizes, self.strides):
            count = b.value(llvm.ADD, count, b.value(llvm.MUL, size, stride))
        return build.intrinsic(b, "smax", count, build.index(b, 0))

    def bytes(self) -> Value:
        return build.size_of(self.b, self.element, self.count)

    def at(self, allocated: Value, aligned: Value) -> Value:
        fields: list[build.Index] = [allocated, aligned, self.offset, *self.sizes, *self.strides]
        return descriptors.pack(self.b, self.type, fields)


def _heap_function(b: Builder, name: str) -> str:
    is_generic = llvm_types(b).options.generic_functions
    return _GENERIC_PREFIX + name.replace("malloc", "alloc") if is_generic else name


def _round_up(b: Builder, number: Value, multiple: Value) -> Value:
    bumped = b.value(llvm.ADD, number, b.value(llvm.SUB, multiple, build.index(b, 1)))
    return b.value(llvm.SUB, bumped, b.value(llvm.UREM, bumped, multiple))


@MEMORY.add(memref.ALLOC)
def lower_alloc(op: memref.AllocOp, b: Builder) -> Value:
    buffer = _Buffer(b, op.memref, op.dynamic_sizes)
    size = buffer.bytes()

    def allocate(name: str, *arguments: Value) -> Value:
        call = build.call_runtime(b, _heap_function(b, name), *arguments, result=llvm.PTR)
        return build.in_space(b, call.result, buffer.pointer)

    if llvm_types(b).options.aligned_alloc:
        natural = natural_alignment(buffer.element)
        boundary = op.alignment.value if op.alignment else max(natural, _LEAST_ALIGNED_ALLOC)
        multiple = build.index(b, boundary)
        for static in buffer.type.shape if buffer.type.layout is None else ():
            natural *= 1 if static == DYNAMIC else static
        pointer = allocate(
            "aligned_alloc", multiple, _round_up(b, size, multiple) if natural % boundary else size
        )
        return buffer.at(pointer, pointer)
    if op.alignment is None and isinstance(buffer.type.element, (IntegralType, FloatType)):
        pointer = allocate("malloc", size)
        return buffer.at(pointer, pointer)
    alignment = (
        build.index(b, op.alignment.value) if op.alignment else build.size_of(b, buffer.element)
    )
    allocated = allocate("malloc", b.value(llvm.ADD, size, alignment))
    number = _round_up(b, b.value(llvm.PTRTOINT, allocated, result=size.type), alignment)
    return buffer.at(allocated, b.value(llvm.INTTOPTR, number, result=buffer.pointer))


@MEMORY.add(memref.ALLOCA)
def lower_alloca(op: memref.AllocaOp, b: Builder) -> Value:
    buffer = _Buffer(b, op.memref, op.dynamic_sizes)
    fields = {"elem_type": buffer.element, "alignment": op.alignment, "result": buffer.pointer}
    pointer = b.value(llvm.ALLOCA, buffer.count, **fields)
    return buffer.at(pointer, pointer)


@MEMORY.add(memref.DEALLOC)
def lower_dealloc(op: memref.DeallocOp, b: Builder) -> Operation:
    allocated = build.in_space(b, MemRef(b, op.memref).pointer(ALLOCATED), llvm.PTR)
    return build.call_runtime(b, _heap_function(b, "free"), allocated)


@MEMORY.add(memref.ALLOCA_SCOPE)
def lower_alloca_scope(op: memref.AllocaScopeOp, b: Builder) -> list[Value]:
    """Its body goes between the saving and the restoring of the stack pointer."""
    saved = build.intrinsic(b, "stacksave", result=llvm.PTR)
    results = b.inline_body(op.body_region)
    b.before(op).create(llvm.intrinsic("stackrestore"), saved)
    return results


@MEMORY.add(memref.GLOBAL)
def lower_global(op: memref.GlobalOp, b: Builder) -> Operation:
    type, value = op.type, op.initial_value
    assert isinstance(type, MemRefType)
    b.types.convert(type)
    if isinstance(value, DenseElementsAttr) and not type.rank:
        value = value.element()
    new = b.create(
        llvm.GLOBAL,
        sym_name=op.sym_name,
        global_type=_global_type(b, type),
        constant=op.constant,
        linkage="external" if visibility(op) == "public" else "private",
        value=None if value is UNIT else value,
        alignment=op.alignment,
        addr_space=llvm_types(b).pointer_to(type).address_space,
    )
    if value is UNIT:
        with b.insertion_guard():
            b.at_end(new.initializer.insert(Block()))
            b.create(llvm.RETURN, b.value(llvm.UNDEF, result=new.global_type))
    return new


def _global_type(b: Builder, type: MemRefType) -> Type:
    return nested_arrays(b.types.convert(type.element), type.shape)


@MEMORY.add(memref.GET_GLOBAL)
def lower_get_global(op: memref.GetGlobalOp, b: Builder) -> Value:
    if memref_type(op.result).layout is not None:
        raise NotApplicable("a global's initial value cannot follow a layout")
    buffer = _Buffer(b, op.result)
    buffer.bytes()  # unused, but MLIR emits these ops too
    address = build.address_of(b, op.symbol.value, buffer.pointer)
    first = build.gep(b, address, _global_type(b, buffer.type), *[0] * (buffer.type.rank + 1))
    marker = build.index(b, descriptors.NOT_ALLOCATED)
    return buffer.at(b.value(llvm.INTTOPTR, marker, result=buffer.pointer), first)


# Accesses


def _access_fields(
    op: memref.LoadOp | memref.StoreOp, b: Builder, element: Type
) -> dict[str, object]:
    alignment: IntegerAttr | int | None = op.alignment
    if (
        not alignment
        and isinstance(element, VectorType)
        and llvm_types(b).options.unaligned_vector_elements
    ):
        alignment = natural_alignment(b.types.convert(element_type(element)))
    return {"alignment": alignment, "nontemporal": bool(op.nontemporal.value)}


@MEMORY.add(memref.LOAD)
def lower_load(op: memref.LoadOp, b: Builder) -> Value:
    source = MemRef(b, op.memref)
    address = source.address(op.indices, is_in_bounds=True)
    return b.value(
        llvm.LOAD, address, result=source.element, **_access_fields(op, b, op.result.type)
    )


@MEMORY.add(memref.STORE)
def lower_store(op: memref.StoreOp, b: Builder) -> Operation:
    value, address = (
        b.converted(op.value),
        MemRef(b, op.memref).address(op.indices, is_in_bounds=True),
    )
    return b.create(llvm.STORE, value, address, **_access_fields(op, b, op.value.type))


@MEMORY.add(memref.PREFETCH)
def lower_prefetch(op: memref.PrefetchOp, b: Builder) -> Operation:
    return build.intrinsic_op(
        b,
        "prefetch",
        MemRef(b, op.memref).address(op.indices),
        rw=int(op.is_write.value != 0),
        hint=op.locality_hint.value,
        cache=int(op.is_data_cache.value != 0),
    )


@MEMORY.add(memref.COPY)
def lower_copy(op: memref.CopyOp, b: Builder) -> Operation:
    source, target = MemRef(b, op.source), MemRef(b, op.target)
    if not all(_is_contiguous_block(side.type) for side in (source, target)):
        return _copy_at_run_time(source, target, b)
    count = build.index(b, 1)
    for dim in range(source.type.rank):
        count = b.value(llvm.MUL, count, source.field(descriptors.SIZES, dim))
    size = b.value(llvm.MUL, count, build.size_of(b, source.element))
    first, second = [
        build.gep(b, side.field(descriptors.ALIGNED), side.element, side.offset())
        for side in (source, target)
    ]
    # The two may overlap, which MLIR's `memcpy` does not allow.
    return build.intrinsic_op(b, "memmove", second, first, size, is_volatile=0)


def _is_contiguous_block(type: MemRefType) -> bool:
    is_known = type.is_static and type.size > 0 and is_contiguous(type)
    return type.has_rank and (type.layout is None or is_known)


def _copy_at_run_time(source: MemRef, target: MemRef, b: Builder) -> Operation:
    saved = build.intrinsic(b, "stacksave", result=llvm.PTR)
    unranked = [side.unranked() for side in (source, target)]
    addresses = [build.spill(b, descriptor) for descriptor in unranked]
    build.call_runtime(b, "memrefCopy", build.size_of(b, source.element), *addresses)
    return build.intrinsic_op(b, "stackrestore", saved)
