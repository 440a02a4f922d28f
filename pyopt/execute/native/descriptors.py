"""A memref as native code passes it: MLIR's descriptor."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from pyopt.execute.interpreter.values import Shape
from pyopt.execute.native.process import LIBC
from pyopt.ir.twos_complement import to_signed
from pyopt.ir.types import ShapedType


class Descriptor(NamedTuple):
    """`allocated` is what `free` takes. The offset and strides count elements from `aligned`."""

    allocated: int
    aligned: int
    offset: int
    sizes: Shape
    strides: Shape

    @staticmethod
    def of_words(words: Sequence[int]) -> Descriptor:
        allocated, aligned, *rest = words
        offset, *numbers = [to_signed(word, 64) for word in rest]
        rank = len(numbers) // 2
        return Descriptor(allocated, aligned, offset, tuple(numbers[:rank]), tuple(numbers[rank:]))

    @staticmethod
    def at(address: int, rank: int) -> Descriptor:
        return Descriptor.of_words(list((ctypes.c_uint64 * (3 + 2 * rank)).from_address(address)))

    @staticmethod
    def returned(scalars: Iterator[int], type: ShapedType) -> Descriptor:
        """Takes one from a function's results. An unranked one is on the heap, and is freed."""
        if type.has_rank:
            return Descriptor.of_words(list(islice(scalars, 3 + 2 * type.rank)))
        rank, address = islice(scalars, 2)
        descriptor = Descriptor.at(address, rank)
        free(address)
        return descriptor

    def passed(self, type: ShapedType, kept: list[object]) -> list[int]:
        """Its part of a function's arguments. An unranked one points to memory put in `kept`."""
        words = [self.allocated, self.aligned, self.offset, *self.sizes, *self.strides]
        if type.has_rank:
            return words
        memory = (ctypes.c_int64 * len(words))(*words)
        kept.append(memory)
        return [len(self.sizes), ctypes.addressof(memory)]


def free(address: int) -> None:
    LIBC.free(ctypes.c_void_p(address))
