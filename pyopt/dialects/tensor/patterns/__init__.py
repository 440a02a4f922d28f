"""Canonicalization patterns of the tensor dialect."""

from pyopt.dialects.tensor.patterns import elements, growing, shaping, slicing

__all__ = ["elements", "growing", "shaping", "slicing"]
