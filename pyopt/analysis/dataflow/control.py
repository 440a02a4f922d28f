"""Where control may go from an op, given what is known of its operands."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.analysis.calls import has_known_exits
from pyopt.dialects import affine, cf, scf
from pyopt.dialects.affine import ranges as affine_ranges
from pyopt.dialects.common.region_flow import Edge, RegionBranch
from pyopt.dialects.scf import ranges as scf_ranges
from pyopt.ir.core import Operation, Region, Value

# The signed number that a value is known to be.
Numbers = Callable[[Value], int | None]


def known_edges(op: Operation) -> list[Edge] | None:
    """All the ways into and out of the regions of `op`; None if there may be others."""
    if not isinstance(op, RegionBranch) or not all(map(has_known_exits, op.regions)):
        return None
    edges = op.edges()
    entered = {edge.target for edge in edges}
    others = [region for region in op.regions if region.blocks and region not in entered]
    return edges + [Edge(op, [], region, []) for region in others]


def taken_successors(branch: Operation, number: Numbers) -> Sequence[int]:
    """The positions of the successors that `branch` may go to."""
    if isinstance(branch, cf.CondBranchOp) and (condition := number(branch.condition)) is not None:
        return [0 if condition else 1]
    if isinstance(branch, cf.SwitchOp) and (flag := number(branch.flag)) is not None:
        return [next((k for k, case in enumerate(branch.cases, 1) if case.value == flag), 0)]
    return range(len(branch.successors))


def taken_edges(source: Operation, edges: list[Edge], number: Numbers) -> list[Edge]:
    """Those of `edges`, which all start at `source`, that control may follow."""
    target: Region | None
    if isinstance(source, scf.IfOp) and (condition := number(source.condition)) is not None:
        target = source.then_region if condition else source.else_region
    elif isinstance(source, scf.IndexSwitchOp) and (selector := number(source.arg)) is not None:
        target = source.region_for(selector)
    elif isinstance(source, scf.ConditionOp) and (go := number(source.condition)) is not None:
        target = source.block.region.op.regions[1] if go else None
    elif (trips := _trip_count(source)) is not None:
        target = source.regions[0] if trips else None
    elif source.definition.is_terminator and _trip_count(source.block.region.op) == 1:
        target = None
    else:
        return edges
    return [edge for edge in edges if edge.target is target]


def _trip_count(op: Operation) -> int | None:
    if isinstance(op, scf.ForOp):
        return scf_ranges.constant_trip_count(op.range)
    return affine_ranges.constant_trip_count(op) if isinstance(op, affine.ForOp) else None
