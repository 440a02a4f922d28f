"""Canonicalization patterns of the bufferization dialect."""

from pyopt.dialects.bufferization.patterns import border, ownership

__all__ = ["border", "ownership"]
