"""Lowers the affine dialect to scf, arith, memref and vector.

affine.for %i = 0 to %n {               scf.for %i = %c0 to %n step %c1 {
  affine.load %a[%i + 1]         ->       memref.load %a[addi %i, %c1]
}                                       }
"""

from __future__ import annotations

from math import inf
from typing import Any, Final

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine, arith, memref, scf, vector
from pyopt.dialects.affine.dma import Place
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import INDEX, IntegerType, Type
from pyopt.rewrite.context import Context
from pyopt.rewrite.conversion import apply_conversion
from pyopt.rewrite.rewriter import Replacement, Rewriter
from pyopt.transforms.conversion.expand_affine import compare, expand, expand_extremum, expand_map
from pyopt.transforms.conversion.expand_index_ops import expand_delinearize, expand_linearize
from pyopt.transforms.loops.hints import copy_hints

# Each kind of reduction that scf can express: its op and its identity.
_REDUCTIONS: Final[dict[str, tuple[OpDef[Any], float]]] = {
    "addf": (arith.ADDF, 0),
    "addi": (arith.ADDI, 0),
    "andi": (arith.ANDI, -1),
    "maximumf": (arith.MAXIMUMF, -inf),
    "minimumf": (arith.MINIMUMF, inf),
    "mulf": (arith.MULF, 1),
    "muli": (arith.MULI, 1),
    "ori": (arith.ORI, 0),
}


_PATTERNS: Final = PatternSet()
_PATTERNS.add(affine.DELINEARIZE_INDEX)(expand_delinearize)
_PATTERNS.add(affine.LINEARIZE_INDEX)(expand_linearize)


def lower_affine(root: Operation, context: Context) -> None:
    originals = set(root.walk())
    apply_conversion(root, context, _PATTERNS, is_illegal=lambda op: True)
    _mark_products_nsw(root, originals, Rewriter(context))


def _mark_products_nsw(root: Operation, originals: set[Operation], rewriter: Rewriter) -> None:
    """MLIR marks every product `nsw`. Mark only those that provably do not wrap."""
    bounds = Bounds(rewriter.context.assumptions)
    for op in root.find(arith.WrappingOp):
        if op.definition is not arith.MULI or op in originals or op.overflow.value:
            continue
        exact = bounds.of(op.lhs) * bounds.of(op.rhs)
        if op.result.type is INDEX and bounds.unwrapped(exact, INDEX) is not None:
            rewriter.update(op, overflow="nsw")


@_PATTERNS.add(affine.APPLY, affine.MIN, affine.MAX)
def lower_apply_min_max(op: affine.EvaluationOp, b: Rewriter) -> Replacement:
    """An `affine.apply` is lowered as an `affine.min` with one result."""
    pick = arith.MAXSI if op.definition is affine.MAX else arith.MINSI
    return expand_extremum(b, op.applied, pick)


def _scf_region(region: Region, b: Rewriter) -> Region:
    """Take the blocks of `region`, and end them with `scf.yield`."""
    with b.insertion_guard():
        for block in region.blocks:
            end = block.terminator
            b.replace(end, b.before(end).create(scf.YIELD, end.operands))
    return region.take()


@_PATTERNS.add(affine.FOR)
def lower_for(loop: affine.ForOp, b: Rewriter) -> Replacement:
    lower = expand_extremum(b, loop.lower_bound, arith.MAXSI)
    upper = expand_extremum(b, loop.upper_bound, arith.MINSI)
    step, body = b.constant(loop.step.value), _scf_region(loop.region, b)
    new = b.create(scf.FOR, lower, upper, step, loop.inits, values=loop.result_types, region=body)
    copy_hints(loop, new)
    return new


