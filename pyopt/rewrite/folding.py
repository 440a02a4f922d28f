"""Folds: rules that make no op, and answer with what exists already or with a constant.

A fold is `(op) -> FoldResult`. It returns None if it does not apply; a value or an attribute for
the op's one result; a list of those for several; or the op itself, if it changed it in place.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from pyopt.ir import dialects, traits
from pyopt.ir.attributes import Attribute
from pyopt.ir.constants import constant_of
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.locations import Location
from pyopt.ir.types import Type
from pyopt.rewrite.matching import Rule, needs_constant_operand

Folded = Value | Attribute
FoldResult = Folded | Sequence[Folded] | Operation | None


def load_rules(definition: OpDef[Any]) -> None:
    """Import the folds and patterns of the op's dialect."""
    if not definition.has_loaded_rules:
        definition.has_loaded_rules = True
        dialects.load(definition.dialect, "pyopt.dialects.{}.folds")
        dialects.load(definition.dialect, "pyopt.dialects.{}.patterns")
        definition.folds += [fold for trait, fold in _TRAIT_FOLDS if trait in definition.traits]


def fold(op: Operation) -> Sequence[Folded] | None:
    """What `op`'s results fold to: None if nothing, and empty if it changed in place."""
    load_rules(op.definition)
    return try_folds(op, op.definition.folds)


def try_folds(op: Operation, rules: Sequence[Rule]) -> Sequence[Folded] | None:
    """`fold`, with only these rules."""
    for rule in rules:
        folded = rule(op)
        if folded is None:
            continue
        if folded is op:
            return []
        if isinstance(folded, (Value, Attribute)):
            # A value can use itself in a graph region or in dead code.
            return None if folded is op.results[0] else [folded]
        return list(folded)
    return None


def materialize(dialect: str, attr: Attribute, type: Type, loc: Location) -> Operation | None:
    """A detached constant op, of `dialect`; most leave that to arith."""
    if dialect not in dialects.MATERIALIZERS:
        dialect = "arith"
        dialects.load(dialect)
    return dialects.MATERIALIZERS[dialect](attr, type, loc)


@needs_constant_operand
def _constants_last(op: Operation) -> FoldResult:
    """c + x -> x + c"""
    if len(op.operands) == 2 and constant_of(op.operands[0]) is None:
        return None
    variables = [value for value in op.operands if constant_of(value) is None]
    if variables == op.operands[: len(variables)]:
        return None
    op.set_operands(variables + [value for value in op.operands if value not in variables])
    return op


def _idempotent(op: Operation) -> FoldResult:
    """f(f(x)) -> f(x), and f(x, x) -> x"""
    first = op.operands[0]
    repeats = first is op.operands[1] if len(op.operands) == 2 else first.defined_by(op.definition)
    return first if repeats else None


def _involution(op: Operation) -> FoldResult:
    """f(f(x)) -> x"""
    inner: Operation | None = op.operands[0].defined_by(op.definition)
    return inner.operands[0] if inner else None


_TRAIT_FOLDS: Final = [
    (traits.COMMUTATIVE, _constants_last),
    (traits.IDEMPOTENT, _idempotent),
    (traits.INVOLUTION, _involution),
]
