"""Folds every op once, and then drops the constants that are left unused."""

from __future__ import annotations

from pyopt.ir.core import Operation, Value
from pyopt.rewrite.constant_pool import ConstantPool
from pyopt.rewrite.folding import fold, materialize
from pyopt.rewrite.rewriter import Rewriter


def fold_each_op(root: Operation, max_iterations: int) -> None:
    rewriter = Rewriter()
    pool = ConstantPool(rewriter)
    # Backwards, so that the constants end up in the order of the ops that they came from.
    for op in reversed(root.walk_post_order()[:-1]):
        if op.definition.is_constant:
            pool.add(op, to_front=True)
        for _ in range(max_iterations):
            if op.parent is None or op.definition.is_constant or not _fold(op, rewriter, pool):
                break
    for op in root.walk():
        if op.definition.is_constant and not op.is_used():
            op.erase()


def _fold(op: Operation, rewriter: Rewriter, pool: ConstantPool) -> bool:
    folded = fold(op)
    for item, result in zip(folded or (), op.results):
        if isinstance(item, Value):
            rewriter.replace_uses(result, item)
        elif constant := materialize(op.definition.dialect, item, result.type, op.loc):
            rewriter.replace_uses(result, rewriter.before(op).insert(constant).result)
            pool.add(constant, to_front=True)
    if folded and not op.is_used():
        rewriter.erase(op)
    return folded is not None
