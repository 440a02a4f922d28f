"""The interpreter's stores as bytes for native code, and back."""

from __future__ import annotations

import ctypes
import mmap
from collections.abc import Iterator
from functools import cached_property
from math import prod
from typing import Final

from pyopt.execute.arrays import decode, encode, encode_all, lane_shape, storage_size
from pyopt.execute.interpreter import noise
from pyopt.execute.interpreter.memory import Store
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.terms import Int
from pyopt.execute.interpreter.values import Scalar, differs
from pyopt.execute.native import support
from pyopt.execute.native.process import LIBC
from pyopt.ir.types import (
    ComplexType,
    FloatType,
    IntegralType,
    ShapedType,
    Type,
    bit_width,
    element_type,
)

_ALIGNMENT: Final = 64
_CHUNK: Final = 256  # elements that are compared at once
_MOST_NOISE_IN_PYTHON: Final = 20_000  # compiling the loop takes as long as this many


def element_size(type: ShapedType) -> int:
    """In bytes. The lanes of an element that is a vector must lie as those of a store do."""
    scalar, lanes = element_type(type.element), lane_shape(type)
    if not isinstance(scalar, (IntegralType, FloatType, ComplexType)):
        raise Unsupported(f"values of type '{type}'")
    if lanes and (lanes[-1].bit_count() != 1 or bit_width(scalar) != 8 * storage_size(scalar)):
        raise Unsupported(f"'{type}' natively as an argument, a result or a global")
    return storage_size(scalar) * prod(lanes)


def to_bytes(store: Store) -> bytes:
    """Poison becomes zero."""
    size = storage_size(store.element)
    data = (
        _noise(store)
        if store.seed
        else bytearray(_encoded(store.default, store.element)) * store.size
    )
    for address, scalar in store.cells.items():
        data[address * size : (address + 1) * size] = _encoded(scalar, store.element)
    return bytes(data)


def _encoded(scalar: Scalar, type: Type) -> bytes:
    return encode(scalar if isinstance(scalar, int) else 0, type)


def _noise(store: Store) -> bytearray:
    type, seed, size = store.element, store.seed, storage_size(store.element)
    start = noise.start_of(seed)
    if store.size <= _MOST_NOISE_IN_PYTHON or start + store.size >= 2**64:
        return bytearray(encode_all([noise.noise(seed, k, type) for k in range(store.size)], type))
    choices = noise.choices(type, noise.is_wild(seed))
    table = encode_all(choices, type)
    data = bytearray(store.size * size)
    word, pointer = ctypes.c_uint64, ctypes.c_char_p
    signature = ctypes.CFUNCTYPE(None, pointer, word, word, word, word, pointer, word, word)
    fill = signature(support.address_of(support.FILL_WITH_NOISE))
    target, count = (ctypes.c_char * len(data)).from_buffer(data), len(choices)
    fill(target, store.size, size, start, noise.ODD_MULTIPLIER, table, count, 2**64 % count)
    return data


def guarded_copy(data: bytes, kept: list[object]) -> range:
    """Copies `data` to just before a guard page, and returns its addresses."""
    pages = -(-len(data) // mmap.PAGESIZE) * mmap.PAGESIZE
    mapping = mmap.mmap(-1, pages + mmap.PAGESIZE, mmap.MAP_PRIVATE)
    kept.append(mapping)
    guard = ctypes.addressof(ctypes.c_char.from_buffer(mapping)) + pages
    LIBC.mprotect(ctypes.c_void_p(guard), ctypes.c_size_t(mmap.PAGESIZE), 0)
    start = (guard - len(data)) // _ALIGNMENT * _ALIGNMENT
    ctypes.memmove(start, data, len(data))
    return range(start, start + len(data))


def read_bytes(addresses: range) -> bytes:
    return bytes((ctypes.c_char * len(addresses)).from_address(addresses.start))


class NativeStore(Store):
    """The store `origin` after a native run, whose bytes were `before` and are now `data`.

    Two of them are compared as bytes, so that only the scalars which differ cost time.
    """

    def __init__(self, origin: Store, before: bytes, data: bytes) -> None:
        super().__init__(origin.element, origin.shape, None, origin.default, origin.seed)
        del self.cells
        self.name = origin.name
        self._origin = origin
        self._before = before
        self._data = data
        self._size = storage_size(origin.element)

    @cached_property
    def cells(self) -> dict[int, Scalar]:  # type: ignore[override]
        changed = self._unequal(self._before)
        return self._origin.cells | {address: self.load(address) for address in changed}

    def load(self, address: Int) -> Scalar:
        assert isinstance(address, int)
        return decode(self._data[address * self._size : (address + 1) * self._size], self.element)

    def differences(self, after: Store) -> Iterator[tuple[Int, Int]]:
        if not isinstance(after, NativeStore) or len(after._data) != len(self._data):
            yield from super().differences(after)
            return
        for address in self._unequal(after._data):
            yield address, differs(self.load(address), after.load(address), self.element)

    def _unequal(self, other: bytes) -> Iterator[int]:
        """The addresses at which the bytes differ."""
        data, size, step = self._data, self._size, self._size * _CHUNK
        for start in range(0, len(data) if data != other else 0, step):
            if data[start : start + step] != other[start : start + step]:
                places = range(start, min(start + step, len(data)), size)
                yield from [
                    at // size for at in places if data[at : at + size] != other[at : at + size]
                ]
