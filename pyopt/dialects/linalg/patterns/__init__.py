"""Canonicalization patterns of the linalg dialect."""

from pyopt.dialects.linalg.patterns import fills, moves, relayout, shapes

__all__ = ["fills", "moves", "relayout", "shapes"]
