"""Simplifies affine maps and integer sets, and the affine ops that hold them.

affine.if (d0) : (d0 - 4 >= 0, 2 - d0 >= 0) (%i) { a } else { b }      ->      b
affine.apply (d0) -> ((d0 * 4 + 2) floordiv 4) (%i)                    ->      %i
"""

from __future__ import annotations

from functools import cache

from pyopt.analysis.bounds import Linear
from pyopt.analysis.bounds.linear import Quotient, from_affine
from pyopt.dialects import affine
from pyopt.ir.affine_expr import AffineExpr
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.affine_simplify import simplify_map
from pyopt.ir.core import Operation
from pyopt.ir.effects import is_dead
from pyopt.rewrite.folding import fold
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.reordering.scan import implies, new_variables

_SIMPLIFIED = (affine.ForOp, affine.IfOp, affine.ApplyOp, affine.LoadOp, affine.StoreOp)
_MAX_ROUNDS = 10


def simplify_structures(root: Operation, rewriter: Rewriter) -> None:
    """No other op is folded or removed."""
    for op in root.walk():
        for name, attr in list(op.attrs.items()):
            if isinstance(attr, (AffineMap, IntegerSet)):
                simple = simplify_map(attr) if isinstance(attr, AffineMap) else simplify_set(attr)
                if simple is not attr:
                    op.set_attr(name, simple)
                    rewriter.notify_modified(op)
    for _ in range(_MAX_ROUNDS):
        ops = [op for op in reversed(root.walk_post_order()) if isinstance(op, _SIMPLIFIED)]
        changes = [_canonicalize(op, rewriter) for op in ops if op.parent is not None]
        if not any(changes):
            break


@cache
def simplify_set(set: IntegerSet) -> IntegerSet:
    """One without points becomes `1 == 0`. Constraints that repeat or always hold are dropped."""
    map = simplify_map(set.map)
    inputs = [Linear.of(variable) for variable in new_variables(map.num_inputs)]
    dims, symbols = inputs[: map.num_dims], inputs[map.num_dims :]
    facts: list[Linear] = []
    kept: dict[tuple[AffineExpr, bool], None] = {}
    for expr, is_equality in zip(map.results, set.is_equality):
        form = from_affine(expr, dims, symbols)
        facts += [*(form.equals(0) if is_equality else [form]), *_facts_of_quotients(form)]
        if form.value is None:
            kept[expr, is_equality] = None
    if implies(facts, Linear.of(-1)):
        return IntegerSet.get(map.with_results([1]), [True])
    if not kept:
        return IntegerSet.get(map.with_results([0]), [True])
    return IntegerSet.get(map.with_results([e for e, _ in kept]), [flag for _, flag in kept])


def _facts_of_quotients(form: Linear) -> list[Linear]:
    facts = []
    for unknown in form.terms:
        if isinstance(unknown, Quotient):
            rest = unknown.dividend - Linear.of(unknown) * unknown.divisor
            facts += [rest >= 0, rest < unknown.divisor, *_facts_of_quotients(unknown.dividend)]
    return facts


def _canonicalize(op: Operation, rewriter: Rewriter) -> bool:
    if is_dead(op):
        rewriter.erase(op)
        return True
    folded = fold(op)
    if folded:
        return rewriter.replace_by_fold(op, folded)
    if folded is not None:
        rewriter.notify_modified(op)
        return True
    return any(rewriter.apply(pattern, op) for pattern in op.definition.patterns)
