"""Estimates how many more ops run after fusion, as a fraction of those that ran before."""

from __future__ import annotations

from collections.abc import Callable
from math import prod

from pyopt.dialects import affine
from pyopt.dialects.affine.memory import LoadOp, StoreOp
from pyopt.ir.core import Operation
from pyopt.transforms.fusion.affine.slices import Slice
from pyopt.transforms.loops.ranges.affine_spans import known_trip_count


class _NotConstant(Exception):
    pass


def additional_compute(slice: Slice) -> float | None:
    """None if a trip count is not a constant."""
    source, hosts = slice.source, slice.host.loops

    def sliced_count(loop: affine.ForOp) -> int:
        narrowed = slice.narrowed.get(loop)
        pairs = [(a, b) for a in narrowed.lower for b in narrowed.upper] if narrowed else []
        spans = [span for a, b in pairs if (span := (b - a).value) is not None]
        return min(spans) // loop.step.value + 1 if spans else _count(loop)

    try:
        before = _cost(source, _count) + _cost(hosts[0], _count)
        each, rest = _cost(source, sliced_count), _cost(hosts[0], _count)
        if all(sliced_count(loop) == 1 for loop in source.find(affine.ForOp)):
            # What one iteration stores can then be forwarded to the loads.
            stores = source.find(StoreOp)
            stored = {store.memref for store in stores}
            each -= len(stores)
            rest = _cost(
                hosts[0], _count, lambda op: isinstance(op, LoadOp) and op.memref in stored
            )
        after = rest + each * prod(map(_count, hosts))
    except _NotConstant:
        return None
    return after / before - 1 if before else 0.0


def _count(loop: affine.ForOp) -> int:
    count = known_trip_count(loop)
    if count is None:
        raise _NotConstant
    return count


def _cost(
    op: Operation,
    count: Callable[[affine.ForOp], int],
    is_free: Callable[[Operation], bool] = lambda _: False,
) -> int:
    if not isinstance(op, affine.ForOp):
        return not is_free(op)
    return count(op) * sum(_cost(inner, count, is_free) for inner in op.body.ops[:-1])
