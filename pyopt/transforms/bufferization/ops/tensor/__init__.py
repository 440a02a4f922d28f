"""Bufferizing the tensor dialect."""

from pyopt.transforms.bufferization.ops.tensor import elements, reshapes, slices

__all__ = ["elements", "reshapes", "slices"]
