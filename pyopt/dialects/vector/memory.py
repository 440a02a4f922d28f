"""Loads and stores of vectors: plain, masked, gathered and compressed. Also `vector.type_cast`."""

from __future__ import annotations

from typing import Final

from pyopt.dialects.common.shapes import shaped_type
from pyopt.dialects.vector.common import (
    ND_MASK_VECTOR,
    ND_VECTOR,
    MaskableOp,
    dims_of,
    mask_type_of,
    vector_type,
    verify_index_count,
)
from pyopt.ir import constraints as c
from pyopt.ir import traits
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import define
from pyopt.ir.fields import (
    READ,
    WRITE,
    Attr,
    Operand,
    Operands,
    OptionalAttr,
    OptionalResult,
    Result,
)
from pyopt.ir.interfaces import ViewLike
from pyopt.ir.layouts import has_unit_last_stride, with_canonical_layout
from pyopt.ir.numbers import bool_attr
from pyopt.ir.types import MemRefType, ShapedType, Type, VectorType, element_type

_TENSOR_OR_MEMREF: Final = c.shaped(
    ShapedType,
    "Tensor or MemRef",
    c.ANY,
    lambda type: c.TENSOR.admits(type) or c.MEMREF.admits(type),
)
_STATIC_MEMREF: Final = c.shaped(
    MemRefType, "statically shaped memref", c.ANY, lambda type: type.is_static
)
_INDEX_VECTOR: Final = c.shaped(
    VectorType, "vector", c.any_of(c.INTEGER, c.INDEX), lambda type: type.rank > 0
)
_FIXED_MASK_VECTOR: Final = c.shaped(
    VectorType, "fixed-length vector", c.I1, lambda type: type.rank > 0 and not type.is_scalable
)


class AccessOp(Operation):
    base: Operand
    alignment = OptionalAttr(c.ALIGNMENT_ATTR)


class LoadOp(AccessOp):
    base = Operand(c.MEMREF, READ)
    indices = Operands(c.INDEX)
    result = Result(c.VECTOR)
    nontemporal = Attr(c.BOOL_ATTR, fallback=bool_attr(False))


class StoreOp(AccessOp):
    value_to_store = Operand(c.VECTOR)
    base = Operand(c.MEMREF, WRITE)
    indices = Operands(c.INDEX)
    nontemporal = Attr(c.BOOL_ATTR, fallback=bool_attr(False))


class MaskedLoadOp(AccessOp):
    """`maskedload`, and `expandload`, which reads consecutive elements into the set lanes."""

    base = Operand(c.MEMREF, READ)
    indices = Operands(c.INDEX)
    mask = Operand(ND_MASK_VECTOR)
    pass_thru = Operand(ND_VECTOR)
    result = Result(ND_VECTOR)


class MaskedStoreOp(AccessOp):
    """`maskedstore`, and `compressstore`, which writes the set lanes to consecutive elements."""

    base = Operand(c.MEMREF, WRITE)
    indices = Operands(c.INDEX)
    mask = Operand(ND_MASK_VECTOR)
    value_to_store = Operand(ND_VECTOR)


class GatherOp(AccessOp, MaskableOp):
    base = Operand(_TENSOR_OR_MEMREF, READ)
    offsets = Operands(c.INDEX)
    indices = Operand(_INDEX_VECTOR)
    mask = Operand(ND_MASK_VECTOR)
    pass_thru = Operand(ND_VECTOR)
    result = Result(ND_VECTOR)

    def expected_mask_type(self) -> VectorType:
        return mask_type_of(self.indices)


class ScatterOp(AccessOp):
    base = Operand(_TENSOR_OR_MEMREF, WRITE)
    offsets = Operands(c.INDEX)
    indices = Operand(_INDEX_VECTOR)
    mask = Operand(ND_MASK_VECTOR)
    value_to_store = Operand(ND_VECTOR)
    updated = OptionalResult(c.RANKED_TENSOR)


class TypeCastOp(ViewLike):
    memref = Operand(_STATIC_MEMREF)
    result = Result(c.MEMREF)


_MASKED_LOAD: Final = (
    "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict "
    "`:` type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)"
)
_MASKED_STORE: Final = (
    "$base `[` $indices `]` `,` $mask `,` $value_to_store attr-dict "
    "`:` type($base) `,` type($mask) `,` type($value_to_store)"
)

LOAD = define(
    "vector.load",
    LoadOp,
    "$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)",
    traits.NO_POISON,
)
STORE = define(
    "vector.store",
    StoreOp,
    "$value_to_store `,` $base `[` $indices `]` attr-dict "
    "`:` type($base) `,` type($value_to_store)",
)
MASKEDLOAD = define("vector.maskedload", MaskedLoadOp, _MASKED_LOAD, traits.NO_POISON)
MASKEDSTORE = define("vector.maskedstore", MaskedStoreOp, _MASKED_STORE)
EXPANDLOAD = define(
    "vector.expandload", MaskedLoadOp, _MASKED_LOAD, traits.NO_POISON, mask=_FIXED_MASK_VECTOR
)
COMPRESSSTORE = define(
    "vector.compressstore", MaskedStoreOp, _MASKED_STORE, mask=_FIXED_MASK_VECTOR
)
GATHER = define(
    "vector.gather",
    GatherOp,
    "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $pass_thru attr-dict `:` type($base) "
    "`,` type($indices) `,` type($mask) `,` type($pass_thru) `into` type($result)",
    traits.NO_POISON,
)
SCATTER = define(
    "vector.scatter",
    ScatterOp,
    "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $value_to_store attr-dict "
    "`:` type($base) `,` type($indices) `,` type($mask) `,` type($value_to_store) "
    "(`->` type($updated)^)?",
)
TYPE_CAST = define(
    "vector.type_cast",
    TypeCastOp,
    "$memref attr-dict `:` type($memref) `to` type($result)",
    traits.PURE,
)


