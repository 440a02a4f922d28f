"""Running the llvm dialect, as far as the lowerings from the other dialects use it."""

from pyopt.execute.interpreter.ops.llvm import arithmetic, memory, values

__all__ = ["arithmetic", "memory", "values"]
