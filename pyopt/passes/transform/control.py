"""Runs the sequences, calls and loops of a script."""

from __future__ import annotations

from pyopt.dialects.transform import control as ops
from pyopt.passes.transform.interpreter import Interpreter, Payload, action, silenceable

_SUPPRESS = ops.FAILURE_MODE.get("suppress")


@action(ops.INCLUDE)
def include(op: ops.IncludeOp, interpreter: Interpreter, *arguments: Payload) -> list[Payload]:
    callee = interpreter.symbols.lookup(op, op.callee)
    assert isinstance(callee, ops.NamedSequenceOp)
    return interpreter.call(callee, arguments, op.failure_propagation_mode is _SUPPRESS)


@action(ops.SEQUENCE)
def sequence(op: ops.SequenceOp, interpreter: Interpreter, *roots: Payload) -> list[Payload]:
    return interpreter.run(op.body.entry, roots, op.failure_propagation_mode is _SUPPRESS)


@action(ops.FOREACH)
def foreach(op: ops.ForeachOp, interpreter: Interpreter, *targets: Payload) -> list[Payload]:
    for payload in targets:
        if len(payload) != len(targets[0]) and not op.with_zip_shortest:
            raise silenceable(
                op,
                f"prior targets' payload size ({len(targets[0])}) differs from "
                f"payload size ({len(payload)}) of target",
            )
    results: list[Payload] = [[] for _ in op.results]
    for row in zip(*targets):
        for result, yielded in zip(results, interpreter.run(op.body.entry, [[one] for one in row])):
            result += yielded
    return results
