"""What an SSA value holds while a program runs.

A scalar is raw, as in `dialects.semantics`: an integer's signed value or a float's bits. It may
also be a `Term` or `POISON`. A vector or tensor is a `Grid`, and a memref is a `memory.View`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product
from math import prod
from typing import Any, Final, TypeAlias

from pyopt.execute.interpreter.stops import UndefinedBehavior, Unsupported
from pyopt.execute.interpreter.terms import Int
from pyopt.ir.attributes import Attribute
from pyopt.ir.elements import DenseElementsAttr, SparseElementsAttr
from pyopt.ir.numbers import FloatAttr, IntegerAttr, raw_scalar
from pyopt.ir.twos_complement import to_signed
from pyopt.ir.types import (
    FloatType,
    IntegralType,
    OpaqueType,
    ShapedType,
    TensorType,
    Type,
    VectorType,
)

Datum: TypeAlias = Any
Scalar: TypeAlias = Any
Shape: TypeAlias = tuple[int, ...]

LARGEST_GRID: Final = 1 << 22
VSCALE: Final = 2  # of the machine that runs scalable vectors


class _Poison:
    def __repr__(self) -> str:
        return "poison"


POISON: Final = _Poison()


class Grid:
    """The scalars of a vector or tensor in row-major order. Never changed once it is a value."""

    __slots__ = ("shape", "items")

    def __init__(self, shape: Sequence[int], items: list[Scalar]) -> None:
        self.shape = tuple(shape)
        self.items = items

    @staticmethod
    def filled(shape: Sequence[int], item: Scalar) -> Grid:
        return Grid(shape, [item] * _checked_size(shape))

    @staticmethod
    def of(shape: Sequence[int], item_at: Callable[[Shape], Scalar]) -> Grid:
        _checked_size(shape)
        return Grid(shape, [item_at(position) for position in positions(shape)])

    def __getitem__(self, position: Sequence[int]) -> Scalar:
        return self.items[flat_index(position, self.shape)]

    def __setitem__(self, position: Sequence[int], item: Scalar) -> None:
        self.items[flat_index(position, self.shape)] = item

    def copy(self) -> Grid:
        return Grid(self.shape, self.items.copy())


def _checked_size(shape: Sequence[int]) -> int:
    if prod(shape) > LARGEST_GRID:
        raise Unsupported(f"a vector or tensor of more than {LARGEST_GRID} elements")
    return prod(shape)


def positions(shape: Sequence[int]) -> Iterator[Shape]:
    return iter(()) if 0 in shape else product(*map(range, shape))


def flat_index(position: Sequence[int], shape: Sequence[int]) -> int:
    index = 0
    for coordinate, size in zip(position, shape):
        index = index * size + coordinate
    return index


def position_of(index: int, shape: Sequence[int]) -> Shape:
    strides: list[Any] = row_major(shape)
    return tuple([index // stride % size for stride, size in zip(strides, shape)])


def row_major(sizes: Sequence[Int]) -> list[Int]:
    """The strides of elements that follow each other without gaps."""
    return [product_of(sizes[dimension + 1 :]) for dimension in range(len(sizes))]


def product_of(factors: Sequence[Int]) -> Int:
    result: Int = 1
    for factor in factors:
        result = result * factor
    return result


def scalars_of(datum: Datum) -> list[Scalar]:
    return datum.items if isinstance(datum, Grid) else [datum]


def defined(scalar: Scalar, role: str) -> Int:
    """A scalar on which what the program does depends, so that it must not be poison."""
    if scalar is POISON:
        raise UndefinedBehavior(f"{role} is poison")
    number: Int = scalar
    return number


def settle(index: Int, size: int) -> int | None:
    """Decides which position below `size` an index has; None if it has none of them."""
    if isinstance(index, int):
        return index if 0 <= index < size else None
    return next((candidate for candidate in range(size) if index == candidate), None)


def shape_of(type: Type) -> Shape:
    """The shape of a vector or static tensor; that of a scalar is empty."""
    if isinstance(type, VectorType) and type.is_scalable:
        return tuple([n * VSCALE if scales else n for n, scales in zip(type.shape, type.scalable)])
    if isinstance(type, ShapedType) and not type.is_static:
        raise Unsupported(f"this op on the dynamic shape '{type}'")
    return type.shape if isinstance(type, ShapedType) else ()


def poison_of(type: Type) -> Datum:
    """A grid of poison where the type gives its shape."""
    if isinstance(type, (VectorType, TensorType)) and type.is_static:
        return Grid.filled(shape_of(type), POISON)
    return POISON


@cache
def scalar_range(type: Type) -> tuple[int, int]:
    """The least and greatest raw scalar. A value of an unknown type is a 64-bit token."""
    if isinstance(type, FloatType):
        return 0, (1 << type.width) - 1
    if not isinstance(type, (IntegralType, OpaqueType)):
        raise Unsupported(f"values of type '{type}'")
    half = (1 << (type.width if isinstance(type, IntegralType) else 64)) >> 1
    return -half, max(half - 1, 0)


def wrapped(number: int, type: Type) -> int:
    """The raw scalar with the low bits of `number`."""
    low, high = scalar_range(type)
    return (number - low) % (high - low + 1) + low


def constant(attr: Attribute) -> Datum:
    if isinstance(attr, IntegerAttr):
        return to_signed(attr.value, attr.type.width)
    if isinstance(attr, FloatAttr):
        return raw_scalar(attr)
    if not isinstance(attr, (DenseElementsAttr, SparseElementsAttr)):
        raise Unsupported(f"the constant {attr}")
    cells, default = constant_cells(attr)
    grid = Grid.filled(shape_of(attr.type), default)
    for index, scalar in cells.items():
        grid.items[index] = scalar
    return grid


def constant_cells(attr: Attribute) -> tuple[dict[int, Scalar], Scalar]:
    """A shaped constant as some scalars by row-major index, and the scalar everywhere else."""
    if isinstance(attr, DenseElementsAttr):
        scalars = [wrapped(raw, attr.type.element) for raw in attr.scalars()]
        return ({}, scalars[0]) if attr.is_splat else (dict(enumerate(scalars)), 0)
    if not isinstance(attr, SparseElementsAttr):
        raise Unsupported("a constant that is neither dense nor sparse")
    coordinates, values = constant(attr.indices).items, constant(attr.values).items
    rank, shape = attr.type.rank, attr.type.shape
    return {
        flat_index(coordinates[number * rank : (number + 1) * rank], shape): value
        for number, value in enumerate(values)
    }, 0


def differs(before: Scalar, after: Scalar, type: Type) -> Int:
    """Whether `after` may not stand for `before`. Anything stands for poison, any NaN for NaN."""
    if before is after or before is POISON:
        return False
    if after is POISON:
        return True
    are_known = isinstance(before, int) and isinstance(after, int)
    if are_known and isinstance(type, FloatType) and type.format.is_nan(before):
        return not type.format.is_nan(after)
    result: Int = before != after
    return result
