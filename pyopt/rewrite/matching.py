"""Lets a fold or pattern say which op it looks for, so that it is not called where there is none.

    @needs_operand_from(arith.SUBI)
    def add_back(op: BinaryOp) -> FoldResult:

This only saves time. The rule still makes its own tests, and is right without the decorator.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, TypeVar

from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.traits import CONSTANT, Trait

F = TypeVar("F", bound=Callable[..., Any])

# A kind of op, or `CONSTANT` for the constant ops of all dialects.
Producer = OpDef[Any] | Trait

NEEDED_PRODUCER: Final[dict[object, Producer]] = {}  # by rule


def needs_operand_from(producer: Producer) -> Callable[[F], F]:
    """The rule applies only if such an op defines one of the operands."""

    def declare(rule: F) -> F:
        NEEDED_PRODUCER[rule] = producer
        return rule

    return declare


def needs_constant_operand(rule: F) -> F:
    NEEDED_PRODUCER[rule] = CONSTANT
    return rule


def producers_of(op: Operation) -> set[Producer | None]:
    """A rule may apply to `op` if its entry in `NEEDED_PRODUCER`, or else None, is among these."""
    producers: set[Producer | None] = {None}
    for operand in op.operands:
        producer = operand.op
        if producer is not None:
            definition = producer.definition
            producers.add(CONSTANT if definition.is_constant else definition)
    return producers
