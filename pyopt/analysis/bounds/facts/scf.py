"""Induction variables, iter_args and results of structured control flow."""

from __future__ import annotations

from pyopt.analysis.bounds import FACTS, Bounds, Dim, Knowledge, Quantity
from pyopt.analysis.bounds.flow import carried_facts, choice_facts, induction_facts
from pyopt.analysis.bounds.linear import value_of
from pyopt.dialects import scf
from pyopt.dialects.scf.ranges import constant_trip_count
from pyopt.ir.core import Value


def _induction_var_facts(induction_var: Value, range: scf.Range, bounds: Bounds) -> Knowledge:
    lower, upper, step = bounds.of(range.lower), bounds.of(range.upper), bounds.of(range.step)
    facts = induction_facts(induction_var, [lower], [upper], step)
    if not range.is_unsigned:
        return facts
    # Facts are signed, so an unsigned loop has them only if it stays below the sign bit.
    if not all(bounds.proves(bound >= 0) for bound in (lower, upper)):
        return None
    return facts[:2]


@FACTS.register(scf.FOR)
def loop(op: scf.ForOp, quantity: Quantity, bounds: Bounds) -> Knowledge:
    value = value_of(quantity)
    if value is op.induction_var:
        return _induction_var_facts(value, op.range, bounds)
    return carried_facts(op, quantity, op.init_args, constant_trip_count(op.range), bounds)


@FACTS.register(scf.PARALLEL, scf.FORALL)
def parallel(op: scf.CountedLoop, quantity: Quantity, bounds: Bounds) -> Knowledge:
    value, ranges = value_of(quantity), op.ranges
    if value.op is None and value.index < len(ranges):
        return _induction_var_facts(value, ranges[value.index], bounds)
    if isinstance(op, scf.ForallOp) and isinstance(quantity, Dim):
        output = op.outputs[value.index if value.op else value.index - len(ranges)]
        return bounds.dim(output, quantity.position)
    return None


@FACTS.register(scf.IF)
def branch(op: scf.IfOp, quantity: Quantity, bounds: Bounds) -> Knowledge:
    a, b = [region.entry.terminator.operands[value_of(quantity).index] for region in op.regions]
    return choice_facts(op, quantity, a, b, bounds)
