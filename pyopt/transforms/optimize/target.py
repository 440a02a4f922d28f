"""What the schedule is tuned for. The defaults are fixed, so output is the same on any machine."""

from __future__ import annotations

from typing import Final, NamedTuple

SHORT_VECTOR: Final = 4  # lanes, for what whole vectors leave over


class Target(NamedTuple):
    l1_bytes: int = 48 * 1024
    l2_bytes: int = 1024 * 1024
    vector_bits: int = 512
    marks_parallel: bool = False

    def lanes(self, element_bytes: int) -> int:
        return max(1, self.vector_bits // (8 * element_bytes))


def power_of_two_within(limit: float) -> int:
    return 1 << max(int(limit), 1).bit_length() - 1
