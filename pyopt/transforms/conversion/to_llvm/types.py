"""What each type becomes in the llvm dialect, and the options that all of its lowerings share.

index                 ->  i64
vector<2x4xf32>       ->  !llvm.array<2 x vector<4xf32>>
memref<?xf32>         ->  !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
memref<*xf32>         ->  !llvm.struct<(i64, ptr)>
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple

from pyopt.dialects import llvm
from pyopt.ir.layouts import strides_and_offset
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import (
    DYNAMIC,
    INDEX,
    ComplexType,
    FloatType,
    FunctionType,
    IntegerType,
    MemRefType,
    Type,
    VectorType,
    bit_width,
)
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.conversion import ConversionRewriter
from pyopt.rewrite.type_converter import TypeConverter

POINTER_SIZE: Final = 8


class Options(NamedTuple):
    index_bitwidth: int = 0  # 0 is the machine word
    bare_pointers: bool = False
    aligned_alloc: bool = False
    generic_functions: bool = False
    approximate_log1p: bool = True
    reassociate_reductions: bool = False
    smith_division: bool = False
    vector_alignment: bool = False
    # Elements that are vectors are accessed with the alignment of their lanes, so that a memref
    # of them may lie wherever its scalars may.
    unaligned_vector_elements: bool = False
    assertion_handler: str = "puts"  # gets the message of a failed assertion, before `abort`


class LLVMTypes(TypeConverter):
    def __init__(self, options: Options) -> None:
        super().__init__()
        self.options = options
        self.index = IntegerType.get(options.index_bitwidth or 64)

    def counterpart(self, type: Type) -> Type | None:
        if type is INDEX:
            return self.index
        if isinstance(type, IntegerType):
            return IntegerType.get(type.width)
        if isinstance(type, FloatType) and type.width <= 8:
            return IntegerType.get(type.width)  # LLVM has no arithmetic on these
        if isinstance(type, ComplexType):
            return llvm.StructType.get([self.convert(type.element)] * 2)
        if isinstance(type, FunctionType):
            return llvm.PTR
        if isinstance(type, VectorType):
            return self._vector(type)
        if isinstance(type, MemRefType):
            return self._descriptor(type)
        return type if llvm.is_compatible(type) else None

    def _vector(self, type: VectorType) -> Type | None:
        if True in type.scalable[:-1]:
            return None
        element = self.convert(type.element)
        row = VectorType.get(type.shape[-1:] or [1], element, type.scalable[-1:])
        return nested_arrays(row, type.shape[:-1])

    def _descriptor(self, type: MemRefType) -> Type | None:
        pointer = self.pointer_to(type)
        self.convert(type.element)
        if not type.has_rank:
            return llvm.StructType.get([self.index, llvm.PTR])
        if strides_and_offset(type) is None:
            return None
        arrays = [llvm.ArrayType.get(self.index, type.rank)] * 2 if type.rank else []
        return llvm.StructType.get([pointer, pointer, self.index, *arrays])

    def pointer_to(self, type: MemRefType) -> llvm.PointerType:
        """The type of its elements' addresses."""
        if type.space is None:
            return llvm.PTR
        if not isinstance(type.space, IntegerAttr):
            raise NotApplicable(f"the memory space of '{type}' is not a number")
        return llvm.PointerType.get(type.space.value)

    def passed_as(self, type: Type, is_bare: bool) -> list[Type]:
        """The arguments of an `llvm.func` that stand for one of `type`."""
        converted = self.convert(type)
        if not isinstance(type, MemRefType):
            return [converted]
        if is_bare:
            return [self._bare_pointer(type)]
        assert isinstance(converted, llvm.StructType)
        return [*converted.members[:3], *[self.index] * (2 * type.rank)]

    def returned_as(self, types: Sequence[Type], is_bare: bool) -> Type:
        """Several results become one struct."""
        parts = [self.passed_as(t, True)[0] if is_bare else self.convert(t) for t in types]
        return llvm.StructType.get(parts) if len(parts) > 1 else parts[0] if parts else llvm.VOID

    def _bare_pointer(self, type: MemRefType) -> Type:
        strides, offset = strides_and_offset(type) or ((), DYNAMIC)
        if not type.is_static or DYNAMIC in (*strides, offset):
            raise NotApplicable(f"a bare pointer cannot stand for '{type}', which is not static")
        return self.pointer_to(type)


def llvm_types(b: ConversionRewriter) -> LLVMTypes:
    assert isinstance(b.types, LLVMTypes)
    return b.types


def nested_arrays(element: Type, shape: Sequence[int]) -> Type:
    for size in reversed(shape):
        element = llvm.ArrayType.get(element, size)
    return element


def natural_alignment(type: Type) -> int:
    """In bytes, of a converted type, as MLIR's default data layout has it."""
    if isinstance(type, llvm.ArrayType):
        return natural_alignment(type.element)
    if isinstance(type, llvm.StructType):
        return max(map(natural_alignment, type.members), default=1)
    if isinstance(type, llvm.PointerType):
        return POINTER_SIZE
    lanes = type.shape[-1] if isinstance(type, VectorType) else 1
    return 1 << max((lanes * bit_width(type) + 7) // 8 - 1, 0).bit_length()
