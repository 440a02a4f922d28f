"""The range of an integer, or of all the lanes of a vector or tensor."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.dialects.common.semantics.integers import signed_max, signed_min
from pyopt.ir.twos_complement import to_signed, to_unsigned


class IntRange(NamedTuple):
    """A value that is not poison is within both pairs of bounds, ends included."""

    width: int
    smin: int
    smax: int
    umin: int
    umax: int

    @staticmethod
    def full(width: int) -> IntRange:
        return IntRange(width, signed_min(width), signed_max(width), 0, (1 << width) - 1)

    @staticmethod
    def exactly(number: int, width: int) -> IntRange:
        signed, unsigned = to_signed(number, width), to_unsigned(number, width)
        return IntRange(width, signed, signed, unsigned, unsigned)

    @staticmethod
    def signed(low: int, high: int, width: int) -> IntRange:
        """Bounds that do not fit the width, or that cross, say nothing."""
        full = IntRange.full(width)
        if not full.smin <= low <= high <= full.smax:
            return full
        if low < 0 <= high:
            return full._replace(smin=low, smax=high)
        return IntRange(width, low, high, to_unsigned(low, width), to_unsigned(high, width))

    @staticmethod
    def unsigned(low: int, high: int, width: int) -> IntRange:
        """Bounds that do not fit the width, or that cross, say nothing."""
        full = IntRange.full(width)
        if not 0 <= low <= high <= full.umax:
            return full
        if low <= full.smax < high:
            return full._replace(umin=low, umax=high)
        return IntRange(width, to_signed(low, width), to_signed(high, width), low, high)

    @property
    def number(self) -> int | None:
        """The one value in the range, read as signed."""
        if self.umin == self.umax:
            return to_signed(self.umin, self.width)
        return self.smin if self.smin == self.smax else None

    def ends(self, is_signed: bool) -> tuple[int, int]:
        return (self.smin, self.smax) if is_signed else (self.umin, self.umax)

    def union(self, other: IntRange) -> IntRange:
        smin, smax = min(self.smin, other.smin), max(self.smax, other.smax)
        umin, umax = min(self.umin, other.umin), max(self.umax, other.umax)
        return IntRange(self.width, smin, smax, umin, umax)

    def intersection(self, other: IntRange) -> IntRange:
        """If the two share nothing the value is poison, and either will do."""
        smin, smax = max(self.smin, other.smin), min(self.smax, other.smax)
        umin, umax = max(self.umin, other.umin), min(self.umax, other.umax)
        is_empty = smin > smax or umin > umax
        return self if is_empty else IntRange(self.width, smin, smax, umin, umax)
