"""What memref and tensor ops say about shapes, written once for both dialects."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final

from pyopt.ir import constraints as c
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation, Value
from pyopt.ir.fields import Operand, Result
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import DYNAMIC, INDEX, MemRefType, ShapedType, StridedLayout, TensorType
from pyopt.syntax.index_lists import Index

DIM_FORMAT: Final = "attr-dict $source `,` $index `:` type($source)"
CAST_FORMAT: Final = "$source attr-dict `:` type($source) `to` type($dest)"
RESHAPE_FORMAT: Final = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"

SHAPE_ELEMENT: Final = c.any_of(c.SIGNLESS_INTEGER, c.INDEX)


def shaped_type(value: Value) -> ShapedType:
    assert isinstance(value.type, ShapedType)
    return value.type


def tensor_type(value: Value) -> TensorType:
    assert isinstance(value.type, TensorType)
    return value.type


def memref_type(value: Value) -> MemRefType:
    assert isinstance(value.type, MemRefType)
    return value.type


def static_of(indices: Iterable[Index]) -> tuple[int, ...]:
    """As a type states them: each value is `DYNAMIC`."""
    return tuple([index if isinstance(index, int) else DYNAMIC for index in indices])


def values_in(indices: Iterable[Index]) -> list[Value]:
    return [index for index in indices if isinstance(index, Value)]


def as_number(index: Index) -> Index:
    """The number, if `index` is a constant that a type or an attribute can hold."""
    number = constant_int(index)
    return index if number is None or number == DYNAMIC else number


def as_size(index: Index) -> Index:
    """Like `as_number`, for a size or an offset: a negative one stays a value."""
    number = constant_int(index)
    return index if number is None or number < 0 else number


def fill_shape(shape: Iterable[int], dynamic: Iterable[Value]) -> list[Index]:
    """`shape` with the values in the places of its dynamic sizes."""
    remaining = iter(dynamic)
    return [next(remaining) if size == DYNAMIC else size for size in shape]


def has_identity_layout(type: MemRefType) -> bool:
    return type.layout is None or type.layout is StridedLayout.get([1])


def multiply(a: int, b: int) -> int:
    """The product of two sizes or strides that may be `DYNAMIC`."""
    if a == 0 or b == 0:
        return 0
    return DYNAMIC if DYNAMIC in (a, b) or abs(a * b) >= 2**63 else a * b


def add(a: int, b: int) -> int:
    return DYNAMIC if DYNAMIC in (a, b) or abs(a + b) >= 2**63 else a + b


def is_inside(indices: Sequence[Index], shape: Sequence[int]) -> bool:
    """Whether the indices are constants that name an element of a static `shape`."""
    numbers = [constant_int(index) for index in indices]
    return all(n is not None and 0 <= n < size for n, size in zip(numbers, shape))


def flat_position(indices: Sequence[Index], shape: Sequence[int]) -> int | None:
    """The place of that element in row-major order, if it `is_inside`."""
    if not is_inside(indices, shape):
        return None
    position = 0
    for index, size in zip(indices, shape):
        position = position * size + (constant_int(index) or 0)
    return position


class Sized(Operation):
    """An op that is told every size of its result."""

    @property
    def result_sizes(self) -> list[Index]:
        raise NotImplementedError


def check_dynamic_sizes(op: Operation, sizes: Sequence[Value]) -> None:
    expected = shaped_type(op.result).shape.count(DYNAMIC)
    if len(sizes) != expected:
        raise op.error(f"incorrect number of dynamic sizes, has {len(sizes)}, expected {expected}")


class ShapeCast(Operation):
    """The same tensor or memref, with a type that says more or less about it."""

    source = Operand()
    dest = Result()


class DimLike(Operation):
    source = Operand()
    index = Operand(c.INDEX)
    result = Result(c.INDEX)

    @property
    def dimension(self) -> int | None:
        """The index, if it is a constant that the source is known to have."""
        index = constant_int(self.index)
        return index if index is not None and 0 <= index < shaped_type(self.source).rank else None


def has_dimension(op: DimLike) -> bool:
    return op.dimension is not None


def fold_static_dim(op: DimLike) -> IntegerAttr | None:
    """dim(x : 4x?, 0) -> 4"""
    size = DYNAMIC if op.dimension is None else shaped_type(op.source).shape[op.dimension]
    return None if size == DYNAMIC else IntegerAttr.get(size, INDEX)


def fold_rank(op: Operation) -> IntegerAttr | None:
    """rank(x : ?x?) -> 2"""
    type = shaped_type(op.operands[0])
    return IntegerAttr.get(type.rank, INDEX) if type.has_rank else None


def has_dimensions(type: ShapedType) -> bool:
    return type.rank > 0 or not type.has_rank


def check_shape_operand(op: Operation, shape: Value, noun: str) -> None:
    """A reshape to a ranked type needs as many sizes as that has dimensions."""
    result, length = shaped_type(op.result), shaped_type(shape).shape[0]
    if result.has_rank and length == DYNAMIC:
        raise op.error(
            "cannot use shape operand with dynamic length to reshape to "
            f"statically-ranked {noun} type"
        )
    if result.has_rank and length != result.rank:
        raise op.error(f"length of shape operand differs from the result's {noun} rank")
