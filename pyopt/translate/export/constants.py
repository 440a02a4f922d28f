"""Attributes as LLVM's constants."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import llvm
from pyopt.dialects.llvm.attributes import POISON_ATTR, UNDEF_ATTR, ZERO_ATTR
from pyopt.dialects.llvm.constants import innermost
from pyopt.ir.attributes import ArrayAttr, Attribute, StringAttr, SymbolRefAttr
from pyopt.ir.elements import (
    DenseElementsAttr,
    DenseResourceAttr,
    ElementsAttr,
    SparseElementsAttr,
    element_bytes,
)
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.ir.twos_complement import to_signed
from pyopt.ir.types import I1, ComplexType, FloatType, IntegerType, IntegralType, Type, VectorType
from pyopt.translate.export.types import TypeWriter, Untranslatable, enclose
from pyopt.translate.llvm.printer import format_float_bits
from pyopt.translate.llvm.types import format_name, format_string


def symbol(name: str) -> str:
    return f"@{format_name(name)}"


def zero(type: Type) -> str:
    if isinstance(type, (IntegerType, FloatType)):
        return scalar(0, type)
    return "null" if isinstance(type, llvm.PointerType) else "zeroinitializer"


def scalar(raw: int, type: Type) -> str:
    """An integer, or the bits of a float."""
    if isinstance(type, FloatType):
        return format_float_bits(raw, type)
    if not isinstance(type, IntegerType):
        raise Untranslatable(f"a number cannot have the type '{type}'")
    if type is I1:
        return "true" if raw & 1 else "false"
    return str(to_signed(raw, type.width))


def member_types(type: Type) -> Sequence[Type]:
    if isinstance(type, llvm.StructType):
        return type.members
    if isinstance(type, (llvm.ArrayType, VectorType)):
        return [type.element] * type.size
    raise Untranslatable(f"a list of values cannot have the type '{type}'")


def aggregate(type: Type, parts: Sequence[str], show: TypeWriter) -> str:
    types = member_types(type)
    if len(types) != len(parts):
        raise Untranslatable(f"'{type}' has {len(types)} elements, not {len(parts)}")
    return enclose(type, ", ".join([f"{show(t)} {part}" for t, part in zip(types, parts)]))


def constant(attr: Attribute, type: Type, show: TypeWriter) -> str:
    """The attribute's own type may differ from `type`, as `index` does from `i64`."""
    if isinstance(attr, IntegerAttr) and not isinstance(type, FloatType):
        return scalar(attr.unsigned if attr.type is I1 else attr.value, type)
    if isinstance(attr, FloatAttr) and getattr(type, "width", 0) == attr.type.width:
        return scalar(attr.bits, type)
    if isinstance(attr, ElementsAttr):
        return _elements(attr, type, show)
    if isinstance(attr, StringAttr):
        return f"c{format_string(attr.value)}"
    if isinstance(attr, SymbolRefAttr):
        return symbol(attr.value)
    if isinstance(attr, ArrayAttr) and len(attr.items) == len(member_types(type)):
        parts = [constant(*pair, show) for pair in zip(attr.items, member_types(type))]
        return aggregate(type, parts, show)
    if attr in (ZERO_ATTR, UNDEF_ATTR, POISON_ATTR):
        return zero(type) if attr is ZERO_ATTR else str(attr).removeprefix("#llvm.")
    raise Untranslatable(f"{attr} is no constant of the type '{type}'")


def _as_dense(attr: ElementsAttr) -> DenseElementsAttr:
    size = element_bytes(attr.type.element)
    if isinstance(attr, DenseResourceAttr):
        if (dense := attr.as_dense()) is None:
            raise Untranslatable(f"the resource '{attr.resource.name}' does not fill '{attr.type}'")
        return dense
    if isinstance(attr, SparseElementsAttr) and isinstance(attr.values, DenseElementsAttr):
        filled, rank = bytearray(size * attr.type.size), attr.type.rank
        indices = [index.value for index in attr.indices.elements()]  # type: ignore[attr-defined]
        for number in reversed(range(attr.values.type.size)):
            position = 0
            for index, extent in zip(indices[number * rank :][:rank], attr.type.shape):
                position = position * extent + index
            start = 0 if attr.values.is_splat else number * size
            filled[position * size : (position + 1) * size] = attr.values.data[start : start + size]
        return DenseElementsAttr.of_bytes(attr.type, bytes(filled))
    if not isinstance(attr, DenseElementsAttr):
        raise Untranslatable("LLVM has no constant with strings for elements")
    return attr


def _elements(given: ElementsAttr, type: Type, show: TypeWriter) -> str:
    if not isinstance(given.type.element, (ComplexType, FloatType, IntegralType)):
        raise Untranslatable(f"LLVM has no constant of the type '{given.type}'")
    attr, (element, count) = _as_dense(given), innermost(type)
    if not attr.is_splat and count != attr.type.size:
        raise Untranslatable(f"'{type}' has {count} elements, not {attr.type.size}")
    if not any(attr.data):
        return zero(type)
    raws = attr.scalars()
    if isinstance(attr.type.element, ComplexType):
        parts = [scalar(raw, member_types(element)[0]) for raw in raws]
        texts = [aggregate(element, pair, show) for pair in zip(parts[::2], parts[1::2])]
    else:
        texts = [scalar(raw & 1 if attr.type.element is I1 else raw, element) for raw in raws]
    return _nest(texts, type, attr.is_splat, show)[0]


def _nest(texts: list[str], type: Type, is_splat: bool, show: TypeWriter) -> list[str]:
    """Gather row-major scalars into values of `type`. A splat stays one value throughout."""
    if not isinstance(type, (llvm.ArrayType, VectorType)):
        return texts
    prefix, size = show(type.element), type.size
    parts = [f"{prefix} {part}" for part in _nest(texts, type.element, is_splat, show)]
    if isinstance(type, VectorType) and type.is_scalable:
        return [f"splat ({parts[0]})"]
    if is_splat:
        return [enclose(type, ", ".join(parts * size))]
    return [enclose(type, ", ".join(parts[i : i + size])) for i in range(0, len(parts), size)]
