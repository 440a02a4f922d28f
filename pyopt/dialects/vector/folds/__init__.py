"""The vector dialect's folds. Importing a module registers those of its ops."""

from pyopt.dialects.vector.folds import extract, insert, masks, memory, shapes, slices

__all__ = ["extract", "insert", "masks", "memory", "shapes", "slices"]
