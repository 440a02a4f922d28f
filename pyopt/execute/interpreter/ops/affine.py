"""Running the affine dialect.

In a pass's input an expression must not overflow, and a divisor must be positive. In its output
an expression means what it will once it is lowered: it wraps.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Final

from pyopt.dialects import affine
from pyopt.execute.interpreter import access
from pyopt.execute.interpreter.combining import combiner
from pyopt.execute.interpreter.machine import Loop, Machine
from pyopt.execute.interpreter.program import RUN, Results
from pyopt.execute.interpreter.terms import Int, all_of, is_within, maximum, minimum
from pyopt.execute.interpreter.values import POISON, Datum, product_of, scalar_range, shape_of
from pyopt.ir.affine_expr import (
    ADD,
    FLOORDIV,
    MOD,
    MUL,
    AffineBinary,
    AffineConstant,
    AffineDim,
    AffineExpr,
    AffineSymbol,
)
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Operation
from pyopt.ir.types import INDEX
from pyopt.rewrite.context import NO_OVERFLOW

_LEAST: Final = scalar_range(INDEX)[0]
_GREATEST: Final = scalar_range(INDEX)[1]


def _evaluate(applied: affine.ValueMap, machine: Machine) -> list[Int]:
    return results_of(applied.map, machine.numbers(applied.operands), machine)


def results_of(map: AffineMap, inputs: Sequence[Int], machine: Machine) -> list[Int]:
    return [_expression(result, inputs, map.num_dims, machine) for result in map.results]


def _expression(expr: AffineExpr, inputs: Sequence[Int], num_dims: int, machine: Machine) -> Int:
    if isinstance(expr, AffineDim):
        return inputs[expr.position]
    if isinstance(expr, AffineSymbol):
        return inputs[num_dims + expr.position]
    if isinstance(expr, AffineConstant):
        return expr.value
    assert isinstance(expr, AffineBinary)
    a = _expression(expr.lhs, inputs, num_dims, machine)
    b = _expression(expr.rhs, inputs, num_dims, machine)
    if expr.kind in (ADD, MUL):
        return _as_index(a + b if expr.kind == ADD else a * b, machine)
    may_be_negative = machine.program.is_rewritten and expr.kind != MOD
    machine.require(b != 0 if may_be_negative else b > 0, f"'{expr.kind}' needs a positive divisor")
    if expr.kind == MOD:
        return a % b
    return _as_index(a // b if expr.kind == FLOORDIV else -(-a // b), machine)


def _as_index(exact: Int, machine: Machine) -> Int:
    fits = (exact >= _LEAST) & (exact <= _GREATEST)
    machine.promise(NO_OVERFLOW, fits)
    if machine.domain.knows(fits):
        return exact
    if machine.program.is_rewritten:
        return (exact - _LEAST) % (1 << INDEX.width) + _LEAST
    machine.require(fits, "an affine expression overflows")
    return exact


@RUN.register(affine.APPLY, affine.MIN, affine.MAX)
def evaluate(op: affine.EvaluationOp, machine: Machine) -> Datum:
    if access.is_poisoned(op, machine):
        if not op.applied.has_positive_divisors():  # dividing poison by zero is undefined too
            results_of(
                op.map, [0 if x is POISON else x for x in machine.scalars(op.operands)], machine
            )
        return POISON
    return reduce(
        minimum if op.definition is affine.MIN else maximum, _evaluate(op.applied, machine)
    )


def _is_below(first: Int, bound: Int) -> Int:
    """The outer bound of a basis does not keep the first index from being negative."""
    return first < bound


@RUN.register(affine.DELINEARIZE_INDEX)
def delinearize(op: affine.DelinearizeIndexOp, machine: Machine) -> Results:
    sizes = machine.numbers(op.radices, "a size")
    machine.require(all_of([size > 0 for size in sizes]), "a size is not positive")
    machine.require(product_of(sizes) <= _GREATEST, "the product of the sizes overflows")
    if access.is_poisoned(op, machine):
        return [POISON] * len(op.results)
    rest = machine.number(op.linear_index)
    if op.has_outer_bound:
        basis = machine.numbers(op.basis)
        # MLIR folds the first result to 0 under an outer bound of 1.
        if not _is_below(rest, product_of(basis)) & ((basis[0] != 1) | (rest >= 0)):
            return [POISON] * len(op.results)
    indices: list[Int] = []
    for size in reversed(sizes):
        rest, index = rest // size, rest % size
        indices.append(index)
    return [rest, *reversed(indices)]


@RUN.register(affine.LINEARIZE_INDEX)
def linearize(op: affine.LinearizeIndexOp, machine: Machine) -> Datum:
    if access.is_poisoned(op, machine):
        return POISON
    indices, basis = machine.numbers(op.multi_index), machine.numbers(op.basis)
    sizes = basis[op.has_outer_bound :]
    promises = list(map(is_within, indices[1:], sizes))
    promises += [_is_below(indices[0], basis[0])] if op.has_outer_bound else []
    if op.disjoint and not all_of(promises):
        return POISON
    strides = [_as_index(product_of(sizes[k:]), machine) for k in range(len(indices))]
    terms = [index * stride for index, stride in zip(indices, strides)]
    # A lowering may add the terms in any order.
    above = _as_index(sum([maximum(term, 0) for term in terms]), machine)
    below = _as_index(sum([minimum(term, 0) for term in terms]), machine)
    return _as_index(above + below, machine)


# Control


def _range(lower: affine.ValueMap, upper: affine.ValueMap, machine: Machine) -> tuple[Int, Int]:
    return reduce(maximum, _evaluate(lower, machine)), reduce(minimum, _evaluate(upper, machine))


@RUN.register(affine.FOR)
def run_for(op: affine.ForOp, machine: Machine) -> Results:
    lower, upper = _range(op.lower_bound, op.upper_bound, machine)
    block, ranges = op.body, [(lower, upper, op.step.value)]
    loop = Loop(op, ranges, lambda point, carried: machine.run_block(block, [*point, *carried]))
    return machine.run_loop(loop, machine.all(op.inits))


@RUN.register(affine.PARALLEL)
def run_parallel(op: affine.ParallelOp, machine: Machine) -> Results:
    bounds = zip(op.lower_bounds, op.upper_bounds, op.step_values)
    ranges = [(*_range(lower, upper, machine), step) for lower, upper, step in bounds]
    combiners = list(map(combiner, op.reduction_kinds, op.result_types))

    def body(point: list[Int], totals: list[Datum]) -> list[Datum]:
        parts = zip(combiners, totals, machine.run_block(op.body, point))
        with machine.reducing():
            return [machine.map(rule, total, part) for (rule, _), total, part in parts]

    identities: list[Datum] = [identity for _, identity in combiners]
    return machine.run_loop(Loop(op, ranges, body, is_parallel=True), identities)


@RUN.register(affine.IF)
def run_if(op: affine.IfOp, machine: Machine) -> Results:
    constraints = zip(_evaluate(op.constraints, machine), op.condition.is_equality)
    holds = all_of(
        [value == 0 if is_equality else value >= 0 for value, is_equality in constraints]
    )
    region = op.then_region if holds else op.else_region
    return machine.run_region(region) if region.blocks else None


# Memory


@RUN.register(affine.LOAD)
def load(op: affine.LoadOp, machine: Machine) -> Datum:
    return access.load(
        machine, access.view_of(machine, op.memref), _evaluate(op.subscripts, machine)
    )


@RUN.register(affine.STORE)
def store(op: affine.StoreOp, machine: Machine) -> None:
    view = access.view_of(machine, op.memref)
    access.store(machine, view, _evaluate(op.subscripts, machine), machine[op.value])


@RUN.register(affine.VECTOR_LOAD)
def vector_load(op: affine.LoadOp, machine: Machine) -> Datum:
    view, corner = access.view_of(machine, op.memref), _evaluate(op.subscripts, machine)
    return access.load_block(machine, view, corner, shape_of(op.result.type))


@RUN.register(affine.VECTOR_STORE)
def vector_store(op: affine.StoreOp, machine: Machine) -> None:
    view, corner = access.view_of(machine, op.memref), _evaluate(op.subscripts, machine)
    access.store_block(machine, view, corner, machine.grid(op.value))


@RUN.register(affine.PREFETCH)
def prefetch(op: Operation, machine: Machine) -> None:
    """A hint, which may even point out of bounds."""
