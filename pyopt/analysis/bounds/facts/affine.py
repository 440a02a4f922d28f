"""Affine ops. Overflow in them is undefined, so their expressions are exact."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.analysis.bounds import FACTS, Bounds, Knowledge, Linear, Quantity
from pyopt.analysis.bounds.flow import carried_facts, induction_facts, min_max_facts
from pyopt.analysis.bounds.linear import value_of
from pyopt.dialects import affine
from pyopt.ir.core import Value


@FACTS.register(affine.APPLY, affine.MIN, affine.MAX)
def evaluation(op: affine.EvaluationOp, result: Value, bounds: Bounds) -> Knowledge:
    return min_max_facts(result, bounds.of_map(*op.applied), op.definition is affine.MIN, bounds)


def delinearized(
    op: affine.DelinearizeIndexOp, position: int, form: Callable[[Value | int], Linear]
) -> Linear:
    stride = Linear.of(1)
    for size in op.padded_basis[position + 1 :]:
        stride *= 1 if size is None else form(size)
    whole, size = form(op.linear_index), op.padded_basis[position]
    return (whole % (stride * form(size)) if position and size is not None else whole) // stride


def linearized(op: affine.LinearizeIndexOp, form: Callable[[Value | int], Linear]) -> Linear:
    total, stride = Linear.of(0), Linear.of(1)
    for index, size in reversed(list(zip(op.multi_index, op.padded_basis))):
        total += form(index) * stride
        stride *= 1 if size is None else form(size)
    return total


@FACTS.register(affine.DELINEARIZE_INDEX)
def multi_index(op: affine.DelinearizeIndexOp, result: Quantity, bounds: Bounds) -> Knowledge:
    if not isinstance(result, Value):
        return None
    exact, size = delinearized(op, result.index, bounds.of), op.padded_basis[result.index]
    if size is None:
        return exact
    x = Linear.of(result)
    facts = [*x.equals(exact), x < bounds.of(size)]
    return [*facts, x >= 0] if result.index else facts  # the first index may be negative


@FACTS.register(affine.LINEARIZE_INDEX)
def linear_index(op: affine.LinearizeIndexOp, result: Quantity, bounds: Bounds) -> Knowledge:
    if not isinstance(result, Value):
        return None
    total = linearized(op, bounds.of)
    if not (op.disjoint and op.has_outer_bound):
        return total
    count = Linear.of(1)
    for size in reversed(op.basis):
        count *= bounds.of(size)
    return [*Linear.of(result).equals(total), Linear.of(result) < count]


@FACTS.register(affine.FOR)
def loop(op: affine.ForOp, quantity: Quantity, bounds: Bounds) -> Knowledge:
    value = value_of(quantity)
    if value is op.induction_var:
        lowers, uppers = bounds.of_map(*op.lower_bound), bounds.of_map(*op.upper_bound)
        return induction_facts(value, lowers, uppers, Linear.of(op.step.value))
    return carried_facts(op, quantity, op.inits, None, bounds)


@FACTS.register(affine.PARALLEL)
def parallel(op: affine.ParallelOp, quantity: Quantity, bounds: Bounds) -> Knowledge:
    if not isinstance(quantity, Value) or quantity.op:
        return None
    k = quantity.index
    lowers, uppers = bounds.of_map(*op.lower_bounds[k]), bounds.of_map(*op.upper_bounds[k])
    return induction_facts(quantity, lowers, uppers, Linear.of(op.step_values[k]))
