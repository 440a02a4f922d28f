"""Integer ranges: constant bounds on each integer value, read as signed and as unsigned."""

from pyopt.analysis.ranges.analysis import RANGES, RangeAnalysis
from pyopt.analysis.ranges.int_range import IntRange

__all__ = ["RANGES", "IntRange", "RangeAnalysis"]
