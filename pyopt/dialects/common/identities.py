"""Folds for the algebraic laws that integer ops of any dialect obey, on scalars and splats."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pyopt.dialects.common.lanewise import filled, fold_constants
from pyopt.ir.constants import uniform_int
from pyopt.ir.core import Value
from pyopt.ir.definition import OpDef
from pyopt.ir.twos_complement import to_unsigned
from pyopt.ir.types import bit_width
from pyopt.rewrite.folding import FoldResult
from pyopt.rewrite.matching import needs_constant_operand

Fold = Callable[[Any], FoldResult]
# A number, or how to find it from the width, as for the least signed value.
Number = int | Callable[[int], int]


def equals(value: Value, number: Number) -> bool:
    """Whether every lane of `value` is known to have the bits of `number`."""
    found = uniform_int(value)
    if found is None:
        return False
    width = bit_width(value.type)
    return to_unsigned(found - (number(width) if callable(number) else number), width) == 0


def neutral(number: Number) -> Fold:
    """f(x, number) -> x"""
    return needs_constant_operand(
        lambda op: op.operands[0] if equals(op.operands[1], number) else None
    )


def absorbing(number: Number) -> Fold:
    """f(x, number) -> number"""
    return needs_constant_operand(
        lambda op: op.operands[1] if equals(op.operands[1], number) else None
    )


def zero_for(number: Number) -> Fold:
    """f(x, number) -> 0"""
    return needs_constant_operand(
        lambda op: filled(op.result.type, 0) if equals(op.operands[1], number) else None
    )


def for_equal_operands(number: int) -> Fold:
    """f(x, x) -> number"""
    return lambda op: filled(op.result.type, number) if op.operands[0] is op.operands[1] else None


def add_folds(laws: Mapping[OpDef[Any], Sequence[Fold]], last: Fold = fold_constants) -> None:
    """Give each lanewise op its laws as folds, and after them the folding of constants."""
    for definition, folds in laws.items():
        definition.folds += [*folds, last]
