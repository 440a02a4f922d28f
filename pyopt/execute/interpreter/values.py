"""What an SSA value holds while a program runs.

A scalar is raw, as in `dialects.semantics`: an integer's signed value or a float's bits. That of
a complex number has the real part's bits, and above them the imaginary part's. A scalar may
also be a `Term` or `POISON`. A vector or tensor is a `Grid`, a memref is a `View`, and the llvm
dialect has a `Pointer` and an `Aggregate`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from functools import cache, reduce
from itertools import product
from math import prod
from operator import mul
from typing import TYPE_CHECKING, Final, TypeAlias, TypeVar, cast

from pyopt.execute.interpreter.stops import PoisonUsed, Unsupported
from pyopt.execute.interpreter.terms import Int, Term
from pyopt.ir.attributes import Attribute
from pyopt.ir.elements import DenseElementsAttr, DenseResourceAttr, SparseElementsAttr
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.numbers import FloatAttr, IntegerAttr, raw_scalar
from pyopt.ir.twos_complement import to_signed
from pyopt.ir.types import (
    ComplexType,
    FloatType,
    IntegralType,
    OpaqueType,
    ShapedType,
    TensorType,
    Type,
    VectorType,
    bit_width,
)

if TYPE_CHECKING:
    from pyopt.execute.interpreter.memory import Pointer, View

N = TypeVar("N", bound=Int)


class Poisoned(Enum):
    POISON = "poison"

    def __repr__(self) -> str:
        return "poison"


POISON: Final = Poisoned.POISON

Scalar: TypeAlias = int | Term | Poisoned
Datum: TypeAlias = "Scalar | Grid | View | Pointer | Aggregate | FunctionLike"
Shape: TypeAlias = tuple[int, ...]

LARGEST_GRID: Final = 1 << 22
VSCALE: Final = 2  # of the machine that runs scalable vectors


class Aggregate:
    """A struct or an array of the llvm dialect."""

    __slots__ = ("members",)

    def __init__(self, members: Sequence[Datum]) -> None:
        self.members = members


class Grid:
    """The scalars of a vector or tensor in row-major order. Never changed once it is a value."""

    __slots__ = ("shape", "items")

    def __init__(self, shape: Sequence[int], items: list[Scalar]) -> None:
        self.shape = tuple(shape)
        self.items = items

    @staticmethod
    def filled(shape: Sequence[int], item: Scalar) -> Grid:
        return Grid(shape, [item] * checked_size(shape))

    @staticmethod
    def of(shape: Sequence[int], item_at: Callable[[Shape], Scalar]) -> Grid:
        checked_size(shape)
        return Grid(shape, [item_at(position) for position in positions(shape)])

    def __getitem__(self, position: Sequence[int]) -> Scalar:
        return self.items[flat_index(position, self.shape)]

    def __setitem__(self, position: Sequence[int], item: Scalar) -> None:
        self.items[flat_index(position, self.shape)] = item

    def copy(self) -> Grid:
        return Grid(self.shape, self.items.copy())


def checked_size(shape: Sequence[int]) -> int:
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
    return tuple([index // stride % size for stride, size in zip(row_major(shape), shape)])


def row_major(sizes: Sequence[N]) -> list[N]:
    """The strides of elements that follow each other without gaps."""
    return [product_of(sizes[dimension + 1 :]) for dimension in range(len(sizes))]


def product_of(factors: Sequence[N]) -> N:
    return cast(N, reduce(mul, factors, 1))


def as_scalar(datum: Datum) -> Scalar:
    """For a value whose type is a scalar's."""
    if isinstance(datum, (int, Term, Poisoned)):
        return datum
    raise Unsupported("this op on a value that is not a number")


def as_grid(datum: Datum) -> Grid:
    if isinstance(datum, Grid):
        return datum
    raise PoisonUsed("the tensor is poison") if datum is POISON else Unsupported("such a tensor")


def as_int(scalar: Datum) -> int:
    """For a run on numbers."""
    assert isinstance(scalar, int)
    return scalar


