"""Canonicalization patterns of the GPU dialect."""

from __future__ import annotations

from pyopt.dialects import gpu, memref
from pyopt.dialects.common.shapes import fill_shape, memref_type
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import Effect, own_effects
from pyopt.ir.fields import ALLOCATE, FREE
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter


@gpu.BARRIER.pattern
def merge_barriers(op: Operation, rewriter: Rewriter) -> PatternResult:
    """barrier; barrier -> barrier"""
    return [] if op.next is not None and op.next.definition is gpu.BARRIER else None


@gpu.LAUNCH.pattern
def only_id_is_zero(op: gpu.LaunchOp, rewriter: Rewriter) -> PatternResult:
    """launch blocks(%x, ...) in (%n = 1, ...): %x -> 0"""
    ids = op.body.entry.args[:6]
    sizes = op.grid_sizes + op.block_sizes
    zeros = [id for id, size in zip(ids, sizes) if id.users and constant_int(size) == 1]
    if not zeros:
        return None
    zero = rewriter.at_start(op.body.entry).constant(0)
    for id in zeros:
        rewriter.replace_uses(id, zero)
    return True


@gpu.WAIT.pattern
def skip_empty_waits(op: gpu.WaitOp, rewriter: Rewriter) -> PatternResult:
    """wait [wait async, t] -> wait [t]"""
    kept = [token for token in op.dependencies if not _is_empty_wait(token)]
    return kept != op.dependencies and rewriter.update(op, dependencies=kept)


def _is_empty_wait(token: Value) -> bool:
    wait = token.defined_by(gpu.WAIT)
    return wait is not None and not wait.dependencies


@gpu.WAIT.pattern
def drop_needless_wait(op: gpu.WaitOp, rewriter: Rewriter) -> PatternResult:
    """wait async [t] -> t, and a wait for nothing or by nobody goes"""
    if op.token is None:
        return None if op.dependencies else []
    if len(op.dependencies) == 1:
        return op.dependencies
    if op.token.users:
        return None
    rewriter.erase(op)
    return True


@gpu.MEMCPY.pattern
def drop_unread_copy(op: gpu.MemcpyOp, rewriter: Rewriter) -> PatternResult:
    """A copy into fresh memory that is then only freed."""
    if op.dst.op is None or own_effects(op.dst.op) != [Effect(ALLOCATE, op.dst)]:
        return None
    if any(own_effects(user) != [Effect(FREE, op.dst)] for user in op.dst.users if user is not op):
        return None
    return op.dependencies if len(op.dependencies) == len(op.results) else None


@memref.DIM.pattern
def dim_of_alloc(op: memref.DimOp, rewriter: Rewriter) -> PatternResult:
    """dim(gpu.alloc(n), 0) -> n"""
    alloc = op.source.defined_by(gpu.ALLOC)
    if alloc is None or op.dimension is None:
        return None
    size = fill_shape(memref_type(alloc.memref).shape, alloc.dynamic_sizes)[op.dimension]
    return size if isinstance(size, Value) else None
