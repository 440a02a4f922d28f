"""Brings a map and its operands into canonical form, and builds affine ops in that form.

    %0 = affine.apply (d0) -> (d0 + 1) (%i)
    %1 = affine.apply (d0, d1) -> (d0 * 2 + d1) (%0, %c4)    ->    (d0) -> (d0 * 2 + 6) (%i)

Maps are interned, so the work on them is done once for each distinct map and kind of operands.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, Final

from pyopt.dialects.affine.arithmetic import APPLY, DELINEARIZE_INDEX, MAX, DelinearizeIndexOp
from pyopt.dialects.affine.scope import Roles, is_top_level
from pyopt.dialects.common.value_map import ValueMap, inputs_of
from pyopt.ir.affine_expr import (
    ADD,
    MUL,
    AffineBinary,
    AffineDim,
    AffineExpr,
    combine,
    constant,
    constant_value,
    dim,
    summands,
    symbol,
)
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.affine_simplify import simplify_map
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Value
from pyopt.ir.definition import OpDef
from pyopt.ir.types import INDEX
from pyopt.rewrite.builder import Builder

# These keep the cost of one rewrite constant, however long a chain of applies is.
MAX_EXPRESSION_SIZE: Final = 300
_MAX_PRODUCERS: Final = 32
_PATIENCE: Final = 32


# All that canonicalization needs to know of an operand: whether it should be a symbol, the position
# at which the same value first appears, and its number if it is a constant.
_Input = tuple[bool, int, int | None]


def canonicalized(applied: ValueMap) -> ValueMap:
    """Without constant, unused and repeated operands, and with symbols wherever they are valid."""
    map, kept = _canonical_map(applied.map, _describe_operands(applied))
    return ValueMap(map, [applied.operands[position] for position in kept])


def composed(applied: ValueMap) -> ValueMap:
    """With the applies that produce its operands written into it, simplified and canonicalized."""
    for _ in range(_MAX_PRODUCERS):
        absorbed = _absorb_a_producer(applied)
        if absorbed is None:
            break
        applied = absorbed
    map, kept = _simplified_map(applied.map, _describe_operands(applied))
    return ValueMap(map, [applied.operands[position] for position in kept])


def _describe_operands(applied: ValueMap) -> tuple[_Input, ...]:
    map, operands = applied
    inputs: list[_Input] = []
    for position, value in enumerate(operands):
        if is_top_level(value):
            is_symbol = True
        elif position < map.num_dims:
            is_symbol = value.op is not None and Roles(_PATIENCE).is_symbol(value)
        else:
            is_symbol = not Roles(_PATIENCE).is_only_dim(value)
        inputs.append((is_symbol, operands.index(value), constant_int(value) if value.op else None))
    return tuple(inputs)


@cache
def _simplified_map(map: AffineMap, inputs: tuple[_Input, ...]) -> tuple[AffineMap, list[int]]:
    """Canonicalizes again after simplifying, which may leave operands unused."""
    map, kept = _canonical_map(map, inputs)
    remaining = tuple([(at >= map.num_dims, at, None) for at in range(len(kept))])
    map, used = _canonical_map(simplify_map(map), remaining)
    return map, [kept[position] for position in used]


@cache
def _canonical_map(map: AffineMap, inputs: tuple[_Input, ...]) -> tuple[AffineMap, list[int]]:
    """The new map, and the old position of each of its operands."""
    used = {expr for result in map.results for expr in result.walk()}
    old = inputs_of(map)
    dims: list[int] = []
    symbols: list[int] = []
    new = list(old)
    # In either role, those that had it before come first.
    for position in sorted(range(len(old)), key=lambda at: inputs[at][0] == (at < map.num_dims)):
        is_symbol, first, number = inputs[position]
        if number is not None:
            new[position] = constant(number)
        elif old[position] in used:
            peers = symbols if is_symbol else dims
            if first not in peers:
                peers.append(first)
            new[position] = (symbol if is_symbol else dim)(peers.index(first))
    result = map.substitute(new[: map.num_dims], new[map.num_dims :], len(dims), len(symbols))
    return (result, dims + symbols) if _is_affine(result) else (map, list(range(len(old))))


@cache
def _is_affine(map: AffineMap) -> bool:
    """False if a dimension has taken the place of a symbolic factor or divisor."""
    return all(
        expr.kind == ADD or expr.rhs.is_symbolic or (expr.kind == MUL and expr.lhs.is_symbolic)
        for result in map.results
        for expr in result.walk()
        if isinstance(expr, AffineBinary)
    )


def _absorb_a_producer(applied: ValueMap) -> ValueMap | None:
    for position, value in enumerate(applied.operands):
        producer: Any = value.op
        if producer is None:
            continue
        absorbed = None
        if producer.definition is APPLY:
            absorbed = _substituted(applied, position, canonicalized(producer.applied))
        elif producer.definition is DELINEARIZE_INDEX and value is producer.results[-1]:
            absorbed = _undo_delinearization(applied, producer)
        if absorbed is not None:
            return absorbed
    return None


def _substituted(outer: ValueMap, position: int, inner: ValueMap) -> ValueMap | None:
    """`outer` with the one result of `inner` for an operand; None if too large or not affine."""
    map = _substituted_map(outer.map, position, inner.map)
    if map is None:
        return None
    operands = outer.dims + inner.dims + outer.symbols + inner.symbols
    del operands[position if position < outer.map.num_dims else position + inner.map.num_dims]
    return ValueMap(map, operands)


@cache
def _substituted_map(outer: AffineMap, position: int, inner: AffineMap) -> AffineMap | None:
    is_dim = position < outer.num_dims
    dims = [dim(i) for i in range(outer.num_dims - is_dim)]
    symbols = [symbol(i) for i in range(outer.num_symbols - (not is_dim))]
    inner = _shifted(inner, len(dims), len(symbols))
    inputs = dims + symbols
    inputs.insert(position, inner.results[0])
    map = outer.substitute(
        inputs[: outer.num_dims], inputs[outer.num_dims :], inner.num_dims, inner.num_symbols
    )
    is_small = all(result.size <= MAX_EXPRESSION_SIZE for result in map.results)
    return map if is_small and _is_affine(map) else None


@cache
def _shifted(map: AffineMap, num_dims: int, num_symbols: int) -> AffineMap:
    """`map` with that many unused dimensions and symbols before its own."""
    return map.substitute(
        [dim(num_dims + i) for i in range(map.num_dims)],
        [symbol(num_symbols + i) for i in range(map.num_symbols)],
        num_dims + map.num_dims,
        num_symbols + map.num_symbols,
    )


def joined(first: ValueMap, second: ValueMap) -> ValueMap:
    """One map with the results of both."""
    map = _shifted(second.map, first.map.num_dims, first.map.num_symbols)
    operands = first.dims + second.dims + first.symbols + second.symbols
    return ValueMap(map.with_results(first.map.results + map.results), operands)


def _undo_delinearization(applied: ValueMap, op: DelinearizeIndexOp) -> ValueMap | None:
    """%a, %b = delinearize %x into (20):  %a * 20 + %b -> %x"""
    input_of = dict(zip(applied.operands, inputs_of(applied.map)))
    if op.dynamic_basis or not all(component in input_of for component in op.results):
        return None
    terms: list[AffineExpr] = []
    stride = 1
    for component, size in zip(reversed(op.results), (*reversed(op.static_basis.values), 1)):
        terms.append(input_of[component] * stride)
        stride *= size
    is_dim = all(isinstance(input_of[component], AffineDim) for component in op.results)
    whole = AffineMap.identity(1) if is_dim else AffineMap.get(0, 1, [symbol(0)])
    extended = joined(applied, ValueMap(whole, [op.linear_index]))
    *old, total = extended.map.results
    new = [_replace_sum(result, terms, total) for result in old]
    return extended.with_results(new) if new != old else None


def _replace_sum(expr: AffineExpr, terms: list[AffineExpr], total: AffineExpr) -> AffineExpr:
    if not isinstance(expr, AffineBinary):
        return expr
    present = summands(expr)
    if all(term in present for term in terms):
        for term in terms:
            present.remove(term)
        return sum(reversed(present), total)
    lhs, rhs = _replace_sum(expr.lhs, terms, total), _replace_sum(expr.rhs, terms, total)
    return combine(expr.kind, lhs, rhs)


# Building


def bind(map: AffineMap, operands: Sequence[Value | int]) -> ValueMap:
    """`map` applied to `operands`, with the numbers among them written into it."""
    values = [operand for operand in operands if isinstance(operand, Value)]
    numbers = tuple([operand if isinstance(operand, int) else None for operand in operands])
    return ValueMap(map if len(values) == len(operands) else _without_numbers(map, numbers), values)


@cache
def _without_numbers(map: AffineMap, numbers: tuple[int | None, ...]) -> AffineMap:
    num_dims = numbers[: map.num_dims].count(None)
    remaining = AffineMap.get(num_dims, numbers.count(None) - num_dims, [])
    free = iter(inputs_of(remaining))
    inputs = [next(free) if number is None else constant(number) for number in numbers]
    return map.substitute(
        inputs[: map.num_dims], inputs[map.num_dims :], num_dims, remaining.num_symbols
    )


def emit(builder: Builder, applied: ValueMap, definition: OpDef[Any] = APPLY) -> Value:
    """An apply, min or max of exactly this map and these operands."""
    op = definition.create(builder.loc, applied.operands, (INDEX,), {"map": applied.map})
    result: Value = builder.insert(op).result
    return result


def emit_folded(builder: Builder, applied: ValueMap, definition: OpDef[Any] = APPLY) -> Value | int:
    """Like `emit`, but composed, and with no op if the result is a number or an operand."""
    applied = composed(applied)
    results = applied.map.results
    numbers = [number for result in results if (number := constant_value(result)) is not None]
    if len(numbers) == len(results):
        return max(numbers) if definition is MAX else min(numbers)
    return sole_operand(applied) or emit(builder, applied, definition)


def sole_operand(applied: ValueMap) -> Value | None:
    """The operand that is the map's one result."""
    results, inputs = applied.map.results, inputs_of(applied.map)
    is_operand = len(results) == 1 and results[0] in inputs
    return applied.operands[inputs.index(results[0])] if is_operand else None


def folded_apply(builder: Builder, map: AffineMap, operands: Sequence[Value | int]) -> Value | int:
    """MLIR's `makeComposedFoldedAffineApply`. `builder.index` makes a value of the answer."""
    return emit_folded(builder, bind(map, operands), APPLY)
