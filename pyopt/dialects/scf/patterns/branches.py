"""Patterns for `scf.if`, `scf.index_switch` and `scf.execute_region`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from pyopt.dialects import arith, cf
from pyopt.dialects.common.poison import may_be_poison
from pyopt.dialects.common.region_flow import exits
from pyopt.dialects.scf.branches import (
    EXECUTE_REGION,
    IF,
    INDEX_SWITCH,
    ExecuteRegionOp,
    IfOp,
    IndexSwitchOp,
)
from pyopt.dialects.scf.build import end_with, make_if
from pyopt.dialects.scf.folds import negated
from pyopt.dialects.scf.patterns.edges import remove_unused_inputs
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.numbers import FALSE, TRUE
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter

_MANY_RESULTS = 32

# scf.if


@IF.pattern
def merge_with_previous(second: IfOp, rewriter: Rewriter) -> PatternResult:
    """if (c) A else B; if (c) C else D -> if (c) { A; C } else { B; D }, and likewise for !c"""
    first = second.prev
    if not isinstance(first, IfOp):
        return None
    a, b = first.condition, second.condition
    if a is b:
        sequels = second.regions
    elif negated(b) is a or negated(a) is b:
        sequels = second.regions[::-1]
    else:
        return None

    for region, sequel in zip(first.regions, sequels):
        if sequel.blocks:
            _append(first, region, sequel, rewriter)
    count = len(first.results)
    rewriter.replace(second, [first.add_result(type) for type in second.result_types])
    if count > _MANY_RESULTS and count.bit_length() < len(first.results).bit_length():
        remove_unused_inputs(first, rewriter)  # at each doubling, so a long run stays linear
    rewriter.notify_modified(first)
    return True


def _append(op: IfOp, branch: Region, sequel: Region, rewriter: Rewriter) -> None:
    """Move `sequel`, which may use the results of `op`, to the end of one of its branches."""
    if not branch.blocks:
        end_with(rewriter, branch.insert(Block()))
    end = branch.entry.terminator
    # Many ops may have been merged into `op`, so this must not look at each of its results.
    for user in sequel.walk():
        if any(value.op is op for value in user.operands):
            operands = [end.operands[v.index] if v.op is op else v for v in user.operands]
            rewriter.set_operands(user, operands)
    end.add_operands(rewriter.before(end).inline_body(sequel))
    rewriter.notify_modified(end)


@IF.pattern
def merge_with_nested(outer: IfOp, rewriter: Rewriter) -> PatternResult:
    """if (a) { if (b) { A } } -> if (a & b) { A }"""
    inner = outer.then_block.first
    if not isinstance(inner, IfOp) or inner.next is not outer.then_block.last:
        return None
    if not (_only_yields(outer.else_region) and _only_yields(inner.else_region)):
        return None
    # Either condition may be the false one, so a result of `inner` needs one value for both cases.
    then_values, else_values = outer.then_values, outer.else_values
    for value, otherwise in zip(then_values, else_values):
        if value.op is inner and inner.else_values[value.index] is not otherwise:
            return None
    if may_be_poison(inner.condition):
        return None

    both = rewriter.value(arith.ANDI, outer.condition, inner.condition)
    selected = {
        position: rewriter.value(arith.SELECT, outer.condition, value, otherwise)
        for position, (value, otherwise) in enumerate(zip(then_values, else_values))
        if value.op is not inner
    }
    merged = make_if(rewriter, both, outer.result_types)
    taken = rewriter.at_end(merged.then_block).inline_body(inner.then_region)
    end_with(
        rewriter, merged.then_block, [taken[v.index] if v.op is inner else v for v in then_values]
    )
    if merged.else_block is not None:
        end_with(rewriter, merged.else_block, else_values)
    return [selected.get(result.index, result) for result in merged.results]


def _only_yields(region: Region) -> bool:
    return all(block.first is block.last for block in region.blocks)


@IF.pattern
def propagate_condition(op: IfOp, rewriter: Rewriter) -> PatternResult:
    """if (c) { use(c) } else { use(c) } -> if (c) { use(true) } else { use(false) }"""
    condition = op.condition
    if constant_int(condition) is not None:
        return None
    changed = False
    for region, truth in [(op.else_region, FALSE), (op.then_region, TRUE)]:
        users = _users_within(condition, region)
        if users:
            rewriter.replace_uses(condition, rewriter.constant(truth), users.__contains__)
            changed = True
    return changed


def _users_within(value: Value, region: Region) -> set[Operation]:
    """Searches the shorter list, since one condition may guard many ops and one op much code."""
    inside = list(islice(_ops_within(region), len(value.users)))
    if len(inside) < len(value.users):
        return {op for op in inside if op in value.users}
    return {user for user in value.users if region.contains(user.block)}


def _ops_within(region: Region) -> Iterator[Operation]:
    for block in region.blocks:
        op = block.first
        while op is not None:
            yield op
            for nested in op.regions:
                yield from _ops_within(nested)
            op = op.next


@IF.pattern
def select_outside_values(op: IfOp, rewriter: Rewriter) -> PatternResult:
    """if (c) { yield a } else { yield b } -> select(c, a, b), for values from outside"""
    chosen = [
        (result, a, b)
        for result, a, b in zip(op.results, op.then_values, op.else_values)
        if result.users and not op.defines(a) and not op.defines(b)
    ]
    for result, a, b in chosen:
        rewriter.replace_uses(
            result, a if a is b else rewriter.value(arith.SELECT, op.condition, a, b)
        )
    if chosen:
        rewriter.notify_modified(op)
    return bool(chosen)


@IF.pattern
def remove_empty_else(op: IfOp, rewriter: Rewriter) -> PatternResult:
    """if (c) A else {} -> if (c) A"""
    if op.results or op.else_block is None or not _only_yields(op.else_region):
        return None
    rewriter.erase_block(op.else_block)
    rewriter.notify_modified(op)
    return True


@IF.pattern
def inline_taken_branch(op: IfOp, rewriter: Rewriter) -> PatternResult:
    """if (true) A else B -> A"""
    truth = constant_int(op.condition)
    if truth is None:
        return None
    branch = op.then_region if truth else op.else_region
    return rewriter.inline_body(branch) if branch.blocks else []


# scf.index_switch


@INDEX_SWITCH.pattern
def inline_taken_case(op: IndexSwitchOp, rewriter: Rewriter) -> PatternResult:
    """index_switch (1) case 1 A default B -> A"""
    selector = constant_int(op.arg)
    if selector is None or op.region_for(selector).entry.args:
        return None
    return rewriter.inline_body(op.region_for(selector))


# scf.execute_region


@EXECUTE_REGION.pattern
def inline_single_block(op: ExecuteRegionOp, rewriter: Rewriter) -> PatternResult:
    """execute_region { A } -> A"""
    if op.no_inline or len(op.region.blocks) > 1 or not exits(op.region):
        return None
    return rewriter.inline_body(op.region)


@EXECUTE_REGION.pattern
def inline_blocks(op: ExecuteRegionOp, rewriter: Rewriter) -> PatternResult:
    """Where the region around it may have many blocks, branch into its blocks and out again."""
    if not _needs_splicing(op) or not isinstance(op.parent_op, (FunctionLike, ExecuteRegionOp)):
        return None
    # All in the block, the last first, so that no op moves to a new block twice.
    for sibling in reversed(op.block.ops):
        if isinstance(sibling, ExecuteRegionOp) and _needs_splicing(sibling):
            _splice(sibling, rewriter)
    return True


def _needs_splicing(op: ExecuteRegionOp) -> bool:
    return not op.no_inline and len(op.region.blocks) > 1


def _splice(op: ExecuteRegionOp, rewriter: Rewriter) -> None:
    head = op.block
    tail = rewriter.split_block(op)
    rewriter.at_end(head).create(cf.BR, dest=op.region.entry)
    for end in exits(op.region):
        rewriter.before(end).create(cf.BR, end.operands, dest=tail)
        rewriter.erase(end)
    for block in op.region.take().blocks:
        head.region.insert(block, tail)
    rewriter.replace(op, [tail.add_argument(type, op.loc) for type in op.result_types])
