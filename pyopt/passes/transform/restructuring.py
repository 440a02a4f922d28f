"""Runs the ops of a script that unroll, coalesce and convert loops."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TypeVar

from pyopt.dialects import affine, scf
from pyopt.dialects.common.loops import SequentialLoop
from pyopt.dialects.transform import loops as ops
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import LoopLike
from pyopt.passes.transform.interpreter import (
    Interpreter,
    Payload,
    action,
    each,
    refusal_as,
    silenceable,
)
from pyopt.rewrite.context import NothingToDo
from pyopt.transforms.loops.coalesce import coalesce
from pyopt.transforms.loops.parallel_loops import forall_to_for, forall_to_parallel, parallel_to_for
from pyopt.transforms.loops.ranges import range_builder
from pyopt.transforms.loops.unroll import promote_single_iteration, require_iterations, unroll

O = TypeVar("O", bound=Operation)  # noqa: E741


@contextmanager
def _left_alone(loop: Operation, done: str, interpreter: Interpreter) -> Iterator[None]:
    """A script goes on if there is nothing to do, and a remark says why."""
    try:
        yield
    except NothingToDo as reason:
        interpreter.context.remark(loop.loc, f"loop not {done}: {reason}")


@action(ops.UNROLL)
def unroll_each(op: ops.UnrollOp, interpreter: Interpreter, targets: Payload) -> None:
    for loop in targets:
        if not isinstance(loop, SequentialLoop):
            raise silenceable(op, "failed to unroll, incorrect type of payload")
        with refusal_as(op, "failed to unroll"):
            if isinstance(loop, affine.ForOp):  # upstream's scripts fail on a short one
                require_iterations(loop, interpreter.rewriter, op.factor.value)
            with _left_alone(loop, "unrolled", interpreter):
                unroll(loop, interpreter.rewriter, op.factor.value)


@action(ops.UNROLL_AND_JAM)
def jam_each(op: ops.UnrollOp, interpreter: Interpreter, targets: Payload) -> None:
    from pyopt.transforms.reordering.unroll_and_jam import unroll_and_jam  # it imports isl

    for loop in targets:
        if not isinstance(loop, SequentialLoop):
            raise silenceable(op, "failed to unroll and jam, incorrect type of payload")
        with refusal_as(op, "failed to unroll and jam"):
            count = range_builder(loop, interpreter.rewriter).trip_count()
            factor = min(op.factor.value, count or op.factor.value)
            with _left_alone(loop, "unrolled and jammed", interpreter):
                unroll_and_jam(loop, interpreter.rewriter, factor)


@action(ops.COALESCE)
def coalesce_each(op: Operation, interpreter: Interpreter, targets: Payload) -> list[Payload]:
    coalesced: Payload = []
    for loop in targets:
        if not isinstance(loop, SequentialLoop):
            raise silenceable(op, "failed to coalesce: it is not a sequential loop", loop)
        # Upstream's scripts go on past a single loop only if it is affine.
        is_lenient = isinstance(loop, affine.ForOp)
        tolerance = _left_alone(loop, "coalesced", interpreter) if is_lenient else nullcontext()
        with refusal_as(op, "failed to coalesce"), tolerance:
            loop = coalesce(loop, interpreter.rewriter)
        coalesced.append(loop)
    return [coalesced]


@action(ops.PROMOTE)
def promote_each(op: Operation, interpreter: Interpreter, targets: Payload) -> None:
    for loop in each(op, targets, LoopLike):
        if isinstance(loop, (scf.ForOp, scf.ForallOp)):
            with _left_alone(loop, "promoted", interpreter):
                promote_single_iteration(loop, interpreter.rewriter)


@action(ops.FORALL_TO_FOR)
def serialize_forall(op: Operation, interpreter: Interpreter, targets: Payload) -> list[Payload]:
    loop = _only(op, targets, scf.ForallOp, scf.FORALL.name)
    if len(op.results) != loop.rank:
        raise silenceable(
            op,
            f"op expects as many results ({len(op.results)}) "
            f"as payload has induction variables ({loop.rank})",
        ).note(loop.loc, "payload op")
    return [[level] for level in forall_to_for(loop, interpreter.rewriter)]


@action(ops.FORALL_TO_PARALLEL)
def convert_forall(op: Operation, interpreter: Interpreter, targets: Payload) -> list[Payload]:
    loop = _only(op, targets, scf.ForallOp, scf.FORALL.name)
    if loop.outputs:
        raise silenceable(op, "unsupported shared outputs (didn't bufferize?)")
    _require_one_result(op, loop)
    with refusal_as(op, "failed to convert forall into parallel"):
        return [[forall_to_parallel(loop, interpreter.rewriter)]]


@action(ops.PARALLEL_TO_FORS)
def serialize_parallel(op: Operation, interpreter: Interpreter, targets: Payload) -> list[Payload]:
    loop = _only(op, targets, scf.ParallelOp, scf.PARALLEL.name)
    _require_one_result(op, loop)
    with refusal_as(op, "failed to convert parallel into nested fors"):
        return [[parallel_to_for(loop, interpreter.rewriter)[0]]]


def _only(op: Operation, targets: Payload, kind: type[O], name: str) -> O:
    if len(targets) != 1:
        raise silenceable(op, "expected a single payload op")
    if not isinstance(targets[0], kind):
        message = f"expected the payload to be {name}"
        raise silenceable(op, message).note(targets[0].loc, "payload op")
    return targets[0]


def _require_one_result(op: Operation, loop: Operation) -> None:
    if len(op.results) != 1:
        message = f"op expects one result, given {len(op.results)}"
        raise silenceable(op, message).note(loop.loc, "payload op")
