"""Runs the ops that make handles from handles."""

from __future__ import annotations

from pyopt.dialects.transform import selection as ops
from pyopt.ir.attributes import StringAttr
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Diagnostic, error
from pyopt.ir.interfaces import DestinationStyle, LoopLike
from pyopt.passes.transform.interpreter import Interpreter, Payload, action, silenceable


@action(ops.MATCH)
def match(op: ops.MatchOp, interpreter: Interpreter, roots: Payload) -> list[Payload]:
    if len(roots) != 1:
        raise error(op.loc, "requires exactly one target handle")
    return [[candidate for candidate in roots[0].walk_post_order() if _matches(op, candidate)]]


def _matches(op: ops.MatchOp, candidate: Operation) -> bool:
    if op.ops and StringAttr.get(candidate.name) not in op.ops.items:
        return False
    if op.interface and not _implements(candidate, ops.INTERFACE.keyword(op.interface)):
        return False
    if op.op_attrs and not op.op_attrs.entries.items() <= candidate.attrs.items():
        return False
    if op.filter_result_type and candidate.result_types != [op.filter_result_type]:
        return False
    if op.filter_operand_types is None:
        return True
    wanted = list(op.filter_operand_types.items)
    if len(wanted) == 1:
        return all(type is wanted[0] for type in candidate.operand_types)
    return list(candidate.operand_types) == wanted


def _implements(op: Operation, interface: str) -> bool:
    if interface == "LoopLikeInterface":
        return isinstance(op, LoopLike)
    is_linalg = op.definition.dialect == "linalg" and isinstance(op, DestinationStyle)
    return is_linalg and (interface == "TilingInterface" or bool(op.regions))


@action(ops.GET_PARENT)
def get_parent(op: ops.GetParentOp, interpreter: Interpreter, targets: Payload) -> list[Payload]:
    parents: Payload = []
    for target in targets:
        fitting = [
            ancestor
            for ancestor in target.ancestors()
            if (ancestor.definition.is_isolated or not op.isolated_from_above)
            and (op.op_name is None or ancestor.name == op.op_name.value)
        ]
        if len(fitting) >= op.nth_parent.value:
            parents.append(fitting[op.nth_parent.value - 1])
        elif op.allow_empty_results:
            break
        else:
            failure = silenceable(op, "could not find a parent op that matches all requirements")
            raise failure.note(target.loc, "target op")
    return [list(dict.fromkeys(parents)) if op.deduplicate else parents]


@action(ops.CAST)
def cast(op: Operation, interpreter: Interpreter, payload: Payload) -> list[Payload]:
    return [payload]


@action(ops.SPLIT_HANDLE)
def split_handle(
    op: ops.SplitHandleOp, interpreter: Interpreter, payload: Payload
) -> list[Payload]:
    count = len(op.results)
    may_be_short = not op.fail_on_payload_too_small.value or (
        op.pass_through_empty_handle.value and not payload
    )
    is_too_long = len(payload) > count and not op.overflow_result
    is_too_short = len(payload) < count and not may_be_short
    if is_too_long or is_too_short:
        raise silenceable(
            op,
            f"handle expected to contain {count} payloads but it contains {len(payload)} payloads",
        )
    parts = [payload[index : index + 1] for index in range(count)]
    if op.overflow_result:
        parts[op.overflow_result.value] += payload[count:]
    return parts


@action(ops.MERGE_HANDLES)
def merge_handles(
    op: ops.MergeHandlesOp, interpreter: Interpreter, *parts: Payload
) -> list[Payload]:
    merged = [target for part in parts for target in part]
    return [list(dict.fromkeys(merged)) if op.deduplicate else merged]


@action(ops.EMIT_REMARK_AT)
def emit_remark_at(op: ops.EmitRemarkOp, interpreter: Interpreter, targets: Payload) -> None:
    for target in targets:
        interpreter.context.emit(Diagnostic("remark", target.loc, op.message.value))
