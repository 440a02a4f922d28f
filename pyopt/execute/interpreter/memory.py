"""Memory in three steps: a `Store` holds scalars, an `Allocation` is a range of one, and a
`View`, the value of a memref, lays indices over an allocation.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from math import prod
from typing import Self

from pyopt.execute.interpreter.noise import noise
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.terms import Int, any_of, choose
from pyopt.execute.interpreter.values import POISON, Scalar, Shape, differs, scalar_range, shape_of
from pyopt.ir.twos_complement import to_unsigned
from pyopt.ir.types import ShapedType, Type, bit_width, element_type


class Store:
    """Scalars by address. One not in `cells` is noise if there is a `seed`, or else `default`.

    `name` is set once the world outside the function can reach the store. `shape` only says how
    to show it.
    """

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

    def load(self, address: Scalar) -> Scalar:
        scalar = self.cells.get(address)
        if scalar is not None:
            return scalar
        return noise(self.seed, address, self.element) if self.seed else self.default

    def store(self, address: Scalar, scalar: Scalar) -> None:
        self.cells[address] = scalar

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

    def load(self, address: Scalar) -> Scalar:
        parts = [self.bytes.load(at) for at in self._bytes_of(address)]
        if any(part is POISON for part in parts):
            return POISON
        bits = sum([to_unsigned(part, 8) << 8 * number for number, part in enumerate(parts)])
        low, high = scalar_range(self.element)
        return choose(bits > high, bits + 2 * low, bits)

    def store(self, address: Scalar, scalar: Scalar) -> None:
        for number, at in enumerate(self._bytes_of(address)):
            byte = POISON if scalar is POISON else ((scalar >> 8 * number) + 128) % 256 - 128
            self.bytes.store(at, byte)

    def _bytes_of(self, address: Int) -> list[Int]:
        return [self.start + address * self.count + number for number in range(self.count)]


class Lifetime:
    """Shared by every allocation that is the same memory under another element type."""

    def __init__(self, origin: str) -> None:
        self.origin = origin  # HEAP, STACK, OUTSIDE or CONSTANT
        self.is_over = False


HEAP, STACK, OUTSIDE, CONSTANT = "heap", "stack", "outside", "constant"


class Allocation:
    """`size` scalars of a store, from the address `start` on."""

    __slots__ = ("store", "start", "size", "lifetime")

    def __init__(self, store: Store, start: Int, size: Int, lifetime: Lifetime) -> None:
        self.store = store
        self.start = start
        self.size = size
        self.lifetime = lifetime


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
    return 1 if element is element_type(element) else prod(shape_of(element))


def blank_store(type: ShapedType, sizes: Sequence[int]) -> Store:
    """Zeros, enough for a row-major memref or tensor of that type with these sizes."""
    lanes = shape_of(type.element) if lanes_of(type.element) > 1 else ()
    return Store(element_type(type.element), (*sizes, *lanes))


def extent(offset: Int, sizes: Sequence[Int], strides: Sequence[Int]) -> Int:
    """How many elements an allocation needs for a view whose strides are not negative."""
    end = offset + 1
    for size, stride in zip(sizes, strides):
        end = end + (size - 1) * stride
    return choose(any_of([size == 0 for size in sizes]), 0, end)
