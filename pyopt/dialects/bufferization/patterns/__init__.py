"""Canonicalization patterns of the bufferization dialect."""

from pyopt.dialects.bufferization.patterns import conversions, deallocation

__all__ = ["conversions", "deallocation"]