@_PATTERNS.add(affine.IF)
def lower_if(op: affine.IfOp, b: Rewriter) -> Replacement:
    zero, condition = b.constant(0), None
    for expr, is_equality in zip(op.condition.map.results, op.condition.is_equality):
        holds = compare(b, "eq" if is_equality else "sge", expand(b, op.constraints, expr), zero)
        condition = b.value(arith.ANDI, condition, holds) if condition else holds
    then, otherwise = [_scf_region(region, b) for region in op.regions]
    return b.create(
        scf.IF, condition, values=op.result_types, then_region=then, else_region=otherwise
    )


@_PATTERNS.add(affine.PARALLEL)
def lower_parallel(loop: affine.ParallelOp, b: Rewriter) -> Replacement:
    if not loop.induction_vars:
        return b.inline_body(loop.region)
    kinds = list(zip(loop.reduction_kinds, loop.result_types))
    for kind, type in kinds:
        if kind not in _REDUCTIONS or (isinstance(type, IntegerType) and type.signedness):
            raise loop.error(f"cannot lower the reduction \"{kind}\" of '{type}' to arith")
    bounds = [
        (expand_extremum(b, lower, arith.MAXSI), expand_extremum(b, upper, arith.MINSI))
        for lower, upper in zip(loop.lower_bounds, loop.upper_bounds)
    ]
    steps = [b.constant(step) for step in loop.step_values]
    inits = [b.constant(_REDUCTIONS[kind][1], type) for kind, type in kinds]
    with b.insertion_guard():
        regions = [_combiner(b, _REDUCTIONS[kind][0], type) for kind, type in kinds]
        end = loop.body.terminator
        b.replace(end, b.before(end).create(scf.REDUCE, end.operands, reductions=regions))
    lowers, uppers = zip(*bounds)
    body = loop.region.take()
    new = b.create(
        scf.PARALLEL, lowers, uppers, steps, inits, values=loop.result_types, region=body
    )
    copy_hints(loop, new)
    return new


def _combiner(b: Rewriter, combine: OpDef[Any], type: Type) -> Region:
    block = Block([type, type], b.loc)
    b.at_end(block).create(scf.REDUCE_RETURN, b.value(combine, *block.args))
    return Region(block)


@_PATTERNS.add(affine.LOAD, affine.VECTOR_LOAD)
def lower_load(op: affine.LoadOp, b: Rewriter) -> Replacement:
    load: OpDef[Any] = memref.LOAD if op.definition is affine.LOAD else vector.LOAD
    return b.value(load, op.memref, expand_map(b, op.subscripts), result=op.result.type)


@_PATTERNS.add(affine.STORE, affine.VECTOR_STORE)
def lower_store(op: affine.StoreOp, b: Rewriter) -> Replacement:
    store: OpDef[Any] = memref.STORE if op.definition is affine.STORE else vector.STORE
    b.create(store, op.value, op.memref, expand_map(b, op.subscripts))
    return []


@_PATTERNS.add(affine.PREFETCH)
def lower_prefetch(op: affine.PrefetchOp, b: Rewriter) -> Replacement:
    return b.create(
        memref.PREFETCH,
        op.memref,
        expand_map(b, op.subscripts),
        is_write=op.is_write,
        locality_hint=op.locality_hint,
        is_data_cache=op.is_data_cache,
    )


def _address(place: Place, b: Rewriter) -> list[Value]:
    return [place.memref, *expand_map(b, place.subscripts)]


@_PATTERNS.add(affine.DMA_START)
def lower_dma_start(op: affine.DmaStartOp, b: Rewriter) -> Replacement:
    source, destination, tag = [_address(place, b) for place in op.places]
    count, *striding = op.counts
    return b.insert(
        memref.DMA_START.create(op.loc, [*source, *destination, count, *tag, *striding])
    )


@_PATTERNS.add(affine.DMA_WAIT)
def lower_dma_wait(op: affine.DmaWaitOp, b: Rewriter) -> Replacement:
    return b.insert(memref.DMA_WAIT.create(op.loc, _address(op.places[0], b) + op.counts))
