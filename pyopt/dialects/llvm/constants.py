"""Constants: numbers, aggregates of them, and the undefined, poison and zero values."""

from __future__ import annotations

from pyopt.dialects.llvm import constraints as lc
from pyopt.dialects.llvm.attributes import UNDEF_ATTR, ZERO_ATTR
from pyopt.dialects.llvm.types import (
    PPC_FP128,
    ArrayType,
    StructType,
    TargetType,
)
from pyopt.ir import constraints as c
from pyopt.ir import traits as t
from pyopt.ir.attributes import ArrayAttr, StringAttr
from pyopt.ir.core import Operation
from pyopt.ir.definition import define
from pyopt.ir.elements import DenseElementsAttr, ElementsAttr
from pyopt.ir.fields import Attr, Result
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.ir.types import I8, FloatType, IntegerType, IntegralType, Type, VectorType


class UndefOp(Operation):
    result = Result(lc.ANY)


class NullaryOp(Operation):
    result = Result(lc.ANY)


_NULLARY = "attr-dict `:` type($result)"
UNDEF = define("llvm.mlir.undef", UndefOp, _NULLARY, t.CONSTANT)
POISON = define("llvm.mlir.poison", NullaryOp, _NULLARY, t.CONSTANT)
ZERO = define("llvm.mlir.zero", NullaryOp, _NULLARY, t.CONSTANT, t.NO_POISON)
NONE = define("llvm.mlir.none", NullaryOp, _NULLARY, t.PURE, result=lc.TOKEN)


@ZERO.type_verifier
def verify_zero(op: NullaryOp) -> None:
    if isinstance(op.result.type, TargetType) and not op.result.type.is_spirv:
        raise op.error("target extension type does not support zero-initializer")


# An array may have undefined elements.
_WITHOUT_UNDEF = t.NoPoisonIf(lambda op: not isinstance(op.value, ArrayAttr))


class ConstantOp(Operation):
    value = Attr(c.ANY_ATTR)
    result = Result(lc.ANY)


CONSTANT = define(
    "llvm.mlir.constant",
    ConstantOp,
    "`(` $value `)` attr-dict `:` type($result)",
    t.CONSTANT,
    _WITHOUT_UNDEF,
)


def innermost(type: Type) -> tuple[Type, int]:
    """The scalars in nested arrays and vectors: their type and their number."""
    count = 1
    while isinstance(type, (ArrayType, VectorType)):
        count *= type.size
        type = type.element
    return type, count


def is_scalable(type: Type) -> bool:
    if isinstance(type, ArrayType):
        return is_scalable(type.element)
    return isinstance(type, VectorType) and type.is_scalable


@CONSTANT.type_verifier
def verify_constant(op: ConstantOp) -> None:
    value, type = op.value, op.result.type
    if isinstance(value, StringAttr):
        size = len(value.value.encode("utf-8", "surrogateescape"))
        if type is not ArrayType.get(I8, size):
            raise op.error(f"expected array type of {size} i8 elements for the string constant")
    elif isinstance(type, StructType):
        _verify_struct(op, type)
    elif isinstance(type, TargetType):
        raise op.error("does not support target extension type.")
    elif isinstance(value, IntegerAttr):
        if not isinstance(type, IntegerType):
            raise op.error("expected integer type")
    elif isinstance(value, FloatAttr):
        _verify_float(op, value.type)
    elif isinstance(value, ElementsAttr):
        _verify_elements(op, value)
    elif isinstance(value, ArrayAttr):
        if not isinstance(type, ArrayType):
            raise op.error("expected array or struct type for array attribute")
        _verify_array(op, type, value, 0)
    else:
        raise op.error("only supports integer, float, string or elements attributes")


def _verify_struct(op: ConstantOp, type: StructType) -> None:
    if not isinstance(op.value, ArrayAttr):
        raise op.error("expected array attribute for struct type")
    if len(op.value.items) != len(type.members):
        raise op.error(f"expected array attribute of size {len(type.members)}")
    for index, (item, member) in enumerate(zip(op.value.items, type.members)):
        if not isinstance(member, (IntegralType, FloatType)):
            raise op.error(
                "expected struct element types to be floating point type or integer type"
            )
        if not isinstance(item, (IntegerAttr, FloatAttr)):
            raise op.error("expected element of array attribute to be floating point or integer")
        if item.type is not member:
            raise op.error(f"struct element at index {index} is of wrong type")


def _verify_float(op: ConstantOp, written: FloatType) -> None:
    """A float that LLVM lacks is an integer of its width."""
    type, _ = innermost(op.result.type)
    if type is PPC_FP128 or (isinstance(type, FloatType) and type is not written):
        raise op.error("attribute and type have different float semantics")
    if isinstance(type, IntegerType) and type.width != written.width:
        raise op.error(f"expected integer type of width {written.width}")


def _verify_elements(op: ConstantOp, value: ElementsAttr) -> None:
    type = op.result.type
    if is_scalable(type) and not (isinstance(value, DenseElementsAttr) and value.is_splat):
        raise op.error("scalable vector type requires a splat attribute")
    if not isinstance(type, (ArrayType, VectorType)):
        raise op.error("expected vector or array type")
    element, count = innermost(type)
    if not is_scalable(type) and count != value.type.size:
        raise op.error(
            f"type and attribute have a different number of elements: {count} vs. {value.type.size}"
        )
    if isinstance(value.type.element, FloatType):
        _verify_float(op, value.type.element)
    elif isinstance(value.type.element, IntegerType) and not isinstance(element, IntegerType):
        raise op.error("expected integer element type for integer elements attribute")


def _verify_array(op: ConstantOp, type: ArrayType, value: ArrayAttr, depth: int) -> None:
    """An array of structs, which no elements attribute can hold."""
    if len(value.items) != type.size:
        raise op.error(
            f"array attribute size does not match array type size in dimension {depth}: "
            f"{len(value.items)} vs. {type.size}"
        )
    element = type.element
    if not isinstance(element, (ArrayType, StructType)):
        raise op.error("for array with an array attribute must have a struct element type")
    for index, item in enumerate(value.items):
        if item in (ZERO_ATTR, UNDEF_ATTR):
            continue
        if isinstance(element, ArrayType):
            if not isinstance(item, ArrayAttr):
                raise op.error(
                    f"nested attribute for sub-array in dimension {depth} at index {index} "
                    "must be a zero, or undef, or array attribute"
                )
            _verify_array(op, element, item, depth + 1)
        elif not isinstance(item, ArrayAttr):
            raise op.error(
                f"nested attribute for struct element at index {index} "
                "must be a zero, or undef, or array attribute"
            )
        elif len(item.items) != len(element.members):
            raise op.error(
                f"nested array attribute size for struct element at index {index} "
                f"must match struct size: {len(item.items)} vs. {len(element.members)}"
            )
