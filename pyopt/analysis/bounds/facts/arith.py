"""Integer arithmetic. An op that may wrap says nothing about its result."""

from __future__ import annotations

import operator
from collections.abc import Callable

from pyopt.analysis.bounds import FACTS, Bounds, Knowledge, Linear, Quantity
from pyopt.analysis.bounds.flow import choice_facts, min_max_facts
from pyopt.dialects import arith
from pyopt.ir.core import Operation, Value
from pyopt.ir.types import I1, bit_width

_EXACT: dict[object, Callable[[Linear, Linear], Linear]] = {
    arith.ADDI: operator.add,
    arith.SUBI: operator.sub,
    arith.MULI: operator.mul,
}


def _operands(op: Operation, bounds: Bounds) -> list[Linear]:
    return [bounds.of(operand) for operand in op.operands]


@FACTS.register(arith.ADDI, arith.SUBI, arith.MULI)
def wrapping(op: arith.WrappingOp, quantity: Quantity, bounds: Bounds) -> Knowledge:
    if not isinstance(quantity, Value):
        return None
    exact = _EXACT[op.definition](*_operands(op, bounds))
    return exact if op.overflow.has("nsw") else bounds.unwrapped(exact, quantity.type)


@FACTS.register(arith.FLOORDIVSI, arith.CEILDIVSI)
def rounded_quotient(op: Operation, quantity: Quantity, bounds: Bounds) -> Knowledge:
    if not isinstance(quantity, Value):
        return None
    lhs, rhs = _operands(op, bounds)
    return lhs // rhs if op.definition is arith.FLOORDIVSI else lhs.ceildiv(rhs)


@FACTS.register(arith.DIVSI, arith.DIVUI, arith.REMSI, arith.REMUI)
def division(op: Operation, quantity: Quantity, bounds: Bounds) -> Knowledge:
    """Signed and unsigned division agree with the affine kind where nothing is negative."""
    if not isinstance(quantity, Value):
        return None
    x, (lhs, rhs) = Linear.of(quantity), _operands(op, bounds)
    if not bounds.proves(rhs > 0):
        return None
    if bounds.proves(lhs >= 0):
        return lhs // rhs if op.definition in (arith.DIVSI, arith.DIVUI) else lhs % rhs
    if op.definition is arith.REMUI:
        return [x >= 0, x < rhs]
    return [x > rhs * -1, x < rhs] if op.definition is arith.REMSI else None


@FACTS.register(arith.MINSI, arith.MAXSI, arith.MINUI, arith.MAXUI)
def extreme(op: Operation, quantity: Quantity, bounds: Bounds) -> Knowledge:
    if not isinstance(quantity, Value):
        return None
    options = _operands(op, bounds)
    is_signed = op.definition in (arith.MINSI, arith.MAXSI)
    if not is_signed and not all(bounds.proves(option >= 0) for option in options):
        return None
    return min_max_facts(quantity, options, op.definition in (arith.MINSI, arith.MINUI), bounds)


@FACTS.register(arith.INDEX_CAST, arith.EXTSI, arith.TRUNCI, arith.INDEX_CASTUI, arith.EXTUI)
def cast(op: Operation, quantity: Quantity, bounds: Bounds) -> Knowledge:
    if not isinstance(quantity, Value):
        return bounds.dim(op.operands[0], quantity.position)
    source, width = bounds.of(op.operands[0]), bit_width(op.operands[0].type)
    if bit_width(quantity.type) < width:
        return source if bounds.fits(source, quantity.type) else None
    is_unsigned = op.definition in (arith.INDEX_CASTUI, arith.EXTUI)
    if is_unsigned and bit_width(quantity.type) > width and not bounds.proves(source >= 0):
        return [Linear.of(quantity) >= 0, Linear.of(quantity) < 1 << width]
    return source


@FACTS.register(arith.SELECT)
def select(op: Operation, quantity: Quantity, bounds: Bounds) -> Knowledge:
    condition, if_true, if_false = op.operands
    return choice_facts(op, quantity, if_true, if_false, bounds) if condition.type is I1 else None
