"""Moves arithmetic on the counter of an `scf.for` into its bounds.

    scf.for %i = %lb to %ub step %s {         scf.for %i = %lb * 4 to %ub * 4 step %s * 4 {
      use(%i * 4)                       ->      use(%i)
    }                                         }

In the body such arithmetic may wrap without harm. In a bound it must not, which has to be proved.
"""

from __future__ import annotations

import operator
from contextlib import suppress

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.loop_ranges import RangeFacts
from pyopt.dialects import arith
from pyopt.dialects.common.poison import may_be_poison
from pyopt.dialects.scf import ForOp
from pyopt.ir.core import Operation, Value, remap
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter


def fold_range(loop: ForOp, rewriter: Rewriter) -> None:
    """Fold as many additions and multiplications as are safe, and at least one."""
    _fold_next(loop, rewriter)
    with suppress(NotApplicable):
        while True:
            _fold_next(loop, rewriter)


def _fold_next(loop: ForOp, rewriter: Rewriter) -> None:
    counter = loop.induction_var
    if not counter.has_one_use():
        raise NotApplicable("its counter does not have exactly one use")
    user, position = counter.uses()[0]
    if user.definition not in (arith.ADDI, arith.MULI):
        raise NotApplicable("its counter is used by neither an addition nor a multiplication")
    amount = user.operands[1 - position]
    _require_safe(loop, user, amount, RangeFacts(loop.range, Bounds(rewriter.context.assumptions)))

    moved = ["lower_bound", "upper_bound"] + (["step"] if user.definition is arith.MULI else [])
    rewriter.before(loop)
    bounds = {}
    for name in moved:
        operands = remap(user.operands, {counter: getattr(loop, name)})
        bounds[name] = rewriter.value(user.definition, *operands)
    rewriter.update(loop, **bounds)
    rewriter.replace(user, counter)


def _require_safe(loop: ForOp, user: Operation, amount: Value, facts: RangeFacts) -> None:
    if loop.defines(amount):
        raise NotApplicable("what its counter is combined with is defined inside it")
    if may_be_poison(amount):
        raise NotApplicable("what its counter is combined with may be poison when it is empty")
    form = facts.read(amount)
    extremes = [facts.lower, facts.upper, facts.overshoot()]
    apply = operator.add
    if user.definition is arith.MULI:
        if not facts.is_positive(form):
            raise NotApplicable("the factor may not be positive")
        apply, extremes = operator.mul, [*extremes, facts.step]
    if form is None or not all(e is not None and facts.fits(apply(e, form)) for e in extremes):
        raise NotApplicable(f"the new bounds may overflow{facts.remedy}")
