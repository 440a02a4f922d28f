"""Reads the sizes that an op of a script gives, as numbers or as values of the payload."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation
from pyopt.ir.elements import DenseArrayAttr
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import DYNAMIC, INDEX
from pyopt.passes.transform.interpreter import Entities, silenceable
from pyopt.syntax.index_lists import Index


def size_from(op: Operation, entity: object) -> Index:
    """A parameter's integer, or the one result of a payload op."""
    if isinstance(entity, IntegerAttr):
        return entity.value
    if not isinstance(entity, Operation):
        raise silenceable(op, "expected the parameter to be associated with an integer attribute")
    if entity.result_types != [INDEX]:
        message = "expected sizes to be produced by ops with a single index-type result"
        raise silenceable(op, message).note(entity.loc, "size producer op")
    return entity.result


def sizes_for(
    op: Operation,
    static: DenseArrayAttr,
    dynamic: Sequence[Entities],
    target: int = 0,
    targets: int = 1,
) -> list[Index]:
    """Each of `dynamic` holds a size for each of the op's targets, or one for all of them."""
    for entities in dynamic:
        if len(entities) not in (1, targets):
            noun = (
                "dynamic size-producing operations"
                if entities and isinstance(entities[0], Operation)
                else "parameter values"
            )
            raise silenceable(
                op, f"expected as many {noun} ({len(entities)}) as target ops ({targets})"
            )
    given = iter([entities[target % len(entities)] for entities in dynamic])
    return [size_from(op, next(given)) if size == DYNAMIC else size for size in static.values]


def numbers_for(op: Operation, static: DenseArrayAttr, dynamic: Sequence[Entities]) -> list[int]:
    numbers = [constant_int(size) for size in sizes_for(op, static, dynamic)]
    if None in numbers:
        raise silenceable(op, "expected the payload op to be a constant")
    return [number for number in numbers if number is not None]
