"""Runs the transforms of a script that fuse and pipeline loops."""

from __future__ import annotations

from pyopt.analysis.uses import ancestor_in
from pyopt.dialects import scf
from pyopt.dialects.common.loops import BoundedLoop, SequentialLoop
from pyopt.dialects.transform import fusion as ops
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import error
from pyopt.passes.transform.interpreter import (
    Interpreter,
    Payload,
    action,
    each,
    refusal_as,
    silenceable,
)
from pyopt.transforms.fusion.merge import fuse_into, have_same_ranges
from pyopt.transforms.fusion.pipelining import pipeline, schedule_by_latency


@action(ops.FUSE_SIBLING)
def fuse_sibling(
    op: ops.FuseSiblingOp, interpreter: Interpreter, targets: Payload, sources: Payload
) -> list[Payload]:
    if len(targets) != 1 or len(sources) != 1:
        raise error(
            op.loc,
            f"requires exactly one target handle (got {len(targets)}) "
            f"and exactly one source handle (got {len(sources)})",
        )
    (target,), (source,) = targets, sources
    _require_siblings(target, source)
    if not (
        isinstance(target, (SequentialLoop, scf.ForallOp))
        and isinstance(source, BoundedLoop)
        and have_same_ranges(target, source, interpreter.context)
    ):
        raise silenceable(target, "operations cannot be fused")
    with refusal_as(target, "operations cannot be fused"):
        return [[fuse_into(target, source, interpreter.rewriter)]]


def _require_siblings(target: Operation, source: Operation) -> None:
    """The values that `target` uses and defines must allow it to stand where `source` does."""
    block, dominated = source.block, "should be properly dominated by source"
    if target is source:
        raise silenceable(source, "target and source need to be different loops")
    if target.parent is not block:
        raise silenceable(source, "target and source are not in the same block")

    def comes_late(value: Value) -> bool:
        return value.op is not None and value.op.parent is block and not value.op.is_before(source)

    for user in [user for result in target.results for user in result.users]:
        peer = ancestor_in(block, user)
        if peer is not None and not source.is_before(peer):
            raise silenceable(user, f"user of results of target {dominated}")
    for value in filter(comes_late, target.operands):
        raise silenceable(value.op or target, f"operands of target {dominated}")
    for inner in target.walk():
        if any(map(comes_late, inner.operands)):
            raise silenceable(inner, f"values used inside regions of target {dominated}")


@action(ops.PIPELINE)
def pipeline_loops(op: ops.PipelineOp, interpreter: Interpreter, targets: Payload) -> list[Payload]:
    interval, latency = op.iteration_interval.value, op.read_latency.value
    if interval < 1 or latency < 0:
        raise op.error("needs a positive iteration_interval, and a read_latency of at least 0")
    kernels: Payload = []
    for loop in each(op, targets, scf.ForOp):
        with refusal_as(op, "failed to pipeline"):
            schedule = schedule_by_latency(loop, interval, latency)
            kernels.append(pipeline(loop, schedule, interpreter.rewriter))
    return [kernels]
