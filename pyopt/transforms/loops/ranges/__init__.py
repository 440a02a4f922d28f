"""Builds the bounds of loops. This is all of a loop transform that differs between dialects."""

from pyopt.transforms.loops.ranges.builder import Coalesced, RangeBuilder, range_builder

__all__ = ["Coalesced", "RangeBuilder", "range_builder"]
