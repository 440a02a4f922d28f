"""Runs the sequences, calls and loops of a script."""

from __future__ import annotations

from pyopt.dialects.transform import control as ops
from pyopt.ir.diagnostics import error
from pyopt.passes.transform.failures import Silenceable
from pyopt.passes.transform.interpreter import Entities, Interpreter, Payload, action, silenceable

_SUPPRESS = ops.FAILURE_MODE.get("suppress")


@action(ops.INCLUDE)
def include(op: ops.IncludeOp, interpreter: Interpreter, *arguments: Entities) -> list[Entities]:
    callee = interpreter.sequence(op, op.callee)
    return interpreter.call(callee, arguments, op.failure_propagation_mode is _SUPPRESS)


@action(ops.SEQUENCE)
def sequence(op: ops.SequenceOp, interpreter: Interpreter, *roots: Payload) -> list[Payload]:
    arguments = roots or [[interpreter.root]]
    return interpreter.run(op.body.entry, arguments, op.failure_propagation_mode is _SUPPRESS)


@action(ops.FOREACH)
def foreach(op: ops.ForeachOp, interpreter: Interpreter, *targets: Entities) -> list[Entities]:
    for payload in targets:
        if len(payload) != len(targets[0]) and not op.with_zip_shortest:
            raise silenceable(
                op,
                f"prior targets' payload size ({len(targets[0])}) differs from "
                f"payload size ({len(payload)}) of target",
            )
    results: list[Entities] = [[] for _ in op.results]
    for row in interpreter.handles.rows(op):
        for result, yielded in zip(results, interpreter.run(op.body.entry, row)):
            result += yielded
    return results


@action(ops.ALTERNATIVES)
def alternatives(
    op: ops.AlternativesOp, interpreter: Interpreter, *given: Payload
) -> list[Payload]:
    """Each alternative runs on a copy of the scope. The first that succeeds replaces it."""
    scopes = given[0] if given else [interpreter.root]
    for scope in scopes:
        if scope.contains(op) or scope.parent is None:
            message = "scope must not contain the transforms being applied"
            raise error(op.loc, message).note(scope.loc, "scope")
        if not scope.definition.is_isolated:
            message = "only isolated-from-above ops can be alternative scopes"
            raise error(op.loc, message).note(scope.loc, "scope")
    if given:
        interpreter.handles.consume(op, [(0, op.operands[0])])
    rewriter = interpreter.rewriter
    for body in op.alternatives:
        copies = [rewriter.before(scope).clone(scope) for scope in scopes]
        try:
            results = interpreter.run(body.entry, [copies])
        except Silenceable:
            for copy in copies:
                rewriter.erase(copy)
            continue
        for scope, copy in zip(scopes, copies):
            rewriter.replace(scope, copy)
        return results
    raise silenceable(op, "all alternatives failed")
