"""Turns stack slots into values, with a block argument wherever two stores meet.

  %slot = memref.alloca() : memref<i32>
  memref.store %a, %slot[]
  cf.cond_br %c, ^other, ^join                     cf.cond_br %c, ^other, ^join(%a : i32)
^other:                                          ^other:
  memref.store %b, %slot[]                  =>     cf.br ^join(%b : i32)
  cf.br ^join                                    ^join(%v: i32):
^join:
  %v = memref.load %slot[]
"""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property

from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.dominance import DominatorTree, is_graph
from pyopt.ir.interfaces import BranchLike
from pyopt.rewrite.blocks import can_change_arguments
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.cleanup.mem2reg.slots import STACK_SLOT, Slot, access_of

# What a slot holds at some point; None before any store.
_Contents = dict[Slot, Value | None]


def promote_slots(root: Operation, rewriter: Rewriter) -> None:
    by_region: dict[Region, list[Slot]] = defaultdict(list)
    for op in root.walk()[1:]:
        describe = STACK_SLOT.of(op)
        if describe and (slot := describe(op)):
            by_region[op.block.region].append(slot)
    # Inner regions first, and several rounds: a slot may hold the pointer of another.
    for region, slots in reversed(by_region.items()):
        while refused := _Promotion(region, rewriter).run(slots):
            if len(refused) == len(slots):
                break
            slots = list(refused)
        for slot, reason in refused.items():
            rewriter.context.remark(slot.pointer.loc, f"slot not promoted: {reason}")


class _Promotion:
    """Of any number of slots of one region, in one walk over it."""

    def __init__(self, region: Region, rewriter: Rewriter) -> None:
        self.region = region
        self.rewriter = rewriter
        self.tree = DominatorTree(region)
        self.slot_of: dict[Operation, Slot] = {}  # for its allocation and its accesses
        self.arguments: dict[Block, _Contents] = defaultdict(dict)
        self.defaults: dict[Slot, Value] = {}

    def run(self, slots: list[Slot]) -> dict[Slot, NotApplicable]:
        """Returns those that stay in memory."""
        refused: dict[Slot, NotApplicable] = {}
        for slot in slots:
            try:
                merge_points = self._merge_points(slot)
            except NotApplicable as reason:
                refused[slot] = reason
                continue
            self.slot_of.update(dict.fromkeys(slot.pointer.users, slot))
            for block in merge_points:
                self.arguments[block][slot] = block.add_argument(slot.type, slot.pointer.loc)
        if self.slot_of:
            self._rename()
        pointers = [slot.pointer for slot in slots if slot not in refused]
        for value in [*pointers, *self.defaults.values()]:
            if value.op is not None and not value.users:
                self.rewriter.erase(value.op)
        return refused

    def _merge_points(self, slot: Slot) -> set[Block]:
        """The iterated dominance frontier of the stores, as far as the slot is live."""
        self._require_plain_accesses(slot)
        written = {user.block for user in slot.pointer.users if _is_store(user, slot)}
        pending = [block for block in written if self._frontiers[block]]
        live = _live_in(slot, written) if pending else set()
        found: set[Block] = set()
        while pending:
            new = (self._frontiers[pending.pop()] & live) - found
            found |= new
            pending += new
        if not all(map(can_change_arguments, found)):
            raise NotApplicable("its value would have to pass through an unknown branch")
        return found

    def _require_plain_accesses(self, slot: Slot) -> None:
        if is_graph(self.region):
            raise NotApplicable("the ops of its region run in no known order")
        for user in slot.pointer.users:
            if access_of(user, slot) is None:
                raise NotApplicable(f"'{user.name}' needs it in memory")
            if user.block.parent is not self.region:
                raise NotApplicable(f"it is used inside '{user.block.region.op.name}'")

    @cached_property
    def _frontiers(self) -> dict[Block, set[Block]]:
        frontiers: dict[Block, set[Block]] = defaultdict(set)
        for block in self.tree.order[1:]:
            for runner in filter(self.tree.is_reachable, [user.block for user in block.users]):
                while runner is not self.tree.parent[block] and block not in frontiers[runner]:
                    frontiers[runner].add(block)
                    runner = self.tree.parent[runner]
        return frontiers

    def _rename(self) -> None:
        contents: _Contents = {}
        pending: list[Block | _Contents] = [self.region.entry]
        while pending:
            step = pending.pop()
            if isinstance(step, Block):
                pending += [self._rename_in(step, contents), *self.tree.children[step]]
            else:
                contents.update(step)
        for block in self.region.blocks:
            if not self.tree.is_reachable(block):
                self._rename_in(block, {})

    def _rename_in(self, block: Block, contents: _Contents) -> _Contents:
        """Brings `contents` to the end of `block`, and returns what would undo that."""
        undo = {slot: contents.get(slot) for slot in self.arguments[block]}
        contents.update(self.arguments[block])
        for op in block.ops:
            slot = self.slot_of.get(op)
            access = access_of(op, slot) if slot else None
            if slot is None or access is None:
                continue
            if access.stored is not None:
                undo.setdefault(slot, contents.get(slot))
                contents[slot] = access.stored
            held = [contents.get(slot) or self._default(slot)] if access.loaded else []
            self.rewriter.replace(op, held)
        branch = block.last
        if isinstance(branch, BranchLike) and any(self.arguments[to] for to in branch.successors):
            edges = [
                [
                    *passed,
                    *[contents.get(slot) or self._default(slot) for slot in self.arguments[to]],
                ]
                for to, passed in zip(branch.successors, branch.edge_operands())
            ]
            branch.set_edge_operands(edges)
            self.rewriter.notify_modified(branch)
        return undo

    def _default(self, slot: Slot) -> Value:
        if slot not in self.defaults:
            self.rewriter.at_start(slot.pointer.block).loc = slot.pointer.loc
            self.defaults[slot] = self.rewriter.value(slot.default, result=slot.type)
        return self.defaults[slot]


def _is_store(user: Operation, slot: Slot) -> bool:
    access = access_of(user, slot)
    return access is not None and access.stored is not None


def _live_in(slot: Slot, written: set[Block]) -> set[Block]:
    """The blocks from whose start a load may be reached before any store."""
    first: dict[Block, Operation] = {}
    for user in slot.pointer.users:
        is_first = user.block not in first or user.is_before(first[user.block])
        if is_first and any(access_of(user, slot) or ()):
            first[user.block] = user
    home = {slot.pointer.block}
    live = {block for block, user in first.items() if not _is_store(user, slot)} - home
    pending = list(live)
    while pending:
        before = {branch.block for branch in pending.pop().users} - written - home - live
        live |= before
        pending += before
    return live
