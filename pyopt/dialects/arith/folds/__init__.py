"""The folds of arith, by family."""

from pyopt.dialects.arith.folds import casts, choices, floats, integers

__all__ = ["casts", "choices", "floats", "integers"]
