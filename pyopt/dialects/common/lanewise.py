"""Ops that compute each lane of their results from the same lane of their operands.

A dialect's `meanings` module ties each such op to its function in `semantics`. Whatever needs the
op's value, the constant folder below or an interpreter, asks `lane_functions`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import repeat
from typing import Any, Final

from pyopt.dialects import ub
from pyopt.dialects.common.semantics import BrokenPromise, NoValue
from pyopt.ir.attributes import Attribute
from pyopt.ir.constants import constant_of, typed_constant, uniform
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.dialects import Interface
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.float_formats import FloatFormat
from pyopt.ir.numbers import FloatAttr, IntegerAttr, raw_scalar, scalar_attr
from pyopt.ir.twos_complement import to_signed
from pyopt.ir.types import (
    ComplexType,
    FloatType,
    IntegralType,
    ShapedType,
    Type,
    bit_width,
    element_type,
)
from pyopt.rewrite.matching import needs_constant_operand

# From one raw scalar for each operand to the raw scalar of one result. May raise `NoValue`.
LaneFunction = Callable[..., int]

MEANING: Final[Interface[Callable[[Any], Sequence[LaneFunction]]]] = Interface(
    "pyopt.dialects.{}.meanings"
)

# For an op that is just one function of `semantics` for each result, those functions.
SEMANTICS: Final[dict[OpDef[Any], Sequence[Callable[..., int]]]] = {}


def semantics_of(op: Operation) -> Sequence[Callable[..., int]]:
    return SEMANTICS.get(op.definition, ()) if MEANING.of(op) else ()


def lane_functions(op: Operation) -> Sequence[LaneFunction] | None:
    """One function for each result, if `op` works lane by lane."""
    meaning = MEANING.of(op)
    return meaning(op) if meaning else None


def format_of(type: Type) -> FloatFormat:
    element = element_type(type)
    assert isinstance(element, FloatType)
    return element.format


def _layout_of(type: Type) -> int | FloatFormat:
    """What `semantics` must know of the type's elements: a width or a float format."""
    return format_of(type) if isinstance(element_type(type), FloatType) else bit_width(type)


def computes(definition: OpDef[Any], *functions: Callable[..., int]) -> None:
    """Each result of the op is `function(*operands, layout of the first operand)`."""

    def bind(function: Callable[..., int], layout: int | FloatFormat) -> LaneFunction:
        return lambda *operands: function(*operands, layout)

    SEMANTICS[definition] = functions
    MEANING.register(definition)(
        lambda op: [bind(function, _layout_of(op.operands[0].type)) for function in functions]
    )


def converts(definition: OpDef[Any], function: Callable[[int, Any, Any], int]) -> None:
    """The op's result is `function(operand, its layout, the result's layout)`."""
    SEMANTICS[definition] = [function]

    @MEANING.register(definition)
    def meaning(op: Operation) -> list[LaneFunction]:
        source, target = _layout_of(op.operands[0].type), _layout_of(op.result.type)
        return [lambda operand: function(operand, source, target)]


def as_bit(predicate: Callable[..., bool]) -> Callable[..., int]:
    """`predicate` with an i1 for its answer."""
    return lambda *arguments: -predicate(*arguments)


# Folding


@needs_constant_operand
def fold_constants(op: Operation) -> list[Attribute] | None:
    """Poison if an operand is poison, and else the results on constant operands."""
    constants = list(map(constant_of, op.operands))
    if ub.POISON_ATTR in constants:
        return [ub.POISON_ATTR] * len(op.results)
    return fold_numbers(op) if all(constants) else None


@needs_constant_operand
def fold_numbers(op: Operation) -> list[Attribute] | None:
    """The results on constant operands, for the ops through which MLIR does not fold poison."""
    if not all(map(constant_of, op.operands)):
        return None
    return evaluate(lane_functions(op) or (), op.operands, op.result_types)


def evaluate(
    functions: Sequence[LaneFunction], operands: Sequence[Value], types: Sequence[Type]
) -> list[Attribute] | None:
    """A constant of each type, by the function for it; None if any lane has no known value."""
    columns = [lanes_of(typed_constant(operand)) for operand in operands]
    shaped = [type for type in types if isinstance(type, ShapedType)]
    if not all(columns) or not all(type.is_static for type in shaped):
        return None
    count = max(map(len, columns))
    rows = list(zip(*[repeat(lanes[0], count) if len(lanes) == 1 else lanes for lanes in columns]))
    try:
        return [
            _attribute(type, [_refined(function, row) for row in rows])
            for function, type in zip(functions, types)
        ]
    except NoValue:
        return None


def choose_lanes(select: Operation) -> list[Attribute] | None:
    """Fold a select whose condition and both values are constants of numbers."""
    if isinstance(element_type(select.result.type), ComplexType):
        return None
    return evaluate([_choose], select.operands, select.result_types)


def _choose(condition: int, if_true: int, if_false: int) -> int:
    return if_true if condition else if_false


def lanes_of(constant: Attribute | None) -> list[int]:
    """The raw scalars of a constant of numbers, of a splat only one; of anything else, none."""
    if isinstance(constant, (IntegerAttr, FloatAttr)):
        lanes = [raw_scalar(constant)]
    elif isinstance(constant, DenseElementsAttr):
        lanes = constant.scalars()
    else:
        return []
    element = element_type(constant.type)
    if isinstance(element, IntegralType) and element.signedness == "u":
        return [to_signed(lane, element.width) for lane in lanes]
    return lanes


def filled(type: Type, raw: int) -> Attribute | None:
    """The constant with the raw scalar in every lane; None if the shape is dynamic."""
    return uniform(type, scalar_attr(raw, element_type(type)))


def _refined(function: LaneFunction, operands: tuple[int, ...]) -> int:
    try:
        return function(*operands)
    except BrokenPromise as poison:
        return poison.without_flags


def _attribute(type: Type, lanes: list[int]) -> Attribute:
    if isinstance(type, ShapedType):
        return DenseElementsAttr.of_scalars(type, lanes)
    return scalar_attr(lanes[0], type)
