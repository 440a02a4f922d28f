"""Allocations, stack scopes and copies."""

from __future__ import annotations

from itertools import takewhile

from pyopt.dialects import memref
from pyopt.dialects.common.shape_casts import state_constant_sizes
from pyopt.dialects.common.shapes import memref_type
from pyopt.dialects.memref.allocation import allocation_scope
from pyopt.ir import traits
from pyopt.ir.core import Operation
from pyopt.ir.effects import own_effects
from pyopt.ir.interfaces import LoopLike
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter

memref.ALLOC.pattern(state_constant_sizes)
memref.ALLOCA.pattern(state_constant_sizes)


@memref.ALLOC.pattern
@memref.ALLOCA.pattern
@memref.REALLOC.pattern
def erase_unread_memory(op: Operation, rewriter: Rewriter) -> PatternResult:
    """Memory that is only stored to and freed goes, with those ops."""
    memory = op.result
    for user in memory.users:
        is_store = isinstance(user, memref.StoreOp) and user.value is not memory
        if not (is_store or isinstance(user, memref.DeallocOp)):
            return None
    for user in list(memory.users):
        rewriter.erase(user)
    rewriter.erase(op)
    return True


@memref.ALLOCA_SCOPE.pattern
def inline_scope(op: memref.AllocaScopeOp, rewriter: Rewriter) -> PatternResult:
    """A scope goes if it frees nothing, or if the scope around it ends right after it."""
    ends_with_parent = op.block.region.op.has(traits.ALLOCATION_SCOPE) and _ends_region(op)
    if not ends_with_parent and _may_grow_stack(op):
        return None
    return rewriter.inline_body(op.body_region)


@memref.ALLOCA_SCOPE.pattern
def hoist_from_scope(op: memref.AllocaScopeOp, rewriter: Rewriter) -> PatternResult:
    """Allocas move to the scope around this one, if that ends right after it anyway."""
    outer_scope = allocation_scope(op)
    if outer_scope is None or op.parent_op is outer_scope:
        return None
    around = _ops_between(op, outer_scope)
    if not all(map(_ends_region, [op, *around])):
        return None
    outermost = around[-1]
    movable = [
        alloca
        for alloca in op.find(memref.AllocaOp)
        if allocation_scope(alloca) is op
        and not any(map(outermost.defines, alloca.operands))
        and _may_allocate_early(alloca, _ops_between(alloca, op), around)
    ]
    rewriter.before(outermost)
    for alloca in movable:
        rewriter.move(alloca)
    return bool(movable)


def _ops_between(inner: Operation, outer: Operation) -> list[Operation]:
    """The ops around `inner` and inside `outer`, innermost first."""
    return list(takewhile(lambda op: op is not outer, inner.ancestors()))


def _may_allocate_early(
    alloca: memref.AllocaOp, in_scope: list[Operation], around_scope: list[Operation]
) -> bool:
    """Whether it may leave these ops. As in MLIR, an unknown one is taken to run its body once."""
    if any(map(_may_repeat, in_scope)):
        return False  # each run has its own memory, and all of them live until the scope ends
    # Where it would not have run, a size may be negative.
    may_be_skipped = any(op.definition.is_registered for op in in_scope + around_scope)
    return not (alloca.dynamic_sizes and may_be_skipped)


def _may_repeat(op: Operation) -> bool:
    return isinstance(op, LoopLike) or any(len(region.blocks) > 1 for region in op.regions)


def _ends_region(op: Operation) -> bool:
    """Whether only the terminator of a region of one block follows `op`."""
    end = op.next
    if end is None or end.next is not None or len(op.block.region.blocks) > 1:
        return False
    return end.definition.is_terminator or not end.definition.is_registered


def _may_grow_stack(parent: Operation) -> bool:
    """Whether an op inside `parent`, and in no scope of its own, may allocate on the stack."""
    return any(
        isinstance(op, memref.AllocaOp)
        or own_effects(op) is None
        or (not op.has(traits.ALLOCATION_SCOPE) and _may_grow_stack(op))
        for region in parent.regions
        for block in region.blocks
        for op in block.ops
    )


@memref.COPY.pattern
def erase_idle_copy(op: memref.CopyOp, rewriter: Rewriter) -> PatternResult:
    """A copy of no elements, or onto itself, goes."""
    is_empty = any(0 in memref_type(operand).shape for operand in op.operands)
    return [] if is_empty or op.source is op.target else None
