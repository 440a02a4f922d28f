"""The canonicalization patterns of arith, by family."""

from pyopt.dialects.arith.patterns import arithmetic, casts, choices, int_to_float

__all__ = ["arithmetic", "casts", "choices", "int_to_float"]
