"""Common subexpression elimination.

    %a = arith.addi %x, %y               %a = arith.addi %x, %y
    %b = arith.addi %y, %x        =>     %c = arith.muli %a, %a
    %c = arith.muli %a, %b

An op without side effects is replaced by an equivalent op that dominates it. An op that only reads
is replaced by an equivalent one in its block, if nothing between may write. Dead ops are erased.
"""

from __future__ import annotations

from collections.abc import Hashable

from pyopt.ir import traits
from pyopt.ir.core import Block, Operation, Region
from pyopt.ir.dominance import DominatorTree
from pyopt.ir.effects import effects_of, is_dead
from pyopt.ir.equivalence import op_key
from pyopt.ir.fields import READ, WRITE
from pyopt.ir.locations import UNKNOWN_LOCATION
from pyopt.rewrite.rewriter import Rewriter

# Ops by key, oldest first, so that a scope is left by popping what was added in it.
_Known = dict[Hashable, Operation]
# Each op to erase, with the equal one that takes its place unless it is dead.
_Redundant = list[tuple[Operation, Operation | None]]


def eliminate_common_subexpressions(root: Operation, rewriter: Rewriter) -> None:
    # Erase at the end, as MLIR does: regions are compared with their redundant ops still in them.
    redundant: _Redundant = []
    for region in root.regions:
        _visit_region(region, {}, redundant)
    for op, equal in redundant:
        if equal is not None:
            rewriter.notify_replaced(op, equal)
        rewriter.erase(op)


def _visit_region(region: Region, known: _Known, redundant: _Redundant) -> bool:
    """Returns whether the region contains an op that may write."""
    outer = len(known)
    writes = False
    if len(region.blocks) == 1:
        writes = _visit_block(region.entry, known, redundant)
    elif region.blocks:
        children = DominatorTree(region).children
        pending = [(region.entry, outer)]
        while pending:
            block, dominating = pending.pop()
            _forget_after(known, dominating)
            writes |= _visit_block(block, known, redundant)
            pending += [(child, len(known)) for child in children[block]]
    _forget_after(known, outer)
    return writes


def _forget_after(known: _Known, count: int) -> None:
    for _ in range(len(known) - count):
        known.popitem()


def _visit_block(block: Block, known: _Known, redundant: _Redundant) -> bool:
    reads: _Known = {}  # since the last op that may write
    writes = False
    for op in block.ops:
        definition = op.definition
        writes_inside = False  # known from the visit, so that a nest is not searched at each level
        if op.regions:
            may_be_isolated = definition.is_isolated or not definition.is_registered
            for region in op.regions:
                writes_inside |= _visit_region(region, {} if may_be_isolated else known, redundant)
        if definition.is_terminator:
            continue
        if is_dead(op):
            redundant.append((op, None))
            continue
        if definition.has_no_effects:
            _reuse_or_record(op, known, redundant)
            continue
        effects = None if writes_inside and definition.has_recursive_effects else effects_of(op)
        if effects == []:
            _reuse_or_record(op, known, redundant)
        elif effects is None or any(effect.kind == WRITE for effect in effects):
            reads.clear()
            writes = True
        elif all(e.kind == READ for e in effects) and not op.has(traits.RECURSIVE_EFFECTS):
            _reuse_or_record(op, reads, redundant)
    return writes


def _reuse_or_record(op: Operation, known: _Known, redundant: _Redundant) -> None:
    existing = known.setdefault(op_key(op), op)
    if existing is not op:
        for old, new in zip(op.results, existing.results):
            old.replace_uses(new)
        if existing.loc is UNKNOWN_LOCATION:
            existing.loc = op.loc
        redundant.append((op, existing))