def suits_layout(vector: VectorType, memref: Type) -> bool:
    """Whether `vector.load` and `vector.store` can take the vector from such a memref."""
    is_one_element = vector.size == 1 and not vector.is_scalable
    return isinstance(memref, MemRefType) and (is_one_element or has_unit_last_stride(memref))


@LOAD.type_verifier
def verify_load(op: LoadOp) -> None:
    too_few = "destination memref has lower rank than the result vector"
    _verify_plain(op, vector_type(op.result), "result", too_few)
    if element_type(op.result.type) is not _scalar_of(op.base):
        raise op.error("base and result element types should match")
    verify_index_count(op, op.base, op.indices)


@STORE.type_verifier
def verify_store(op: StoreOp) -> None:
    too_few = "source memref has lower rank than the vector to store"
    _verify_plain(op, vector_type(op.value_to_store), "valueToStore", too_few)
    if element_type(op.value_to_store.type) is not _scalar_of(op.base):
        raise op.error("base and valueToStore element type should match")
    verify_index_count(op, op.base, op.indices)


def _verify_plain(op: AccessOp, vector: VectorType, role: str, too_few_dims: str) -> None:
    memref = shaped_type(op.base)
    if not suits_layout(vector, memref):
        raise op.error("most minor memref dim must have unit stride")
    if memref.rank < vector.rank:
        raise op.error(too_few_dims)
    if isinstance(memref.element, VectorType) and memref.element is not vector:
        raise op.error(f"base memref and {role} vector types should match")


def _scalar_of(memref: Value) -> Type:
    return element_type(shaped_type(memref).element)


@MASKEDLOAD.type_verifier
@EXPANDLOAD.type_verifier
def verify_masked_load(op: MaskedLoadOp) -> None:
    _verify_masked(op, op.result, "result")
    _verify_pass_thru(op)


@MASKEDSTORE.type_verifier
@COMPRESSSTORE.type_verifier
def verify_masked_store(op: MaskedStoreOp) -> None:
    _verify_masked(op, op.value_to_store, "valueToStore")


def _verify_masked(op: MaskedLoadOp | MaskedStoreOp, vector: Value, role: str) -> None:
    _verify_base(op, op.indices, vector, role)
    shape, mask_shape = vector_type(vector).shape, vector_type(op.mask).shape
    if op.definition in (EXPANDLOAD, COMPRESSSTORE):
        if shape[0] != mask_shape[0]:
            raise op.error(f"expected {role} dim to match mask dim")
    elif shape != mask_shape:
        raise op.error(f"expected {role} shape to match mask shape")


@GATHER.type_verifier
def verify_gather(op: GatherOp) -> None:
    _verify_indexed(op, op.result, "result")
    _verify_pass_thru(op)


@SCATTER.type_verifier
def verify_scatter(op: ScatterOp) -> None:
    _verify_indexed(op, op.value_to_store, "valueToStore")


def _verify_indexed(op: GatherOp | ScatterOp, vector: Value, role: str) -> None:
    if not shaped_type(op.base).has_rank:
        raise op.error("requires base to be a memref or ranked tensor type")
    _verify_base(op, op.offsets, vector, role)
    for name, operand in (("indices", op.indices), ("mask", op.mask)):
        if vector_type(vector).shape != vector_type(operand).shape:
            raise op.error(f"expected {role} dim to match {name} dim")


def _verify_base(op: AccessOp, indices: list[Value], vector: Value, role: str) -> None:
    if element_type(vector.type) is not shaped_type(op.base).element:
        raise op.error(f"base and {role} element type should match")
    verify_index_count(op, op.base, indices)


def _verify_pass_thru(op: MaskedLoadOp | GatherOp) -> None:
    if op.pass_thru.type is not op.result.type:
        raise op.error("expected pass_thru of same type as result type")


@TYPE_CAST.type_verifier
def verify_type_cast(op: TypeCastOp) -> None:
    source, result = op.memref.type, op.result.type
    assert isinstance(source, MemRefType) and isinstance(result, MemRefType)
    if with_canonical_layout(source).layout is not None:
        raise op.error("expects operand to be a memref with identity layout")
    if result.layout is not None:
        raise op.error("expects result to be a memref with identity layout")
    if result.space is not source.space:
        raise op.error("expects result in same memory space")
    if _scalar_of(op.memref) is not _scalar_of(op.result):
        raise op.error(f"expects result and operand with same underlying scalar type: '{result}'")
    if _scalar_shape(source) != _scalar_shape(result):
        raise op.error(f"expects concatenated result and operand shapes to be equal: '{result}'")


def _scalar_shape(memref: MemRefType) -> list[int]:
    return [*memref.shape, *[size for size, _ in dims_of(memref.element)]]
