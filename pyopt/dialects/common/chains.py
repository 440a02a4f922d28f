"""Chains of ops that each make a new version of a vector, tensor or composite."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Final, TypeVar

from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef

O = TypeVar("O", bound=Operation)  # noqa: E741

# How far a rule looks back along a chain, so that a long one takes linear time and a cycle ends.
MAX_LOOK_BACK: Final = 128


def updates(value: Value, definition: OpDef[O], before: Callable[[O], Value]) -> Iterator[O]:
    """The op of that kind that defines `value`, the one that defines its `before`, and so on."""
    for _ in range(MAX_LOOK_BACK):
        op = value.defined_by(definition)
        if op is None:
            return
        yield op
        value = before(op)
