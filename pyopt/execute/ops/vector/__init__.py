"""Running the vector dialect."""

from pyopt.execute.ops.vector import arithmetic, masks, memory, shapes

__all__ = ["arithmetic", "masks", "memory", "shapes"]
