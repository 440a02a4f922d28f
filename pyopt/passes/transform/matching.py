"""Runs matchers, and the ops that try them on each op of the payload."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

from pyopt.dialects.transform import matching as ops
from pyopt.ir.attributes import Attribute, StringAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import error
from pyopt.ir.numbers import IntegerAttr
from pyopt.passes.transform.failures import Silenceable
from pyopt.passes.transform.interpreter import Entities, Interpreter, Payload, action, silenceable


@action(ops.OPERATION_NAME)
def operation_name(op: ops.MatchNameOp, interpreter: Interpreter, targets: Payload) -> None:
    if len(targets) != 1:
        raise error(op.loc, "requires the operand handle to point to a single payload op")
    if StringAttr.get(targets[0].name) not in op.op_names.items:
        raise silenceable(op, "wrong operation name")


@action(ops.OPERATION_EMPTY)
def operation_empty(op: Operation, interpreter: Interpreter, targets: Payload) -> None:
    if targets:
        raise silenceable(op, "operation is not empty")


@action(ops.COMPARE_PARAMS)
def compare_params(
    op: ops.CompareParamsOp,
    interpreter: Interpreter,
    params: list[Attribute],
    references: list[Attribute],
) -> None:
    if len(params) != len(references):
        raise silenceable(
            op, f"parameters have different payload lengths ({len(params)} vs {len(references)})"
        )
    predicate = ops.PREDICATE.keyword(op.predicate)
    for param, reference in zip(params, references):
        if not (isinstance(param, IntegerAttr) and isinstance(reference, IntegerAttr)):
            raise error(op.loc, "non-integer parameter value not expected")
        if not getattr(operator, predicate)(param.value, reference.value):
            raise silenceable(
                op, f"expected parameter to be '{predicate}' {reference.value}, got {param.value}"
            )


def _match(
    op: Operation, interpreter: Interpreter, matcher: Any, arguments: Sequence[Entities]
) -> list[Entities] | None:
    try:
        return interpreter.call(interpreter.sequence(op, matcher), arguments)
    except Silenceable:
        return None


@action(ops.COLLECT_MATCHING)
def collect_matching(
    op: ops.CollectMatchingOp, interpreter: Interpreter, roots: Payload
) -> list[Entities]:
    results: list[Entities] = [[] for _ in op.results]
    for candidate in [inner for root in roots for inner in root.walk_post_order()]:
        for result, found in zip(results, _match(op, interpreter, op.matcher, [[candidate]]) or ()):
            result += found
    return results


@action(ops.FOREACH_MATCH)
def foreach_match(
    op: ops.ForeachMatchOp, interpreter: Interpreter, roots: Payload, *forwarded: Entities
) -> list[Entities]:
    results: list[Entities] = [[] for _ in op.forwarded_outputs]
    rules: list[tuple[Any, Any]] = list(zip(op.matchers.items, op.actions.items))
    for root in roots:
        for candidate in root.walk_post_order()[: None if op.restrict_root else -1]:
            if not root.contains(candidate):
                continue  # an earlier action erased it
            for matcher, then in rules:
                matched = _match(op, interpreter, matcher, [[candidate], *forwarded])
                if matched is None:
                    continue
                for result, made in zip(
                    results, interpreter.call(interpreter.sequence(op, then), matched)
                ):
                    if len(made) != 1 and not op.flatten_results:
                        message = "an action yields other than one entity; set flatten_results"
                        raise error(op.loc, message)
                    result += made
                break
    return [roots, *results]
