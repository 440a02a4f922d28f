"""Moves arithmetic on the induction variable of an `scf.for` into its bounds.

    scf.for %i = %lb to %ub step %s {         scf.for %i = %lb * 4 to %ub * 4 step %s * 4 {
      use(%i * 4)                       ->      use(%i)
    }                                         }

Such arithmetic may wrap harmlessly in the body, but not in a bound, so it must be proved not to.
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
    iv = loop.induction_var
    if not iv.has_one_use():
        raise NotApplicable("its induction variable does not have exactly one use")
    user, position = iv.uses()[0]
    if user.definition not in (arith.ADDI, arith.MULI):
        raise NotApplicable("its induction variable is not used by an addition or multiplication")
    amount = user.operands[1 - position]
    _require_safe(loop, user, amount, RangeFacts(loop.range, Bounds(rewriter.context.assumptions)))

    moved = ["lower_bound", "upper_bound"] + (["step"] if user.definition is arith.MULI else [])
    rewriter.before(loop)
    bounds = {}
    for name in moved:
        operands = remap(user.operands, {iv: getattr(loop, name)})
        bounds[name] = rewriter.value(user.definition, *operands)
    rewriter.update(loop, **bounds)
    rewriter.replace(user, iv)


def _require_safe(loop: ForOp, user: Operation, amount: Value, facts: RangeFacts) -> None:
    if loop.defines(amount):
        raise NotApplicable("the addend or factor is defined inside the loop")
    if may_be_poison(amount):
        raise NotApplicable("the addend or factor may be poison when the loop is empty")
    linear_amount = facts.read(amount)
    limits = [facts.lower, facts.upper, facts.overshoot()]
    apply = operator.add
    if user.definition is arith.MULI:
        if not facts.is_positive(linear_amount):
            raise NotApplicable("the factor may not be positive")
        apply, limits = operator.mul, [*limits, facts.step]
    if linear_amount is None or not all(
        e is not None and facts.fits(apply(e, linear_amount)) for e in limits
    ):
        raise NotApplicable(f"the new bounds may overflow{facts.remedy}")
