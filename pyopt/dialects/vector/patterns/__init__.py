"""The vector dialect's canonicalization patterns. Importing a module registers those of its ops."""

from pyopt.dialects.vector.patterns import (
    arithmetic,
    masks,
    memory,
    positions,
    shapes,
    slices,
    transfers,
)

__all__ = ["arithmetic", "masks", "memory", "positions", "shapes", "slices", "transfers"]
