"""Replaces affine loads by values at hand, and removes stores that nothing reads.

affine.store %x, %a[%i]
%y = affine.load %a[%i]       ->    affine.store %z, %a[%i]
affine.store %z, %a[%i]             use(%x)
use(%y)
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Final

from pyopt.analysis.accesses import Box, IndexForms, box_of
from pyopt.analysis.accesses.disjoint import are_disjoint
from pyopt.analysis.aliasing import Aliasing, Footprint
from pyopt.dialects import affine
from pyopt.dialects.affine.memory import LoadOp, StoreOp
from pyopt.dialects.common.loops import BoundedLoop
from pyopt.dialects.common.region_flow import RegionBranch
from pyopt.dialects.common.shapes import memref_type
from pyopt.dialects.scf import IfOp
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import Effect, own_effects
from pyopt.ir.fields import ALLOCATE, FREE
from pyopt.rewrite.rewriter import Rewriter

_FURTHEST: Final = 500  # ops from an access, so that a long block takes linear time


def replace_scalars(root: Operation, rewriter: Rewriter) -> None:
    memory = _Memory(rewriter)
    forwarded: dict[Value, None] = {}
    # Only an access that shares its box with another is worth a search.
    seen: set[Box | None] = set()
    for op in root.walk():
        if not isinstance(op, (LoadOp, StoreOp)):
            continue
        is_repeated = memory.box(op) in seen
        seen.add(memory.box(op))
        if is_repeated and isinstance(op, LoadOp) and (value := memory.known_value(op)):
            rewriter.context.remark(op.loc, "load replaced by a value at hand")
            forwarded[op.memref] = None
            rewriter.replace(op, value)
    last_stores = {memory.box(store): store for store in root.find(StoreOp)}
    for store in root.find(StoreOp):
        if last_stores[memory.box(store)] is not store and memory.is_overwritten(store):
            rewriter.context.remark(store.loc, "store removed, as a later one overwrites it")
            rewriter.erase(store)
    for memref in forwarded:
        if memref.op is not None and memref.op.parent is not None and _is_only_written(memref):
            for op in [*memref.users, memref.op]:
                rewriter.erase(op)


class _Memory:
    def __init__(self, rewriter: Rewriter) -> None:
        self.aliasing = Aliasing(rewriter.context)
        self.forms = IndexForms(rewriter.context.assumptions)
        self._boxes: dict[Operation, Box | None] = {}
        self._footprints: dict[Operation, Footprint] = {}

    def known_value(self, load: LoadOp) -> Value | None:
        for op, dominates in islice(_earlier_ops(load), _FURTHEST):
            if dominates and isinstance(op, (LoadOp, StoreOp)) and self._is_same_place(op, load):
                return _moved(op)
            if self._may_touch(op, load, by_writing=True):
                return None
        return None

    def is_overwritten(self, store: StoreOp) -> bool:
        op = store.next
        for _ in range(_FURTHEST):
            if op is None or self._may_touch(op, store, by_writing=False):
                break
            if isinstance(op, StoreOp) and self._is_same_place(op, store):
                return True
            op = op.next
        return False

    def _is_same_place(self, a: LoadOp | StoreOp, b: LoadOp | StoreOp) -> bool:
        box = self.box(a)
        if box is None or _moved(a).type is not _moved(b).type or box != self.box(b):
            return False
        return not box.is_partial and (a.memref is b.memref or box.is_one_element)

    def _may_touch(self, op: Operation, access: LoadOp | StoreOp, by_writing: bool) -> bool:
        """By writing or else by reading, in any of its iterations."""
        if op.definition.has_no_effects:
            return False
        if op not in self._footprints:
            self._footprints[op] = self.aliasing.footprint(op)
        reads, writes = self._footprints[op]
        if not self.aliasing.overlaps(writes if by_writing else reads, access.memref):
            return False
        if _only_runs_its_regions(op):
            return any(self._may_touch(inner, access, by_writing) for inner in op.children())
        mine, theirs = self.box(access), self.box(op)
        return not (mine and theirs and are_disjoint(mine, theirs, self.forms.bounds))

    def box(self, op: Operation) -> Box | None:
        if op not in self._boxes:
            self._boxes[op] = box_of(op, self.forms)
        return self._boxes[op]


def _earlier_ops(op: Operation) -> Iterator[tuple[Operation, bool]]:
    """What may have run before `op`, latest first, and whether it surely has."""
    while True:
        while op.prev is not None:
            op = op.prev
            yield op, True
        parent = op.parent_op
        if parent is None or len(op.block.region.blocks) > 1 or not _only_runs_its_regions(parent):
            return
        if not isinstance(parent, (affine.IfOp, IfOp)):
            yield parent, False  # its earlier iterations
        op = parent


def _only_runs_its_regions(op: Operation) -> bool:
    is_control_flow = isinstance(op, (RegionBranch, BoundedLoop, affine.IfOp))
    return is_control_flow and not op.definition.is_isolated and own_effects(op) == []


def _moved(access: LoadOp | StoreOp) -> Value:
    return access.value if isinstance(access, StoreOp) else access.result


def _is_only_written(memref: Value) -> bool:
    """Outside the default memory space, other threads may have the same buffer."""
    assert memref.op is not None
    if own_effects(memref.op) != [Effect(ALLOCATE, memref)] or memref_type(memref).space:
        return False
    return len(memref.op.results) == 1 and all(
        (isinstance(user, StoreOp) and user.value is not memref)
        or own_effects(user) == [Effect(FREE, memref)]
        for user in memref.users
    )
