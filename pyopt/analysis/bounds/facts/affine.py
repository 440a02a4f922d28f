"""Affine ops. Overflow in them is undefined, so their expressions are exact."""

from __future__ import annotations

from pyopt.analysis.bounds import FACTS, Bounds, Knowledge, Linear, Quantity
from pyopt.analysis.bounds.flow import carried_facts, counter_facts, extreme_facts
from pyopt.analysis.bounds.linear import value_of
from pyopt.dialects import affine
from pyopt.ir.core import Value


@FACTS.register(affine.APPLY, affine.MIN, affine.MAX)
def evaluation(op: affine.EvaluationOp, result: Value, bounds: Bounds) -> Knowledge:
    return extreme_facts(result, bounds.of_map(*op.applied), op.definition is affine.MIN, bounds)


@FACTS.register(affine.DELINEARIZE_INDEX)
def digit(op: affine.DelinearizeIndexOp, result: Quantity, bounds: Bounds) -> Knowledge:
    if not isinstance(result, Value):
        return None
    weight = Linear.of(1)
    for radix in op.radices[result.index :]:
        weight *= bounds.of(radix)
    whole, size = bounds.of(op.linear_index), op.padded_basis[result.index]
    if size is None:
        return whole // weight
    x = Linear.of(result)
    exact = (whole % (weight * bounds.of(size)) if result.index else whole) // weight
    return [*x.equals(exact), x >= 0, x < bounds.of(size)]


@FACTS.register(affine.LINEARIZE_INDEX)
def linear_index(op: affine.LinearizeIndexOp, result: Quantity, bounds: Bounds) -> Knowledge:
    if not isinstance(result, Value):
        return None
    total, weight = Linear.of(0), Linear.of(1)
    for index, size in reversed(list(zip(op.multi_index, op.padded_basis))):
        total += bounds.of(index) * weight
        weight *= 1 if size is None else bounds.of(size)
    if not (op.disjoint and op.has_outer_bound):
        return total
    return [*Linear.of(result).equals(total), Linear.of(result) < weight]


@FACTS.register(affine.FOR)
def loop(op: affine.ForOp, quantity: Quantity, bounds: Bounds) -> Knowledge:
    value = value_of(quantity)
    if value is op.induction_var:
        lowers, uppers = bounds.of_map(*op.lower_bound), bounds.of_map(*op.upper_bound)
        return counter_facts(value, lowers, uppers, Linear.of(op.step.value))
    return carried_facts(op, quantity, op.inits, None, bounds)


@FACTS.register(affine.PARALLEL)
def parallel(op: affine.ParallelOp, quantity: Quantity, bounds: Bounds) -> Knowledge:
    if not isinstance(quantity, Value) or quantity.op:
        return None
    k = quantity.index
    lowers, uppers = bounds.of_map(*op.lower_bounds[k]), bounds.of_map(*op.upper_bounds[k])
    return counter_facts(quantity, lowers, uppers, Linear.of(op.step_values[k]))
