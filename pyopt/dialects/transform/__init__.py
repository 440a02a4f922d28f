"""The transform dialect: scripts that pick ops of a payload, and apply transforms to them."""

from pyopt.dialects.transform import (
    bufferization,
    control,
    debug,
    fusion,
    loops,
    lowering,
    matching,
    params,
    passes,
    selection,
    structured,
    tiling,
)
from pyopt.dialects.transform.handles import CONSUMES, HandleType

__all__ = [
    "CONSUMES",
    "HandleType",
    "bufferization",
    "control",
    "debug",
    "fusion",
    "loops",
    "lowering",
    "matching",
    "params",
    "passes",
    "selection",
    "structured",
    "tiling",
]
