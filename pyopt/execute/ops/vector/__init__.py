"""Running the vector dialect, for vectors of fixed length."""

from pyopt.execute.ops.vector import arithmetic, masks, memory, shapes

__all__ = ["arithmetic", "masks", "memory", "shapes"]
