"""Reads the sizes that an op of a script gives, as numbers or as values of the payload."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.transform.handles import ParamType
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import error
from pyopt.ir.elements import DenseArrayAttr
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import DYNAMIC, INDEX
from pyopt.passes.transform.interpreter import Entities, silenceable
from pyopt.syntax.index_lists import Index


def size_from(op: Operation, handle: Value, entity: object) -> Index:
    """A parameter's integer, or the one result of a payload op."""
    if isinstance(entity, IntegerAttr):
        return entity.value
    if not isinstance(entity, Operation):
        raise error(op.loc, "expected the parameter to be associated with an integer attribute")
    if entity.result_types != [INDEX]:
        message = "expected sizes to be produced by ops with a single index-type result"
        failure = silenceable(op, message).note(entity.loc, "size producer op")
        raise failure.note(handle.loc, "for this handle")
    return entity.result


def sizes_for(
    op: Operation, static: DenseArrayAttr, dynamic: Sequence[Entities], position: int = 0
) -> list[Index]:
    """The sizes in `static`, with the entity at `position` of one of `dynamic` in each hole."""
    given = iter(
        [size_from(op, h, entities[position]) for h, entities in zip(op.operands[1:], dynamic)]
    )
    return [next(given) if size == DYNAMIC else size for size in static.values]


def require_one_each(op: Operation, dynamic: Sequence[Entities]) -> None:
    for handle, entities in zip(op.operands[1:], dynamic):
        if len(entities) != 1 and isinstance(handle.type, ParamType):
            raise error(op.loc, "requires exactly one parameter associated")
        if len(entities) != 1:
            failure = silenceable(op, "handle must be mapped to exactly one payload op")
            raise failure.note(handle.loc, f"mapped to {len(entities)} payload ops")


def require_one_for_each_target(op: Operation, dynamic: Sequence[Entities], targets: int) -> None:
    for handle, entities in zip(op.operands[1:], dynamic):
        if len(entities) != targets:
            is_param = isinstance(handle.type, ParamType)
            noun = "parameter values" if is_param else "dynamic size-producing operations"
            message = f"expected as many {noun} ({len(entities)}) as target ops ({targets})"
            note = "for this parameter" if is_param else "for this handle"
            raise silenceable(op, message).note(handle.loc, note)


def numbers_for(op: Operation, static: DenseArrayAttr, dynamic: Sequence[Entities]) -> list[int]:
    require_one_each(op, dynamic)
    numbers = [constant_int(size) for size in sizes_for(op, static, dynamic)]
    if None in numbers:
        raise silenceable(op, "expected the payload op to be a constant")
    return [number for number in numbers if number is not None]
