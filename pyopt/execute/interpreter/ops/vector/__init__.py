"""Running the vector dialect."""

from pyopt.execute.interpreter.ops.vector import arithmetic, masks, memory, shapes

__all__ = ["arithmetic", "masks", "memory", "shapes"]
