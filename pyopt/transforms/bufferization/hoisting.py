"""Moves allocations up: out of loops, or to the block that dominates all their aliases.

scf.for ... {                      %a = memref.alloc()
  %a = memref.alloc()        ->    scf.for ... {
  use(%a)                            use(%a)
}                                  }
"""

from __future__ import annotations

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import arith, memref
from pyopt.dialects.common.region_flow import RegionBranch
from pyopt.ir import traits
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.dominance import Dominance
from pyopt.ir.interfaces import LoopLike
from pyopt.rewrite.context import NON_EMPTY, Context, NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.buffer_flow import BufferFlow
from pyopt.transforms.bufferization.deallocation.lifetimes import local_deallocs


def hoist_buffers_from_loops(root: Operation, context: Context) -> None:
    """A `memref.dealloc` in the allocation's block moves after the loop."""
    allocs, frees = root.find(memref.AllocLike), local_deallocs(root)
    flow = BufferFlow([alloc.memref for alloc in allocs], set(frees.values()))
    rewriter, bounds = Rewriter(context), Bounds(context.assumptions)
    for alloc in allocs:
        outermost: Operation | None = None
        try:
            while isinstance(loop := (outermost or alloc).parent_op, LoopLike) and loop is not root:
                _require_local_to_iteration(alloc, loop, flow)
                outermost = loop
        except NotApplicable as reason:
            if outermost is None:
                context.remark(alloc.loc, f"allocation not hoisted: {reason}")
        if outermost is not None:
            _move_before(alloc, outermost, rewriter, None if context.assumes(NON_EMPTY) else bounds)
            if alloc in frees:
                rewriter.after(outermost).move(frees[alloc])
            context.remark(alloc.loc, "allocation hoisted")


def _require_local_to_iteration(alloc: memref.AllocLike, loop: Operation, flow: BufferFlow) -> None:
    if not loop.has(traits.SAME_THREAD):
        raise NotApplicable("the iterations of its loop may run at once")
    if any(loop.defines(operand) for operand in alloc.operands):
        raise NotApplicable("its size is computed in the loop")
    if capturer := flow.escapes.get(alloc.memref):
        raise NotApplicable(f"'{capturer.name}' may keep it or free it")
    if any(op.definition.is_terminator and op.parent_op is loop for op in flow.users(alloc.memref)):
        raise NotApplicable("the loop yields it")


def hoist_buffers_to_dominators(root: Operation, context: Context) -> None:
    """No allocation leaves a loop, nor passes the definition of one of its sizes."""
    allocs = root.find(memref.AllocOp)
    flow = BufferFlow([alloc.memref for alloc in allocs])
    rewriter, bounds, dominance = Rewriter(context), Bounds(context.assumptions), Dominance()
    for alloc in allocs:
        if alloc.memref in flow.escapes:
            continue
        blocks = {alias.block for alias in flow.aliases([alloc.memref])}
        place: Operation = alloc
        while not all(_dominates(place.block, block, dominance) for block in blocks):
            higher = _place_above(place.block, dominance)
            if higher is None or not all(dominance.reaches(v, higher) for v in alloc.operands):
                break
            place = higher
        if place is not alloc:
            _move_before(alloc, place, rewriter, bounds)
            context.remark(alloc.loc, "allocation hoisted")


def _dominates(a: Block, b: Block, dominance: Dominance) -> bool:
    if not a.region.contains(b):
        return False
    while b.region is not a.region:
        b = b.region.op.block
    return dominance.tree(a.region).dominates(a, b)


def _place_above(block: Block, dominance: Dominance) -> Operation | None:
    """The last op that is sure to run before `block`, unless `block` may run more often."""
    if block.is_entry:
        owner = block.region.op
        return (
            owner if isinstance(owner, RegionBranch) and not isinstance(owner, LoopLike) else None
        )
    dominator = dominance.tree(block.region).parent.get(block)
    seen, pending = {dominator}, [block]
    while pending:
        new = set(pending.pop().successors) - seen
        seen |= new
        pending += new
    return dominator.terminator if dominator and block not in seen else None


def _move_before(
    alloc: memref.AllocLike, place: Operation, rewriter: Rewriter, bounds: Bounds | None
) -> None:
    """The alloc may now run speculatively, so sizes that may be negative are clamped to 0.

    `bounds` is None if it is known to have run anyway.
    """

    def clamped(size: Value) -> Value:
        if bounds is None or bounds.proves(bounds.of(size)):
            return size
        return rewriter.value(arith.MAXSI, size, rewriter.constant(0))

    rewriter.before(place)
    rewriter.update(alloc, dynamic_sizes=list(map(clamped, alloc.dynamic_sizes)))
    rewriter.move(alloc)
