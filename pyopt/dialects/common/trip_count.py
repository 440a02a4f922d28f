"""How often a counted loop runs. Python's integers are exact, so nothing here can wrap."""

from __future__ import annotations


def trip_count(lower: int, upper: int, step: int) -> int:
    """`max(0, ceil((upper - lower) / step))`, for a positive step."""
    return max(0, -((lower - upper) // step))
