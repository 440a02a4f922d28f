"""Passes that turn tensors into buffers, and free the buffers."""

from pyopt.passes.row import Row

PASSES: list[Row] = [
    Row("one_shot", "bufferize", "one-shot-bufferize"),
]
