"""Chooses tile sizes for a cache as mlir-opt does, from the memory that a band touches."""

from __future__ import annotations

from math import prod
from typing import Final

from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.band import Band
from pyopt.transforms.loops.ranges import range_builder
from pyopt.transforms.reordering.regions import footprint

DEFAULT_SIZE: Final = 4


def sizes_for_cache(band: Band, cache_bytes: int, rewriter: Rewriter) -> list[int]:
    """Their product is about the factor by which the band exceeds the cache."""
    depth = len(band)
    if cache_bytes <= 0:
        return [1] * depth
    touched = footprint(band.root, rewriter.context)
    sizes = [DEFAULT_SIZE] * depth
    if touched is not None:
        excess = -(-touched // cache_bytes)
        if excess <= 1:
            return [1] * depth
        sizes = [int(excess ** (1 / depth))] * (depth - 1)
        sizes.append(max(1, excess // prod(sizes)))
    counts = [range_builder(loop, rewriter).trip_count() for loop in band]
    return [_divisor_near(size, count) if count else size for size, count in zip(sizes, counts)]


def _divisor_near(size: int, count: int) -> int:
    """With a size that divides the trip count, no tile is partial."""
    return next(n for n in range(min(size, max(count // 2, 1)), 0, -1) if count % n == 0)
