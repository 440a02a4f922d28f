"""What an op asks of a type or attribute, with the words that MLIR uses when it is not met.

Dialects import this module as `c`: `Operand(c.INDEX)`, `Attr(c.AFFINE_MAP)`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, Generic, TypeVar

from mypy_extensions import mypyc_attr

from pyopt.ir import types
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.attributes import (
    UNIT,
    ArrayAttr,
    Attribute,
    DictionaryAttr,
    StringAttr,
    SymbolRefAttr,
    UnitAttr,
)
from pyopt.ir.elements import DenseArrayAttr
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import (
    ComplexType,
    FloatType,
    FunctionType,
    IntegerType,
    IntegralType,
    MemRefType,
    ShapedType,
    TensorType,
    Type,
    VectorType,
)

A = TypeVar("A", bound=Attribute)
A_co = TypeVar("A_co", bound=Attribute, covariant=True)
S = TypeVar("S", bound=ShapedType)


@mypyc_attr(allow_interpreted_subclasses=True)
class Constraint(Generic[A_co]):
    """`only` is the one type admitted, which syntax and builders may then leave out.

    `convert` makes the attribute from a plain Python value, for builders.
    """

    def __init__(
        self,
        summary: str,
        admits: Callable[[Any], bool],
        only: Type | None = None,
        convert: Callable[[Any], Attribute] | None = None,
    ) -> None:
        self.summary = summary
        self.admits = admits
        self.only = only
        self.convert = convert
        self.kind: type[Type] = Type  # an assembly format refuses any other class of type
        # Whether a property can hold the attribute at all; if not, the parser refuses it.
        self.holds: Callable[[Any], bool] = _anything


def _anything(attr: Attribute) -> bool:
    return True


def instance(
    kind: type[A],
    summary: str,
    where: Callable[[A], bool] | None = None,
    convert: Callable[[Any], Attribute] | None = None,
) -> Constraint[A]:
    constraint: Constraint[A] = Constraint(
        summary, lambda attr: isinstance(attr, kind) and (not where or where(attr)), None, convert
    )
    if kind is not Attribute:
        constraint.holds = lambda attr: isinstance(attr, kind)
    return constraint


def exactly(type: Type, summary: str) -> Constraint[Type]:
    return Constraint(summary, lambda other: other is type, type)


def any_of(*options: Constraint[Any], summary: str = "") -> Constraint[Any]:
    summary = summary or " or ".join([option.summary for option in options])
    return Constraint(summary, lambda attr: any(option.admits(attr) for option in options))


def shaped(
    kind: type[S],
    noun: str,
    element: Constraint[Any],
    where: Callable[[S], bool] | None = None,
    suffix: str = "",
) -> Constraint[S]:
    """Summarised as `<noun> of <element> values<suffix>`."""
    constraint = instance(
        kind,
        f"{noun} of {element.summary} values{suffix}",
        lambda type: element.admits(type.element) and (not where or where(type)),
    )
    constraint.kind = kind
    return constraint


def like(element: Constraint[Any], summary: str) -> Constraint[Type]:
    """The scalar, or a vector or tensor of it."""
    return Constraint(
        summary,
        lambda t: element.admits(t.element if isinstance(t, (VectorType, TensorType)) else t),
    )


# Types

ANY: Final = instance(Type, "any type")
INDEX: Final = exactly(types.INDEX, "index")
I1: Final = exactly(types.I1, "1-bit signless integer")
I8: Final = exactly(types.I8, "8-bit signless integer")
I32: Final = exactly(types.I32, "32-bit signless integer")
I64: Final = exactly(types.I64, "64-bit signless integer")
INTEGER: Final = instance(IntegerType, "integer")
SIGNLESS_INTEGER: Final = instance(IntegerType, "signless integer", lambda t: not t.signedness)
SIGNLESS_INTEGER_OR_INDEX: Final = instance(
    IntegralType, "signless integer or index", lambda t: not t.signedness
)
FLOAT: Final = instance(FloatType, "floating-point")
COMPLEX: Final = instance(ComplexType, "complex-type")

BOOL_LIKE: Final = like(I1, "bool-like")
SIGNLESS_INTEGER_LIKE: Final = like(SIGNLESS_INTEGER, "signless-fixed-width-integer-like")
SIGNLESS_INTEGER_OR_INDEX_LIKE: Final = like(SIGNLESS_INTEGER_OR_INDEX, "signless-integer-like")
FLOAT_LIKE: Final = like(FLOAT, "floating-point-like")

SHAPED: Final = shaped(ShapedType, "shaped", ANY)
VECTOR: Final = shaped(VectorType, "vector", ANY)
TENSOR: Final = shaped(TensorType, "tensor", ANY)
RANKED_TENSOR: Final = shaped(TensorType, "ranked tensor", ANY, lambda t: t.has_rank)
MEMREF: Final = shaped(MemRefType, "memref", ANY, lambda t: t.has_rank)
RANKED_OR_UNRANKED_MEMREF: Final = shaped(MemRefType, "ranked or unranked memref", ANY)


# Attributes


class IntegerOf(Constraint[IntegerAttr]):
    """An integer of one type, which an assembly format therefore leaves out."""

    def __init__(
        self, type: Type, summary: str, where: Callable[[int], bool] | None = None
    ) -> None:
        super().__init__(
            summary,
            lambda a: (
                isinstance(a, IntegerAttr) and a.type is type and (not where or where(a.value))
            ),
            convert=lambda value: IntegerAttr.get(value, type),
        )
        self.type = type
        self.holds = self.admits if type is types.I1 else lambda a: isinstance(a, IntegerAttr)


class DenseArrayOf(Constraint[DenseArrayAttr]):
    """A dense array, which an assembly format writes `[1, 2]`."""

    def __init__(
        self, element: Type, summary: str, where: Callable[[tuple[int, ...]], bool] | None = None
    ) -> None:
        super().__init__(
            summary,
            lambda a: (
                isinstance(a, DenseArrayAttr)
                and a.element is element
                and (not where or where(a.values))
            ),
            convert=lambda values: DenseArrayAttr.get(values, element),
        )
        self.element = element
        self.holds = lambda a: isinstance(a, DenseArrayAttr) and a.element is element


def array_of(item: Constraint[Any], summary: str) -> Constraint[ArrayAttr]:
    return instance(
        ArrayAttr,
        summary,
        lambda array: all(item.admits(attr) for attr in array.items),
        lambda values: ArrayAttr.get([to_attribute(value, item) for value in values]),
    )


def to_attribute(value: object, constraint: Constraint[Any]) -> Attribute:
    if isinstance(value, Attribute):
        return value
    if constraint.convert is None:
        raise TypeError(f"expected {constraint.summary}, got {value!r}")
    return constraint.convert(value)


ANY_ATTR: Final = instance(Attribute, "any attribute")
UNIT_ATTR: Final = instance(UnitAttr, "unit attribute", convert=lambda _: UNIT)
BOOL_ATTR: Final = IntegerOf(types.I1, "bool attribute")
I32_ATTR: Final = IntegerOf(types.I32, "32-bit signless integer attribute")
I64_ATTR: Final = IntegerOf(types.I64, "64-bit signless integer attribute")
INDEX_ATTR: Final = IntegerOf(types.INDEX, "index attribute")
ALIGNMENT_ATTR: Final = IntegerOf(
    types.I64,
    "64-bit signless integer attribute whose value is positive "
    "and whose value is a power of two > 0",
    lambda value: value > 0 and value.bit_count() == 1,
)
STRING_ATTR: Final = instance(StringAttr, "string attribute", convert=StringAttr.get)
SYMBOL_NAME: Final = instance(StringAttr, "string attribute", convert=StringAttr.get)  # as `@name`
SYMBOL_REF: Final = instance(SymbolRefAttr, "symbol reference attribute", None, SymbolRefAttr.get)
FLAT_SYMBOL_REF: Final = instance(
    SymbolRefAttr, "flat symbol reference attribute", lambda a: len(a.path) == 1, SymbolRefAttr.get
)
TYPE_ATTR: Final = instance(Type, "any type attribute")
FUNCTION_TYPE_ATTR: Final = instance(FunctionType, "type attribute of function type")
AFFINE_MAP: Final = instance(AffineMap, "AffineMap attribute")
INTEGER_SET: Final = instance(IntegerSet, "IntegerSet attribute")
DICTIONARY_ATTR: Final = instance(
    DictionaryAttr, "dictionary of named attribute values", convert=DictionaryAttr.get
)
ARRAY_ATTR: Final = instance(ArrayAttr, "array attribute", convert=ArrayAttr.get)
BOOL_ARRAY: Final = array_of(BOOL_ATTR, "1-bit boolean array attribute")
I32_ARRAY: Final = array_of(I32_ATTR, "32-bit integer array attribute")
I64_ARRAY: Final = array_of(I64_ATTR, "64-bit integer array attribute")
AFFINE_MAP_ARRAY: Final = array_of(AFFINE_MAP, "AffineMap array attribute")
DICTIONARY_ARRAY: Final = array_of(DICTIONARY_ATTR, "Array of dictionary attributes")
DENSE_I32_ARRAY: Final = DenseArrayOf(types.I32, "i32 dense array attribute")
DENSE_I64_ARRAY: Final = DenseArrayOf(types.I64, "i64 dense array attribute")


def integers_in(array: ArrayAttr) -> list[int]:
    """The values of an array that `array_of` has shown to hold integers."""
    return [item.value for item in array.items if isinstance(item, IntegerAttr)]
