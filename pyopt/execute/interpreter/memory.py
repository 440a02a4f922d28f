"""Memory in three steps: a `Store` holds scalars, an `Allocation` is a range of one, and a
`View`, the value of a memref, lays indices over an allocation.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from math import prod
from typing import Final, Self

from pyopt.execute.interpreter.noise import noise
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.terms import Int, any_of, choose
from pyopt.execute.interpreter.values import (
    POISON,
    Datum,
    Scalar,
    Shape,
    differs,
    scalar_range,
    shape_of,
)
from pyopt.ir.types import (
    INDEX,
    ComplexType,
    FloatType,
    IntegralType,
    MemRefType,
    ShapedType,
    Type,
    VectorType,
    bit_width,
    element_type,
)


class Store:
    """Scalars by address. One not in `cells` is noise if there is a `seed`, or else `default`.

    `name` is set once the world outside the function can reach the store. `shape` only says how
    to show it. Its first byte has an address that is a multiple of `alignment`.
    """

    alignment = 1
    is_freed = False
    is_untyped = False  # bytes from `malloc`

    def __init__(
        self,
        element: Type,
        shape: Shape,
        cells: dict[int, Scalar] | None = None,
        default: Scalar = 0,
        seed: int = 0,
    ) -> None:
        scalar_range(element)
        self.element = element
        self.shape = shape
        self.cells = cells or {}
        self.default = default
        self.seed = seed
        self.name = ""

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def root(self) -> Store:
        """The store that really holds the data."""
        return self

    def load(self, address: Int) -> Scalar:
        assert isinstance(address, int)
        scalar = self.cells.get(address)
        if scalar is not None:
            return scalar
        return noise(self.seed, address, self.element) if self.seed else self.default

    def store(self, address: Int, scalar: Scalar) -> None:
        assert isinstance(address, int)
        self.cells[address] = scalar

    def root_addresses(self, address: Int) -> list[Int]:
        """Where in the root the scalar at an address lies."""
        return [address]

    def copy(self) -> Self:
        twin = copy(self)
        twin.cells = self.cells.copy()
        return twin

    def as_noise(self, seed: int) -> Store:
        return Store(self.element, self.shape, seed=seed)

    def addresses_to_compare(self, other: Store) -> list[int]:
        addresses = self.cells.keys() | other.cells.keys()
        if (self.seed, self.default) != (other.seed, other.default):
            # The first few that neither has written stand for all the others.
            addresses |= set(range(min(len(addresses) + 16, self.size)))
        return sorted(addresses)

    def differences(self, after: Store) -> Iterator[tuple[Int, Int]]:
        """Addresses, each with the condition under which the two stores differ there."""
        for address in self.addresses_to_compare(after):
            yield address, differs(self.load(address), after.load(address), self.element)


class PackedStore(Store):
    """Wider scalars laid little-endian over a store of bytes, from the address `start` on."""

    def __init__(self, element: Type, bytes: Store, start: Int) -> None:
        super().__init__(element, ())
        if bit_width(element) % 8 or bytes.root is not bytes:
            raise Unsupported(f"a view of these bytes as '{element}'")
        self.bytes = bytes
        self.start = start
        self.count = bit_width(element) // 8

    @property
    def root(self) -> Store:
        return self.bytes

    def load(self, address: Int) -> Scalar:
        bits: Int = 0
        for number, at in enumerate(self.root_addresses(address)):
            part = self.bytes.load(at)
            if part is POISON:
                return POISON
            bits += part % 256 << 8 * number
        low, high = scalar_range(self.element)
        return choose(bits > high, bits + 2 * low, bits)

    def store(self, address: Int, scalar: Scalar) -> None:
        for number, at in enumerate(self.root_addresses(address)):
            byte = POISON if scalar is POISON else ((scalar >> 8 * number) + 128) % 256 - 128
            self.bytes.store(at, byte)

    def root_addresses(self, address: Int) -> list[Int]:
        return [self.start + address * self.count + number for number in range(self.count)]


class TableOfMemRefs(Store):
    """The store of a memref of memrefs. It must stay within the function."""

    def __init__(self) -> None:
        super().__init__(INDEX, ())
        self.views: dict[int, Datum] = {}


class Lifetime:
    """Shared by every allocation that is the same memory under another element type."""

    def __init__(self, origin: str) -> None:
        self.origin = origin
        self.is_over = False


HEAP: Final = "heap"
STACK: Final = "stack"
OUTSIDE: Final = "outside"  # the caller's, or external code's
VARIABLE: Final = "variable"  # a mutable global
CONSTANT: Final = "constant"  # a constant global
TENSOR: Final = "tensor"  # the buffer of a tensor, which bufferization has yet to choose


class Allocation:
    """`size` scalars of a store, from the address `start` on.

    `through` has a token for each argument with a promise, such as `llvm.noalias`, by way of which
    the memory is reached.
    """

    __slots__ = ("store", "start", "size", "lifetime", "through")

    def __init__(
        self,
        store: Store,
        start: Int,
        size: Int,
        lifetime: Lifetime,
        through: tuple[object, ...] = (),
    ) -> None:
        self.store = store
        self.start = start
        self.size = size
        self.lifetime = lifetime
        self.through = through

    def part(self, store: Store, start: Int, size: Int) -> Allocation:
        """The same memory, as another range or under another element type."""
        return Allocation(store, start, size, self.lifetime, self.through)


class Pointer:
    """An `!llvm.ptr`: so many bytes into an allocation. The null pointer has none."""

    __slots__ = ("allocation", "offset")

    def __init__(self, allocation: Allocation | None, offset: Int = 0) -> None:
        self.allocation = allocation
        self.offset = offset


class View:
    """The offset and strides count elements, each of `lanes` scalars if it is a vector.

    `is_contained` says that every index within `sizes` is known to lie in the allocation.
    """

    __slots__ = ("allocation", "element", "offset", "sizes", "strides", "is_contained", "lanes")

    def __init__(
        self,
        allocation: Allocation,
        element: Type,
        offset: Int,
        sizes: Sequence[Int],
        strides: Sequence[Int],
        is_contained: bool = False,
    ) -> None:
        self.allocation = allocation
        self.element = element
        self.offset = offset
        self.sizes = list(sizes)
        self.strides = list(strides)
        self.is_contained = is_contained
        self.lanes = lanes_of(element)

    def reshaped(self, offset: Int, sizes: Sequence[Int], strides: Sequence[Int]) -> View:
        return View(self.allocation, self.element, offset, sizes, strides)

    def on(self, allocation: Allocation) -> View:
        twin = copy(self)
        twin.allocation = allocation
        return twin

    def place(self, indices: Sequence[Int]) -> Int:
        """Where the element at `indices` starts, in scalars from the start of the allocation."""
        place = self.offset
        for index, stride in zip(indices, self.strides):
            place = place + index * stride
        return place if self.lanes == 1 else place * self.lanes

    def identity(self) -> list[Int]:
        """Numbers that two views of a store share just when they hold the same elements."""
        is_empty = any_of([size == 0 for size in self.sizes])
        first = self.allocation.start + self.offset * self.lanes
        steps = [choose(size > 1, stride, 0) for size, stride in zip(self.sizes, self.strides)]
        return [*self.sizes, *[choose(is_empty, 0, number) for number in (first, *steps)]]


def lanes_of(element: Type) -> int:
    return prod(shape_of(element)) if isinstance(element, VectorType) else 1


def byte_size(scalar: Type) -> int:
    """How far apart scalars of that type lie in memory: a power of two."""
    width = bit_width(scalar) if isinstance(scalar, (IntegralType, FloatType, ComplexType)) else 64
    return 1 << max((width - 1).bit_length() - 3, 0)


def blank_store(type: ShapedType, sizes: Sequence[int]) -> Store:
    """Zeros, enough for a row-major memref or tensor of that type with these sizes."""
    if isinstance(type.element, MemRefType):
        raise Unsupported(f"a function that shares a '{type}' with other code")
    lanes = shape_of(type.element) if lanes_of(type.element) > 1 else ()
    return Store(element_type(type.element), (*sizes, *lanes))


def extent(offset: Int, sizes: Sequence[Int], strides: Sequence[Int]) -> Int:
    """How many elements an allocation needs for a view whose strides are not negative."""
    end = offset + 1
    for size, stride in zip(sizes, strides):
        end = end + (size - 1) * stride
    return choose(any_of([size == 0 for size in sizes]), 0, end)
