"""The canonicalization patterns of the affine ops. More are in `linearization`."""

from __future__ import annotations

from functools import cache
from typing import Final

from pyopt.dialects import affine
from pyopt.dialects.affine.common import MappedOp
from pyopt.dialects.affine.compose import canonicalized, composed, emit, joined
from pyopt.dialects.affine.ranges import constant_bound, without_needless_divisions
from pyopt.dialects.common.value_map import ValueMap, inputs_of
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.affine_simplify import coefficients, simplify_map
from pyopt.ir.core import Operation
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter

# Merging a chain of n mins without a limit would make n * n results.
_MAX_MERGED_RESULTS: Final = 32


def _with_map(op: MappedOp, applied: ValueMap, rewriter: Rewriter) -> Operation:
    """A new op rather than an update, so that the driver revisits the users and the producers."""
    new: MappedOp = op.definition.create(op.loc, op.operands, op.result_types, op.attrs)
    new.set_maps([applied])
    return rewriter.insert(new)


@affine.MIN.pattern
@affine.MAX.pattern
def single_result(op: affine.EvaluationOp, rewriter: Rewriter) -> PatternResult:
    """min(e) -> apply(e)"""
    return emit(rewriter, canonicalized(op.applied)) if len(op.map.results) == 1 else None


@affine.MIN.pattern
@affine.MAX.pattern
def drop_repeated_results(op: affine.EvaluationOp, rewriter: Rewriter) -> PatternResult:
    """min(a, b, a) -> min(a, b)"""
    distinct = list(dict.fromkeys(op.map.results))
    if len(distinct) == len(op.map.results):
        return None
    return _with_map(op, op.applied.with_results(distinct), rewriter)


@affine.MIN.pattern
@affine.MAX.pattern
def merge_producers(op: affine.EvaluationOp, rewriter: Rewriter) -> PatternResult:
    """min(a, min(b, c)) -> min(a, b, c)"""
    producers = {
        input: producer.applied
        for input, operand in zip(inputs_of(op.map), op.operands)
        if (producer := operand.defined_by(op.definition)) and input in op.map.results
    }
    if not producers:
        return None
    merged = op.applied.with_results([r for r in op.map.results if r not in producers])
    for result in op.map.results:
        if result in producers:
            merged = joined(merged, producers[result])
    is_small = len(merged.map.results) <= _MAX_MERGED_RESULTS
    return _with_map(op, merged, rewriter) if is_small else None


@affine.APPLY.pattern
@affine.MIN.pattern
@affine.MAX.pattern
@affine.LOAD.pattern
@affine.STORE.pattern
@affine.VECTOR_LOAD.pattern
@affine.VECTOR_STORE.pattern
@affine.PREFETCH.pattern
def compose_and_simplify(op: MappedOp, rewriter: Rewriter) -> PatternResult:
    old = op.maps[0]
    new = without_needless_divisions(composed(old))
    return None if new == old else _with_map(op, new, rewriter)


@affine.MIN.pattern
@affine.MAX.pattern
def sort_results(op: affine.EvaluationOp, rewriter: Rewriter) -> PatternResult:
    """min(s0, 4) -> min(4, s0), so that equal ops look equal."""
    map = _sorted(op.map)
    return None if map is op.map else _with_map(op, ValueMap(map, op.operands), rewriter)


@cache
def _sorted(map: AffineMap) -> AffineMap:
    rows = {result: coefficients(result, map.num_dims, map.num_symbols) for result in map.results}
    if None in rows.values():
        return map
    ordered = map.with_results(sorted(map.results, key=lambda result: rows[result] or ()))
    return map if ordered is map else simplify_map(ordered)


@affine.IF.pattern
def drop_empty_else(op: affine.IfOp, rewriter: Rewriter) -> PatternResult:
    blocks = op.else_region.blocks
    if op.results or not blocks or blocks[0].first is not blocks[0].last:
        return None
    rewriter.erase_block(blocks[0])
    rewriter.notify_modified(op)
    return True


@affine.IF.pattern
def inline_decided_branch(op: affine.IfOp, rewriter: Rewriter) -> PatternResult:
    """For the two sets by which MLIR writes true and false: `0 == 0` and `1 == 0`."""
    number = constant_bound(op.condition.map)
    if op.condition.is_equality != (True,) or number not in (0, 1):
        return None
    region = op.else_region if number else op.then_region
    return rewriter.inline_body(region) if region.blocks else []
