"""The folds of arith, by family."""

from pyopt.dialects.arith.folds import casts, comparisons, floats, integers

__all__ = ["casts", "comparisons", "floats", "integers"]
