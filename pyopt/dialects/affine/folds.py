"""The folds of the affine ops. More are in `linearization`."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby

from pyopt.dialects import affine, memref
from pyopt.dialects.affine import linearization  # noqa: F401 (registers its rules)
from pyopt.dialects.affine.common import MappedOp
from pyopt.dialects.affine.compose import canonicalized, composed, sole_operand
from pyopt.dialects.affine.ranges import constant_trip_count, without_dominated_results
from pyopt.dialects.common.shape_casts import fold_memref_casts
from pyopt.dialects.common.shapes import ShapeCast, flat_position
from pyopt.dialects.common.value_map import ValueMap
from pyopt.dialects.ub import POISON_ATTR
from pyopt.ir.affine_expr import constant_value
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.symbols import find_symbol
from pyopt.ir.types import INDEX
from pyopt.rewrite.folding import FoldResult
from pyopt.rewrite.matching import needs_operand_from


def _update(op: MappedOp, maps: list[ValueMap]) -> FoldResult:
    if maps == op.maps:
        return None
    op.set_maps(maps)
    return op


def _numbers(map: AffineMap) -> list[int] | None:
    numbers = [number for result in map.results if (number := constant_value(result)) is not None]
    return numbers if len(numbers) == len(map.results) else None


@affine.APPLY.fold
def fold_apply(op: affine.ApplyOp) -> FoldResult:
    applied = op.applied
    if operand := sole_operand(applied):
        return operand
    result = applied.folded().results[0]
    if not result.is_constant:
        return None
    number = result.evaluate((), ())
    return POISON_ATTR if number is None else IntegerAttr.get(number, INDEX)


@affine.MIN.fold
@affine.MAX.fold
def fold_extremum(op: affine.EvaluationOp) -> FoldResult:
    applied = op.applied
    folded = applied.folded()
    if numbers := _numbers(folded):
        return IntegerAttr.get(min(numbers) if op.definition is affine.MIN else max(numbers), INDEX)
    if folded is applied.map:
        return sole_operand(applied)
    pairs = zip(applied.map.results, folded.results)
    results = [old if constant_value(new) is None else new for old, new in pairs]
    return _update(op, [applied.with_results(results)])


@affine.FOR.fold
def fold_known_results(loop: affine.ForOp) -> FoldResult:
    """A loop that never runs, or that only yields, has results that need no loop."""
    if not loop.results:
        return None
    count, inits, yielded = constant_trip_count(loop), loop.inits, loop.yielded
    if count == 0:
        return inits
    if loop.body.first is not loop.body.last or loop.induction_var in yielded:
        return None
    carried = dict(zip(loop.iter_args, inits))
    changing = [value for value, arg in zip(yielded, loop.iter_args) if value is not arg]
    if changing and count != 1 and (count is None or any(v in carried for v in changing)):
        return None
    return [carried.get(value, value) for value in yielded]


@affine.FOR.fold
def fold_bounds(loop: affine.ForOp) -> FoldResult:
    return _update(loop, [_bound(loop.lower_bound, max), _bound(loop.upper_bound, min)])


def _bound(bound: ValueMap, pick: Callable[[list[int]], int]) -> ValueMap:
    bound = composed(bound)
    if numbers := _numbers(bound.map):
        return ValueMap.of(pick(numbers))
    if bound.operands:
        bound = without_dominated_results(bound, is_max=pick is max)
    return bound.with_results([result for result, _ in groupby(bound.map.results)])


@affine.PARALLEL.fold
def fold_parallel_bounds(loop: affine.ParallelOp) -> FoldResult:
    return _update(loop, [composed(bounds) for bounds in loop.maps])


@affine.IF.fold
def fold_condition(op: affine.IfOp) -> FoldResult:
    has_producer = any(value.defined_by(affine.APPLY) for value in op.operands)
    return _update(op, [(composed if has_producer else canonicalized)(op.constraints)])


affine.LOAD.fold(fold_memref_casts)
affine.PREFETCH.fold(fold_memref_casts)
affine.DMA_START.fold(fold_memref_casts)
affine.DMA_WAIT.fold(fold_memref_casts)


@affine.STORE.fold
@needs_operand_from(ShapeCast)
def store_through_cast(op: affine.StoreOp) -> FoldResult:
    """store x, cast(m) -> store x, m"""
    return fold_memref_casts(op, keep=op.value)


@affine.LOAD.fold
def fold_constant_global(op: affine.LoadOp) -> FoldResult:
    """load @table[1] -> the element, if the global is constant"""
    address = op.memref.defined_by(memref.GET_GLOBAL)
    variable = find_symbol(address, address.symbol.value) if address else None
    if not isinstance(variable, memref.GlobalOp) or not variable.constant:
        return None
    contents = variable.initial_value
    if not isinstance(contents, DenseElementsAttr):
        return None
    if contents.is_splat:
        return contents.element()
    indices = _numbers(op.map)
    position = flat_position(indices, contents.type.shape) if indices else None
    return None if position is None else contents.element(position)
