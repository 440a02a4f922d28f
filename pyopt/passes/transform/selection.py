"""Runs the ops that make handles from handles."""

from __future__ import annotations

from pyopt.dialects.transform import selection as ops
from pyopt.ir.attributes import StringAttr
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import error
from pyopt.ir.interfaces import LoopLike
from pyopt.passes.transform.interpreter import Entities, Interpreter, Payload, action, silenceable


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
    if interface == "LinalgOp":
        from pyopt.dialects.linalg import StructuredOp

        return isinstance(op, StructuredOp)
    from pyopt.transforms.structured.tiling.interface import TILING

    return TILING.of(op) is not None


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
    op: ops.SplitHandleOp, interpreter: Interpreter, payload: Entities
) -> list[Entities]:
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
    op: ops.MergeHandlesOp, interpreter: Interpreter, *parts: Entities
) -> list[Entities]:
    merged = [target for part in parts for target in part]
    return [list(dict.fromkeys(merged)) if op.deduplicate else merged]


@action(ops.REPLICATE)
def replicate(
    op: Operation, interpreter: Interpreter, pattern: Payload, *parts: Entities
) -> list[Entities]:
    return [part * len(pattern) for part in parts]


@action(ops.SELECT)
def select(op: ops.SelectOp, interpreter: Interpreter, targets: Payload) -> list[Payload]:
    return [[target for target in targets if target.name == op.op_name.value]]


@action(ops.GET_PRODUCER)
def get_producer(
    op: ops.GetProducerOp, interpreter: Interpreter, targets: Payload
) -> list[Payload]:
    number = op.operand_number.value
    producers: Payload = []
    for target in targets:
        producer = target.operands[number].op if 0 <= number < len(target.operands) else None
        if producer is None:
            message = f"could not find a producer for operand number: {number} of {target.name}"
            raise silenceable(op, message).note(target.loc, "target op")
        producers.append(producer)
    return [producers]


@action(ops.GET_CONSUMERS)
def get_consumers(
    op: ops.GetConsumersOp, interpreter: Interpreter, targets: Payload
) -> list[Payload]:
    if not targets:
        return [[]]
    if len(targets) > 1:
        raise error(op.loc, "handle must be mapped to exactly one payload op")
    if not 0 <= op.result_number.value < len(targets[0].results):
        raise error(op.loc, "result number overflow")
    return [[user for user, _ in targets[0].results[op.result_number.value].uses()]]


@action(ops.GET_OPERAND)
@action(ops.GET_RESULT)
def get_values(op: ops.GetValuesOp, interpreter: Interpreter, targets: Payload) -> list[Entities]:
    picked: list[Value] = []
    for target in targets:
        values = target.operands if op.definition is ops.GET_OPERAND else target.results
        for position in op.raw_position_list.values:
            if not -len(values) <= position < len(values):
                message = f"position {'underflow' if position < 0 else 'overflow'} {position}"
                note = "while considering positions of this payload operation"
                raise silenceable(op, message).note(target.loc, note)
        positions = [position % len(values) for position in op.raw_position_list.values]
        if op.is_all or op.is_inverted:
            positions = [position for position in range(len(values)) if position not in positions]
        picked += [values[position] for position in positions]
    return [picked]


@action(ops.GET_DEFINING_OP)
def get_defining_op(op: Operation, interpreter: Interpreter, values: list[Value]) -> list[Payload]:
    for value in values:
        if value.op is None:
            message = "cannot get defining op of block argument"
            raise silenceable(op, message).note(value.loc, "target value")
    return [[value.op for value in values if value.op]]
