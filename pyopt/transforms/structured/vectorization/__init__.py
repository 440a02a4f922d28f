"""Rewrites ops on tensors and memrefs as ops on vectors, and simplifies the result."""
