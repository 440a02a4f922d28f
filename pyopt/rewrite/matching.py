"""Lets a fold or pattern say which op it looks for, so that it is not called where there is none.

    @needs_operand_from(arith.SUBI)
    def add_back(op: BinaryOp) -> FoldResult:

This only saves time. The rule still makes its own tests, and is right without the decorator.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final, TypeVar

from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.traits import CONSTANT, Trait

F = TypeVar("F", bound=Callable[..., Any])
Rule = Callable[..., Any]

# A kind of op, a class of ops, or `CONSTANT` for the constant ops of all dialects.
Producer = OpDef[Any] | type[Operation] | Trait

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


class Rules:
    """Those of an op's folds and patterns that may apply, if its operands have some `producers`."""

    def __init__(
        self,
        all_folds: Sequence[Rule],
        all_patterns: Sequence[Rule],
        producers: frozenset[object] = frozenset([None]),
    ) -> None:
        self.all_folds = all_folds
        self.all_patterns = all_patterns
        self.producers = producers
        self.folds = [rule for rule in all_folds if NEEDED_PRODUCER.get(rule) in producers]
        self.patterns = [rule for rule in all_patterns if NEEDED_PRODUCER.get(rule) in producers]
        self.has_all = len(self.folds) + len(self.patterns) == len(all_folds) + len(all_patterns)
        self.with_producer: dict[OpDef[Any], Rules] = {}

    def for_operands(self, op: Operation) -> Rules:
        rules = self
        if self.has_all:
            return rules
        for operand in op.operands:
            producer = operand.op
            if producer is not None:
                definition = producer.definition
                rules = rules.with_producer.get(definition) or rules._add_producer(definition)
        return rules

    def _add_producer(self, definition: OpDef[Any]) -> Rules:
        kinds = {definition, *definition.kind.__mro__, *definition.traits}
        more = Rules(self.all_folds, self.all_patterns, self.producers | kinds)
        is_same = more.folds == self.folds and more.patterns == self.patterns
        self.with_producer[definition] = self if is_same else more
        return self.with_producer[definition]