def scalars_of(datum: Datum) -> list[Scalar]:
    return datum.items if isinstance(datum, Grid) else [as_scalar(datum)]


def defined(datum: Datum, role: str) -> Int:
    """A scalar on which what the program does depends, so that it must not be poison."""
    if isinstance(datum, (int, Term)):
        return datum
    raise PoisonUsed(f"{role} is poison")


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


def is_floating(type: Type | None) -> bool:
    """A float, or a complex number of floats."""
    return isinstance(type.element if isinstance(type, ComplexType) else type, FloatType)


def floats_in(raw: int, type: Type | None) -> list[tuple[int, FloatType]]:
    """A float itself, or the two parts of a complex number."""
    if isinstance(type, ComplexType) and isinstance(type.element, FloatType):
        return [(part, type.element) for part in divmod(raw, 1 << type.element.width)[::-1]]
    return [(raw, type)] if isinstance(type, FloatType) else []


def complex_of(real: int, imaginary: int, type: ComplexType) -> int:
    return wrapped(real + (imaginary << bit_width(type.element)), type)


@cache
def scalar_range(type: Type) -> tuple[int, int]:
    """The least and greatest raw scalar. A value of an unknown type is a 64-bit token."""
    if is_floating(type):
        return 0, (1 << bit_width(type)) - 1
    if not isinstance(type, (IntegralType, OpaqueType)):
        raise Unsupported(f"values of type '{type}'")
    half = (1 << (type.width if isinstance(type, IntegralType) else 64)) >> 1
    return -half, max(half - 1, 0)


def wrapped(number: N, type: Type) -> N:
    """The raw scalar with the low bits of `number`."""
    low, high = scalar_range(type)
    return cast(N, (number - low) % (high - low + 1) + low)


def constant(attr: Attribute) -> int | Grid:
    if isinstance(attr, IntegerAttr):
        return to_signed(attr.value, attr.type.width)
    if isinstance(attr, FloatAttr):
        return raw_scalar(attr)
    if not isinstance(attr, (DenseElementsAttr, DenseResourceAttr, SparseElementsAttr)):
        raise Unsupported(f"the constant {attr}")
    checked_size(shape_of(attr.type))
    cells, default = constant_cells(attr)
    grid = Grid.filled(shape_of(attr.type), default)
    for index, scalar in cells.items():
        grid.items[index] = scalar
    return grid


def constant_cells(attr: Attribute) -> tuple[dict[int, Scalar], Scalar]:
    """A shaped constant as some scalars by row-major index, and the scalar everywhere else."""
    if isinstance(attr, DenseResourceAttr):
        if (dense := attr.as_dense()) is None:
            raise Unsupported(f"the constant {attr}, whose data is missing or of another size")
        attr = dense
    if isinstance(attr, DenseElementsAttr):
        element, stored = attr.type.element, attr.scalars()
        if isinstance(element, ComplexType):
            stored = [complex_of(*parts, element) for parts in zip(stored[::2], stored[1::2])]
        scalars = [wrapped(raw, element) for raw in stored]
        return ({}, scalars[0]) if attr.is_splat else (dict(enumerate(scalars)), 0)
    if not isinstance(attr, SparseElementsAttr):
        raise Unsupported("a constant that is neither dense nor sparse")
    coordinates = list(map(as_int, scalars_of(constant(attr.indices))))
    values = scalars_of(constant(attr.values))
    rank, shape = attr.type.rank, attr.type.shape
    return {
        flat_index(coordinates[number * rank : (number + 1) * rank], shape): value
        for number, value in enumerate(values)
    }, 0


def differs(before: Scalar, after: Scalar, type: Type) -> Int:
    """Whether `after` fails to refine `before`. Anything refines poison, and any NaN a NaN."""
    if before is after or before is POISON:
        return False
    if after is POISON:
        return True
    if isinstance(before, int) and isinstance(after, int) and before != after and is_floating(type):
        return any(
            not part.format.is_nan(new) if part.format.is_nan(old) else old != new
            for (old, part), (new, _) in zip(floats_in(before, type), floats_in(after, type))
        )
    return before != after
