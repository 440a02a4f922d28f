"""Canonicalization patterns of the linalg dialect. They are tried in the order of these imports."""

from pyopt.dialects.linalg.patterns import shapes, fills, moves, relayout  # noqa: I001

__all__ = ["fills", "moves", "relayout", "shapes"]
