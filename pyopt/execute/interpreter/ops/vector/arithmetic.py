"""Reductions and products of vectors.

They combine in row-major order, accumulator first. Only `vector.reduction` promises that order.
"""

from __future__ import annotations

from math import prod

from pyopt.dialects import arith, math, vector
from pyopt.dialects.common.slices import without
from pyopt.execute.interpreter.combining import combiner
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.ops.vector.masks import enabled_lanes
from pyopt.execute.interpreter.program import ELEMENTWISE, RUN, Results
from pyopt.execute.interpreter.rules import Rule, rule_like
from pyopt.execute.interpreter.values import (
    Datum,
    Grid,
    Scalar,
    Shape,
    as_grid,
    positions,
    scalars_of,
    shape_of,
)
from pyopt.ir.core import Value
from pyopt.ir.types import FloatType, Type, VectorType, element_type


def _accumulator(value: Value, machine: Machine) -> Grid:
    return Grid(shape_of(value.type), list(scalars_of(machine[value])))


def _as_result(totals: Grid, result: Value) -> Datum:
    return totals if isinstance(result.type, VectorType) else totals.items[0]


def _fma(type: Type) -> Rule:
    return rule_like(math.FMA, type, type, type, type)


@ELEMENTWISE.register(vector.FMA)
def fma(op: vector.FMAOp) -> Rule:
    return _fma(op.result.type)


@RUN.register(vector.REDUCTION)
def reduction(op: vector.ReductionOp, machine: Machine) -> Datum:
    rule, identity = combiner(op.kind.keyword, op.dest.type, fastmath=op.fastmath)
    source, is_enabled = machine.grid(op.vector), enabled_lanes(machine, op)
    scalars = [machine.scalar(op.acc)] if op.acc else []
    scalars += [source[at] for at in positions(source.shape) if is_enabled(at)]
    machine.spend(len(scalars))
    total, *rest = scalars or [identity]
    for scalar in rest:
        total = machine.apply(rule, total, scalar)
    return total


@RUN.register(vector.MULTI_REDUCTION)
def multi_reduction(op: vector.MultiDimReductionOp, machine: Machine) -> Datum:
    rule, _ = combiner(op.kind.keyword, element_type(op.dest.type))
    source, totals = machine.grid(op.source), _accumulator(op.acc, machine)
    for position in filter(enabled_lanes(machine, op), machine.paced(positions(source.shape))):
        at = without(position, op.reduction_dims.values)
        totals[at] = machine.apply(rule.in_any_order(), totals[at], source[position])
    return _as_result(totals, op.dest)


@RUN.register(vector.SCAN)
def scan(op: vector.ScanOp, machine: Machine) -> Results:
    """An inclusive scan ignores its initial value. The second result is the scan's last slice."""
    rule, _ = combiner(op.kind.keyword, element_type(op.dest.type))
    source, totals = machine.grid(op.source), _accumulator(op.initial_value, machine)
    result, last, dim = source.copy(), totals.copy(), op.reduction_dim.value
    for position, scalar in zip(positions(source.shape), source.items):
        at = without(position, [dim])
        starts = op.inclusive.value and position[dim] == 0
        total = scalar if starts else machine.apply(rule, totals[at], scalar)
        result[position] = last[at] = total if op.inclusive.value else totals[at]
        totals[at] = total
    return [result, last]


def _promoted(value: Value, element: Type, machine: Machine) -> Grid:
    """Operands that are narrower than the accumulator are extended first."""
    source = element_type(value.type)
    if source is element:
        return machine.grid(value)
    to_float = arith.EXTF if isinstance(source, FloatType) else arith.SITOFP
    cast = to_float if isinstance(element, FloatType) else arith.EXTSI
    return as_grid(machine.map(rule_like(cast, source, element), machine[value]))


@RUN.register(vector.CONTRACT)
def contract(op: vector.ContractionOp, machine: Machine) -> Datum:
    element = element_type(op.result.type)
    (combine, _), (multiply, _) = combiner(op.kind.keyword, element), combiner("mul", element)
    combine, multiply = combine.in_any_order(), multiply.in_any_order()
    lhs, rhs = _promoted(op.lhs, element, machine), _promoted(op.rhs, element, machine)
    totals, loops = _accumulator(op.acc, machine), [op.loops_of(operand) for operand in range(3)]
    space = shape_of(op.expected_mask_type())
    for point in filter(enabled_lanes(machine, op), machine.paced(positions(space))):
        left, right, at = ([point[loop] for loop in used] for used in loops)
        product = machine.apply(multiply, lhs[left], rhs[right])
        totals[at] = machine.apply(combine, totals[at], product)
    return _as_result(totals, op.result)


@RUN.register(vector.OUTERPRODUCT)
def outer_product(op: vector.OuterProductOp, machine: Machine) -> Datum:
    element, shape = element_type(op.result.type), shape_of(op.result.type)
    (combine, _), (multiply, _) = combiner(op.kind.keyword, element), combiner("mul", element)
    lhs, rhs = machine.grid(op.lhs), _accumulator(op.rhs, machine)
    is_enabled = enabled_lanes(machine, op)
    machine.spend(prod(shape))

    def lane(at: Shape) -> Scalar:
        a, b = lhs[at[:1]], rhs[at[1:]]
        if op.acc is None:
            return machine.apply(multiply, a, b)
        total = machine.grid(op.acc)[at]
        if not is_enabled(at):
            return total
        if op.kind.keyword == "add" and isinstance(element, FloatType):
            return machine.apply(_fma(element), a, b, total)
        return machine.apply(combine, machine.apply(multiply, a, b), total)

    return Grid.of(shape, lane)
