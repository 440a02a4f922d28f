"""Sets of tensors that may share a buffer, with the reads and the in-place writes of each set.

Reads and writes are indexed by their op's number in `Scope`. Joining two sets then checks only the
writes inside the live range of a read, so a long chain of ops takes linear time.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator
from operator import attrgetter
from typing import Final, NamedTuple

from pyopt.ir.core import Operation, Value
from pyopt.transforms.bufferization.interface import Use

_NUMBER: Final = attrgetter("number")


class Read(NamedTuple):
    """`reader` reads the contents of `definition`, which are live from op `first` to op `last`.

    Without a definition, it stands for a write that needs exclusive access while its op runs.
    """

    use: Use
    reader: Operation  # the op of `use`, or one of its `later_readers`
    definition: Value | None
    first: int
    last: int


class Write(NamedTuple):
    use: Use
    number: int


class AliasSet:
    def __init__(self, *values: Value) -> None:
        self.values = list(values)
        self.reads: list[Read] = []
        self.writes: list[Write] = []
        self.is_read = False  # even if what is read is undefined
        self.read_only: Value | None = None
        self.parallel_write: Use | None = None  # by several threads, to a buffer that they share
        # An interval index: a live range of under 2^k ops is at level k, in one or two buckets.
        self._levels: dict[int, dict[int, list[Read]]] = {}

    @property
    def size(self) -> int:
        return len(self.values) + len(self.reads) + len(self.writes)

    def add_read(self, read: Read) -> None:
        self.reads.append(read)
        level = (read.last - read.first).bit_length()
        buckets = self._levels.setdefault(level, {})
        for bucket in range(read.first >> level, (read.last >> level) + 1):
            buckets.setdefault(bucket, []).append(read)

    def absorb(self, other: AliasSet) -> None:
        self.values += other.values
        for read in other.reads:
            self.add_read(read)
        for write in other.writes:
            insort(self.writes, write, key=_NUMBER)
        self.is_read = self.is_read or other.is_read
        self.read_only = self.read_only or other.read_only
        self.parallel_write = self.parallel_write or other.parallel_write

    def reads_around(self, other: AliasSet) -> Iterator[tuple[Read, Use]]:
        """Each read of this set with each write of `other` in its live range."""
        if len(self.reads) <= len(other.writes):
            for read in self.reads:
                start = bisect_left(other.writes, read.first, key=_NUMBER)
                for index in range(start, bisect_right(other.writes, read.last, key=_NUMBER)):
                    yield read, other.writes[index].use
            return
        for use, number in other.writes:
            for level, buckets in self._levels.items():
                for read in buckets.get(number >> level, ()):
                    if read.first <= number <= read.last:
                        yield read, use
