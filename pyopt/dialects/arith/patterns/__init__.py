"""Canonicalization patterns of the arith dialect. They are tried in the order of these imports."""

from pyopt.dialects.arith.patterns import offsets, arithmetic, casts, comparisons, int_to_float  # noqa: I001

__all__ = ["arithmetic", "casts", "comparisons", "int_to_float", "offsets"]
