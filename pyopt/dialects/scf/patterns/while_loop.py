"""Patterns for `scf.while`. Most use that the `after` region runs only if the condition held."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.dialects.scf.branches import IfOp
from pyopt.dialects.scf.while_loop import WHILE, WhileOp
from pyopt.ir.core import Operation, Value, remap
from pyopt.ir.numbers import TRUE, bool_attr
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter


@WHILE.pattern
def assume_condition(loop: WhileOp, rewriter: Rewriter) -> PatternResult:
    """condition(c) c ... do ^(x): use(x) -> use(true)"""
    end = loop.condition_op
    copies = [
        arg
        for passed, arg in zip(end.args, loop.after_body.args)
        if passed is end.condition and arg.users
    ]
    for copy in copies:
        rewriter.replace_uses(copy, rewriter.constant(TRUE))
    return bool(copies)


@WHILE.pattern
def assume_comparison(loop: WhileOp, rewriter: Rewriter) -> PatternResult:
    """condition(a < b) a ... do ^(x): x < b -> true, and x >= b -> false"""
    end = loop.condition_op
    test = end.condition.defined_by(arith.CMPI)
    if test is None:
        return None
    verdicts = {test.keyword: True, arith.INVERSE[test.keyword]: False}
    changed = False
    for passed, arg in zip(end.args, loop.after_body.args):
        if passed not in test.operands:
            continue
        for user in list(arg.users):
            if not isinstance(user, arith.CmpIOp) or user.keyword not in verdicts:
                continue
            if remap(user.operands, {arg: passed}) == test.operands:
                verdict = bool_attr(verdicts[user.keyword])
                rewriter.replace(user, rewriter.before(user).constant(verdict))
                changed = True
    return changed


@WHILE.pattern
def align_arguments(loop: WhileOp, rewriter: Rewriter) -> PatternResult:
    """^(a, b): condition(c) b, a -> condition(c) a, b, with the results and `after` to match"""
    passed, args = loop.condition_op.args, loop.before_body.args
    if passed == args or not loop.forwards_all_arguments:
        return None
    order = sorted(range(len(args)), key=lambda position: passed[position].index)
    loop.after_body.set_arguments([loop.after_body.args[position] for position in order])
    loop.set_results([loop.results[position] for position in order])
    return rewriter.update(loop.condition_op, args=args)


@WHILE.pattern
def sink_guarded_code(loop: WhileOp, rewriter: Rewriter) -> PatternResult:
    """if (c) { A }; condition(c) ... do { B } -> condition(c) ... do { A; B }"""
    end, after = loop.condition_op, loop.after_body
    guard = end.prev
    if not isinstance(guard, IfOp) or guard.condition is not end.condition:
        return None
    if guard.else_block is not None and guard.else_block.first is not guard.else_block.last:
        return None

    inside = dict.fromkeys(inner for op in guard.then_block.ops for inner in op.walk_post_order())
    borrowed = _values_of_before(loop, list(inside))
    for value in borrowed:
        loop.add_result(value.type)
        rewriter.replace_uses(value, after.add_argument(value.type, value.loc), inside.__contains__)
    if_taken = rewriter.at_start(after).inline_body(guard.then_region)
    for passed, arg in zip(end.args, after.args):
        if passed.op is guard:
            rewriter.replace_uses(arg, if_taken[passed.index])
    rewriter.update(end, args=end.args + borrowed)
    rewriter.replace(guard, guard.else_values)
    return True


def _values_of_before(loop: WhileOp, users: list[Operation]) -> list[Value]:
    operands = dict.fromkeys(operand for user in users for operand in user.operands)
    return [value for value in operands if value.block is loop.before_body]
