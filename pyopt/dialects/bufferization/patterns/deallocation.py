"""Clones that need not be made, and entries of a `dealloc` that need not be there."""

from __future__ import annotations

from itertools import compress

from pyopt.dialects import arith, bufferization, memref
from pyopt.dialects.bufferization.patterns.memory_effects import ops_until_write
from pyopt.dialects.common.shape_casts import cast_to, fold_memref_casts, rebuild
from pyopt.dialects.common.shapes import memref_type
from pyopt.dialects.memref.views import can_cast
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Value
from pyopt.ir.types import I1
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter

bufferization.CLONE.fold(fold_memref_casts)


@bufferization.CLONE.pattern
def drop_clone(op: bufferization.CloneOp, rewriter: Rewriter) -> PatternResult:
    """clone(m) -> m, if one of the two is freed before anything is written"""
    free = ops_until_write(op)[-1] if op.next else None
    if free is None or free.definition is not memref.DEALLOC:
        return None
    # In place of a clone that lives on, only an allocation of the function's own can do.
    hands_over = free.operands == [op.input] and op.input.defined_by(memref.ALLOC)
    if not (hands_over or free.operands == [op.output]):
        return None
    source, type = memref_type(op.input), memref_type(op.output)
    if source is not type and not (source.layout is type.layout and can_cast(source, type)):
        return None
    rewriter.erase(free)
    return cast_to(rewriter, op.input, type)


@bufferization.DEALLOC.pattern
def merge_repeated_memrefs(op: bufferization.DeallocOp, rewriter: Rewriter) -> PatternResult:
    """dealloc (m, m) if (a, b) -> dealloc (m) if (a | b)"""
    if len(set(op.memrefs)) == len(op.memrefs):
        return None
    conditions: dict[Value, Value] = {}
    for buffer, condition in zip(op.memrefs, op.conditions):
        earlier = conditions.setdefault(buffer, condition)
        if earlier is not condition:
            conditions[buffer] = rewriter.value(arith.ORI, earlier, condition)
    return rewriter.update(op, memrefs=list(conditions), conditions=list(conditions.values()))


@bufferization.DEALLOC.pattern
def merge_repeated_retained(op: bufferization.DeallocOp, rewriter: Rewriter) -> PatternResult:
    """dealloc retain (r, r) -> dealloc retain (r)"""
    retained = list(dict.fromkeys(op.retained))
    if retained == op.retained:
        return None
    new = rebuild(rewriter, op, [I1] * len(retained), retained=retained)
    results = dict(zip(retained, new.results))
    return [results[buffer] for buffer in op.retained]


@bufferization.DEALLOC.pattern
def drop_empty_dealloc(op: bufferization.DeallocOp, rewriter: Rewriter) -> PatternResult:
    """dealloc () retain (r) -> false"""
    return None if op.memrefs else [rewriter.constant(0, I1) for _ in op.results]


@bufferization.DEALLOC.pattern
def drop_unowned(op: bufferization.DeallocOp, rewriter: Rewriter) -> PatternResult:
    """dealloc (m, n) if (false, b) -> dealloc (n) if (b)"""
    return _keep(op, [constant_int(condition) != 0 for condition in op.conditions], rewriter)


@bufferization.DEALLOC.pattern
def skip_base_of_alloc(op: bufferization.DeallocOp, rewriter: Rewriter) -> PatternResult:
    """dealloc (extract_strided_metadata(alloc)) -> dealloc (alloc)"""

    def allocation(buffer: Value) -> Value:
        parts = buffer.defined_by(memref.EXTRACT_STRIDED_METADATA)
        return parts.source if parts and parts.source.defined_by(memref.ALLOC) else buffer

    memrefs = list(map(allocation, op.memrefs))
    return memrefs != op.memrefs and rewriter.update(op, memrefs=memrefs)


@bufferization.DEALLOC.pattern
def drop_unused_alloc(op: bufferization.DeallocOp, rewriter: Rewriter) -> PatternResult:
    """dealloc (alloc, n) -> dealloc (n), if nothing else uses the allocation"""
    is_needed = [not (m.defined_by(memref.ALLOC) and m.has_one_use()) for m in op.memrefs]
    return _keep(op, is_needed, rewriter)


def _keep(op: bufferization.DeallocOp, is_kept: list[bool], rewriter: Rewriter) -> bool:
    memrefs, conditions = (list(compress(group, is_kept)) for group in (op.memrefs, op.conditions))
    return not all(is_kept) and rewriter.update(op, memrefs=memrefs, conditions=conditions)
