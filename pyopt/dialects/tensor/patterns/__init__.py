"""Canonicalization patterns of the tensor dialect."""

from pyopt.dialects.tensor.patterns import concat, elements, pad, shaping, slicing

__all__ = ["concat", "elements", "pad", "shaping", "slicing"]
