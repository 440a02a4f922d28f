"""Moves ops without effects into the one branch that uses them.

%0 = arith.muli %a, %a : i32              scf.if %c {
scf.if %c {                        =>       %0 = arith.muli %a, %a : i32
  use(%0)                                   use(%0)
}                                         }
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, takewhile

from pyopt.dialects.affine.common import MappedOp
from pyopt.dialects.affine.scope import is_top_level
from pyopt.dialects.common.region_flow import RegionBranch
from pyopt.ir import traits
from pyopt.ir.core import Operation, Region
from pyopt.ir.dominance import is_graph
from pyopt.ir.effects import is_effect_free, is_pure
from pyopt.ir.interfaces import LoopLike
from pyopt.ir.types import INDEX, ShapedType
from pyopt.rewrite.rewriter import Rewriter


def sink_into_branches(root: Operation, rewriter: Rewriter) -> None:
    for op in root.walk_post_order():
        if isinstance(op, RegionBranch) and not isinstance(op, LoopLike) and len(op.regions) > 1:
            for region in op.regions:
                _Sinker(region, rewriter).run()


class _Sinker:
    def __init__(self, region: Region, rewriter: Rewriter) -> None:
        self.region = region
        self.rewriter = rewriter
        self.has_affine_maps = _holds_affine_maps(region.walk())
        # For each op outside, a user that keeps it there, and the users not yet looked at.
        self.waiting: dict[Operation, tuple[Operation, Iterator[Operation]]] = {}

    def run(self) -> None:
        pending = [op for block in self.region.blocks for op in block.ops]
        while pending:
            for operand in pending.pop().operands:
                op = operand.op
                if op is None or self.region.contains(op.block):
                    continue
                if self._is_used_only_inside(op) and self._may_move(op):
                    self.rewriter.at_start(self.region.entry).move(op)
                    self.has_affine_maps |= _holds_affine_maps(op.walk())
                    pending.append(op)

    def _is_used_only_inside(self, op: Operation) -> bool:
        if op in self.waiting:
            blocker, users = self.waiting[op]
            if not self.region.contains(blocker.block):
                return False
        else:
            users = chain.from_iterable([result.users for result in op.results])
        for user in users:
            if not self.region.contains(user.block):
                self.waiting[op] = user, users
                return False
        return True

    def _may_move(self, op: Operation) -> bool:
        branch, owner = self.region.op, op.parent_op
        entered = takewhile(lambda outer: outer is not owner, [branch, *branch.ancestors()])
        if not all(outer.has(traits.SAME_THREAD) for outer in entered):
            return False
        if op.successors or is_graph(op.block.region) or not is_effect_free(op):
            return False
        if any(inner.has(traits.SYNCHRONIZES) for inner in op.walk()):
            return False
        return not (_is_symbol_by_place(op) and self.has_affine_maps)


def _holds_affine_maps(ops: list[Operation]) -> bool:
    return any(isinstance(op, MappedOp) for op in ops)


def _is_symbol_by_place(op: Operation) -> bool:
    """Whether a result, or a size of one, is an affine symbol only while `op` is at top level."""
    if not is_top_level(op.results[0]):
        return False
    if any(isinstance(type, ShapedType) for type in op.result_types):
        return True
    keeps_symbols = is_pure(op) and all(type is INDEX for type in op.operand_types)
    return INDEX in op.result_types and not keeps_symbols
