"""Canonicalization patterns of cf: branches whose way is known, and blocks that only pass on."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects import arith, ub
from pyopt.dialects.cf.ops import ASSERT, BR, COND_BR, AssertOp, BranchOp, CondBranchOp
from pyopt.dialects.cf.switch import SWITCH, Case, SwitchOp, switch_fields
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Block, Operation, Value, remap
from pyopt.ir.interfaces import BranchLike
from pyopt.ir.types import I1
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter


class _Edge(NamedTuple):
    dest: Block
    operands: list[Value]


def _edge(op: BranchLike, successor: int) -> _Edge:
    return _Edge(op.successors[successor], op.operands_to(successor))


def _jump(rewriter: Rewriter, edge: _Edge | Case) -> Operation:
    return rewriter.create(BR, edge.operands, dest=edge.dest)


def _only_way_in(block: Block) -> tuple[Operation, int] | None:
    """The branch and its successor position, if just one edge leads to `block`."""
    edges = block.incoming() if len(block.users) == 1 else []
    return edges[0] if len(edges) == 1 else None


def _shortcut(edge: _Edge) -> _Edge:
    """`edge`, led past its destination if that is only a branch."""
    block = edge.dest
    branch = block.first
    if not isinstance(branch, BranchOp) or _leads_into_cycle(branch):
        return edge
    if any(user is not branch for argument in block.args for user in argument.users):
        return edge
    return _Edge(branch.dest, remap(branch.operands, dict(zip(block.args, edge.operands))))


def _leads_into_cycle(branch: BranchOp) -> bool:
    seen: set[Operation] = set()
    current: Operation = branch
    while isinstance(current, BranchOp) and current not in seen:
        seen.add(current)
        current = current.dest.terminator
    return current in seen


def _feeds_itself(branch: BranchOp) -> bool:
    """Whether what it passes is computed from the arguments that it is passed to.

    Only in a loop that can no longer be reached does no other branch lead there. Merging its blocks
    would make an op use its own result, which rules would chase for ever.
    """
    pending = list(branch.dest.args)
    seen: set[Operation] = set()
    while pending:
        for user in pending.pop().users:
            while user not in seen:
                seen.add(user)
                pending += user.results
                user = user if user.block.parent is branch.dest.parent else user.block.region.op
    return branch in seen


@ASSERT.pattern
def drop_true_assertion(op: AssertOp, rewriter: Rewriter) -> PatternResult:
    """assert true -> nothing"""
    return [] if constant_int(op.arg) else None


@BR.pattern
def absorb_successor(op: BranchOp, rewriter: Rewriter) -> PatternResult:
    """br ^b, the only way into ^b -> the ops of ^b"""
    block, dest, operands = op.block, op.dest, op.operands
    if dest is block or len(dest.users) > 1 or _feeds_itself(op):
        return None
    rewriter.erase(op)
    rewriter.at_end(block).inline_block(dest, operands)
    return True


@BR.pattern
def skip_forwarding_block(op: BranchOp, rewriter: Rewriter) -> PatternResult:
    """br ^b, with ^b: br ^c -> br ^c"""
    edge = _edge(op, 0)
    shortcut = _shortcut(edge)
    return None if shortcut is edge else _jump(rewriter, shortcut)


@COND_BR.pattern
def take_constant_branch(op: CondBranchOp, rewriter: Rewriter) -> PatternResult:
    """cond_br true, ^a, ^b -> br ^a"""
    condition = constant_int(op.condition)
    return None if condition is None else _jump(rewriter, _edge(op, 0 if condition else 1))


@COND_BR.pattern
def skip_forwarding_blocks(op: CondBranchOp, rewriter: Rewriter) -> PatternResult:
    """cond_br c, ^a, ^b, with ^a: br ^c -> cond_br c, ^c, ^b"""
    edges = [_edge(op, 0), _edge(op, 1)]
    then, otherwise = shortcuts = [_shortcut(edge) for edge in edges]
    if shortcuts == edges:
        return None
    return rewriter.create(
        COND_BR,
        op.condition,
        then.operands,
        otherwise.operands,
        branch_weights=op.branch_weights,
        true_dest=then.dest,
        false_dest=otherwise.dest,
    )


@COND_BR.pattern
def join_equal_destinations(op: CondBranchOp, rewriter: Rewriter) -> PatternResult:
    """cond_br c, ^a(x), ^a(y) -> br ^a(select c, x, y)"""
    dest, xs, ys = op.true_dest, op.true_dest_operands, op.false_dest_operands
    if dest is not op.false_dest or (xs != ys and len(dest.users) > 1):
        return None
    chosen = [
        x if x is y else rewriter.value(arith.SELECT, op.condition, x, y) for x, y in zip(xs, ys)
    ]
    return _jump(rewriter, _Edge(dest, chosen))


@COND_BR.pattern
def repeat_decision(op: CondBranchOp, rewriter: Rewriter) -> PatternResult:
    """cond_br c, ^a, ^b, in a block reached only when c -> br ^a"""
    way_in = _only_way_in(op.block)
    if way_in is None:
        return None
    branch, position = way_in
    if not isinstance(branch, CondBranchOp) or branch.condition is not op.condition:
        return None
    return _jump(rewriter, _edge(op, position))


@COND_BR.pattern
def propagate_condition(op: CondBranchOp, rewriter: Rewriter) -> PatternResult:
    """In a block reached only when c, c -> true; likewise for false"""
    condition, changed = op.condition, False
    for dest, truth in zip(op.successors, (True, False)):
        if _only_way_in(dest) and dest is not op.block:
            users = [user for user in dest.ops if condition in user.operands]
            if users:
                constant = rewriter.constant(truth, I1)
                for user in users:
                    rewriter.set_operands(user, remap(user.operands, {condition: constant}))
                changed = True
    return changed


@COND_BR.pattern
def avoid_unreachable(op: CondBranchOp, rewriter: Rewriter) -> PatternResult:
    """cond_br c, ^a, ^b, with ^a: unreachable -> br ^b"""
    for position, dest in enumerate(op.successors):
        if dest.first is not None and dest.first.definition is ub.UNREACHABLE:
            return _jump(rewriter, _edge(op, 1 - position))
    return None


def _switch(rewriter: Rewriter, flag: Value, default: _Edge, cases: Sequence[Case]) -> Operation:
    fields = switch_fields(flag.type, cases)
    return rewriter.create(
        SWITCH, flag, default.operands, default_destination=default.dest, **fields
    )


def _keep_cases(op: SwitchOp, rewriter: Rewriter, kept: list[Case]) -> PatternResult:
    if len(kept) == len(op.case_destinations):
        return None
    return _switch(rewriter, op.flag, _edge(op, 0), kept)


def _jump_for(op: SwitchOp, rewriter: Rewriter, value: int) -> Operation:
    return _jump(rewriter, next((case for case in op.cases if case.value == value), _edge(op, 0)))


@SWITCH.pattern
def take_only_default(op: SwitchOp, rewriter: Rewriter) -> PatternResult:
    """switch x [default: ^a] -> br ^a"""
    return None if op.case_destinations else _jump(rewriter, _edge(op, 0))


@SWITCH.pattern
def drop_cases_like_default(op: SwitchOp, rewriter: Rewriter) -> PatternResult:
    """switch x [default: ^a, 1: ^a] -> switch x [default: ^a]"""
    default, cases = _edge(op, 0), op.cases
    if len({case.value for case in cases}) < len(cases):
        return None  # a dropped case would uncover a later one with its value
    return _keep_cases(op, rewriter, [c for c in cases if _Edge(c.dest, c.operands) != default])


@SWITCH.pattern
def take_constant_case(op: SwitchOp, rewriter: Rewriter) -> PatternResult:
    """switch 1 [default: ^a, 1: ^b] -> br ^b"""
    value = constant_int(op.flag)
    return None if value is None else _jump_for(op, rewriter, value)


@SWITCH.pattern
def skip_forwarding_cases(op: SwitchOp, rewriter: Rewriter) -> PatternResult:
    """switch x [1: ^a], with ^a: br ^b -> switch x [1: ^b]"""
    edges = [*map(_Edge, op.successors, op.edge_operands())]
    shortcuts = [_shortcut(edge) for edge in edges]
    if shortcuts == edges:
        return None
    cases = [Case(case.value, *edge) for case, edge in zip(op.cases, shortcuts[1:])]
    return _switch(rewriter, op.flag, shortcuts[0], cases)


@SWITCH.pattern
def repeat_switch(op: SwitchOp, rewriter: Rewriter) -> PatternResult:
    """After a case of a switch on x, x has that value; after its default, none of the cases'."""
    way_in = _only_way_in(op.block)
    if way_in is None:
        return None
    earlier, position = way_in
    if not isinstance(earlier, SwitchOp) or earlier.flag is not op.flag:
        return None
    if position:
        return _jump_for(op, rewriter, earlier.cases[position - 1].value)
    excluded = {case.value for case in earlier.cases}
    return _keep_cases(op, rewriter, [case for case in op.cases if case.value not in excluded])
