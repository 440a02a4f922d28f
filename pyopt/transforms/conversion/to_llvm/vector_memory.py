"""Lowers the vector ops that read and write memory, once `expansion.vector` has made them 1-D.

%v = vector.maskedload %m[%i], %mask, %rest    ->    %v = llvm.intr.masked.load %p, %mask, %rest
"""

from __future__ import annotations

from typing import Final

from pyopt.dialects import llvm, vector
from pyopt.ir.attributes import ArrayAttr, DictionaryAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.layouts import is_contiguous
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import IntegerType, MemRefType, VectorType, element_type
from pyopt.rewrite.context import NotApplicable
from pyopt.transforms.conversion.to_llvm import build
from pyopt.transforms.conversion.to_llvm.build import Builder
from pyopt.transforms.conversion.to_llvm.descriptors import ALLOCATED, MemRef, layout_of, pack
from pyopt.transforms.conversion.to_llvm.types import llvm_types, natural_alignment
from pyopt.transforms.conversion.to_llvm.vectors import row_type

VECTOR_MEMORY: Final = PatternSet()


class _Access:
    """How the vector `value` lies in `op`'s memref.

    LLVM packs the lanes of a `vector<8xi1>` into one byte, while each `i1` of a memref has its own.
    So such lanes are widened on their way to memory, which MLIR fails to do.
    """

    def __init__(self, op: Operation, base: Value, value: Value, b: Builder) -> None:
        if not isinstance(base.type, MemRefType):
            raise NotApplicable("it works on a tensor")
        self.b, self.is_element = b, isinstance(base.type.element, VectorType)
        self.type = self.stored = (
            b.types.convert(value.type) if self.is_element else row_type(b, value)
        )
        self.memory = MemRef(b, base)
        element = self.memory.element
        if isinstance(element, IntegerType) and isinstance(self.type, VectorType):
            self.stored = self.type.with_element(IntegerType.get(8 * natural_alignment(element)))
        options, given = llvm_types(b).options, op.attrs.get("alignment")
        self.given_alignment = given if isinstance(given, IntegerAttr) else None
        if self.is_element and options.unaligned_vector_elements:
            element = b.types.convert(element_type(base.type.element))
        natural = natural_alignment(self.stored if options.vector_alignment else element)
        self.alignment = self.given_alignment.value if self.given_alignment else natural

    def widened(self, value: Value) -> Value:
        return build.resize(self.b, self.b.converted(value), self.stored, is_signed=False)

    def narrowed(self, loaded: Value) -> Value:
        return build.resize(self.b, loaded, self.type, is_signed=False)


@VECTOR_MEMORY.add(vector.LOAD)
def lower_load(op: vector.LoadOp, b: Builder) -> Value:
    access = _Access(op, op.base, op.result, b)
    fields = {"alignment": access.alignment, "nontemporal": bool(op.nontemporal.value)}
    address = access.memory.address(op.indices)
    return access.narrowed(b.value(llvm.LOAD, address, result=access.stored, **fields))


@VECTOR_MEMORY.add(vector.STORE)
def lower_store(op: vector.StoreOp, b: Builder) -> Operation:
    access = _Access(op, op.base, op.value_to_store, b)
    fields = {"alignment": access.alignment, "nontemporal": bool(op.nontemporal.value)}
    address = access.memory.address(op.indices)
    return b.create(llvm.STORE, access.widened(op.value_to_store), address, **fields)


def _packing_fields(access: _Access, position: int) -> dict[str, object]:
    """`expandload` and `compressstore` have their alignment as an attribute of an argument."""
    if access.given_alignment is None:
        return {}
    entries = [{"llvm.align": access.given_alignment} if k == position else {} for k in range(3)]
    return {"arg_attrs": ArrayAttr.get(map(DictionaryAttr.get, entries))}


@VECTOR_MEMORY.add(vector.MASKEDLOAD, vector.EXPANDLOAD)
def lower_masked_load(op: vector.MaskedLoadOp, b: Builder) -> Value:
    access = _Access(op, op.base, op.result, b)
    name, fields = "masked.expandload", _packing_fields(access, 0)
    if op.definition is vector.MASKEDLOAD:
        name, fields = "masked.load", {"alignment": access.alignment}
    operands = access.memory.address(op.indices), b.converted(op.mask), access.widened(op.pass_thru)
    return access.narrowed(build.intrinsic(b, name, *operands, result=access.stored, **fields))


@VECTOR_MEMORY.add(vector.MASKEDSTORE, vector.COMPRESSSTORE)
def lower_masked_store(op: vector.MaskedStoreOp, b: Builder) -> Operation:
    access = _Access(op, op.base, op.value_to_store, b)
    name, fields = "masked.compressstore", _packing_fields(access, 1)
    if op.definition is vector.MASKEDSTORE:
        name, fields = "masked.store", {"alignment": access.alignment}
    address, value = access.memory.address(op.indices), access.widened(op.value_to_store)
    return build.intrinsic_op(b, name, value, address, b.converted(op.mask), **fields)


def _lane_addresses(op: vector.GatherOp | vector.ScatterOp, memory: MemRef, b: Builder) -> Value:
    """Each index counts along the last dimension."""
    step = memory.element
    stride = layout_of(memory.type)[0][-1:]
    if stride not in ((), (1,)):
        if stride[0] < 1:
            raise NotApplicable("the last stride of its memref is not a positive constant")
        step = llvm.ArrayType.get(step, stride[0])
    return build.gep(b, memory.address(op.offsets), step, b.converted(op.indices))


@VECTOR_MEMORY.add(vector.GATHER)
def lower_gather(op: vector.GatherOp, b: Builder) -> Value:
    access = _Access(op, op.base, op.result, b)
    addresses = _lane_addresses(op, access.memory, b)
    operands = addresses, b.converted(op.mask), access.widened(op.pass_thru)
    fields = {"alignment": access.alignment, "result": access.stored}
    return access.narrowed(build.intrinsic(b, "masked.gather", *operands, **fields))


@VECTOR_MEMORY.add(vector.SCATTER)
def lower_scatter(op: vector.ScatterOp, b: Builder) -> Operation:
    access = _Access(op, op.base, op.value_to_store, b)
    addresses = _lane_addresses(op, access.memory, b)
    operands = access.widened(op.value_to_store), addresses, b.converted(op.mask)
    return build.intrinsic_op(b, "masked.scatter", *operands, alignment=access.alignment)


@VECTOR_MEMORY.add(vector.TYPE_CAST)
def lower_type_cast(op: vector.TypeCastOp, b: Builder) -> Value:
    source, type = MemRef(b, op.memref), op.result.type
    assert isinstance(type, MemRefType) and isinstance(type.element, VectorType)
    if not is_contiguous(source.type):
        raise NotApplicable("there are gaps between the elements")
    if not isinstance(source.type.element, VectorType):
        row = VectorType.get(type.element.shape[-1:] or [1], source.element)
        is_padded = natural_alignment(row) != row.size * natural_alignment(source.element)
        is_packed = isinstance(row.element, IntegerType) and row.element.width % 8 != 0
        if is_packed or (is_padded and source.type.size > row.size):
            raise NotApplicable(f"LLVM does not lay '{row}' out as the memref's rows are")
    pointers = [source.pointer(ALLOCATED), source.first_element()]
    return pack(b, type, [*pointers, 0, *type.shape, *layout_of(type)[0]])
