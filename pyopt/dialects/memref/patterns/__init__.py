"""Canonicalization patterns of the memref dialect."""

from pyopt.dialects.memref.patterns import descriptors, memory, views

__all__ = ["descriptors", "memory", "views"]
