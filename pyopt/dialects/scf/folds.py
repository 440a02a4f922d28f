"""The one fold of scf."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.dialects.scf.branches import IF, IfOp
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Value
from pyopt.rewrite.folding import FoldResult


def negated(condition: Value) -> Value | None:
    """`c`, if `condition` is `c xor true`."""
    flip = condition.defined_by(arith.XORI)
    return flip.lhs if flip and constant_int(flip.rhs) else None


@IF.fold
def swap_branches(op: IfOp) -> FoldResult:
    """if (!c) A else B -> if (c) B else A"""
    condition = negated(op.condition)
    if condition is None or op.else_block is None:
        return None
    op.set_operands([condition])
    op.regions = (op.else_region, op.then_region)
    return op
