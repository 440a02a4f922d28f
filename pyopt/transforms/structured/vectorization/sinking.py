"""Patterns that sink broadcasts and transposes below elementwise ops, and hoist extracts above.

(broadcast %a) + (broadcast %b)    ->    broadcast (%a + %b)
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.dialects import vector
from pyopt.dialects.common.shape_casts import rebuild
from pyopt.dialects.vector.common import POISON_INDEX
from pyopt.ir import dialects, traits
from pyopt.ir.constants import uniform, uniform_of
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import DEFINITIONS, OpDef
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import Type, VectorType, element_type, with_element
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter


def sink_patterns() -> PatternSet:
    patterns = PatternSet()
    for dialect in ("arith", "math"):
        dialects.load(dialect)
    elementwise = [
        kind
        for kind in DEFINITIONS.values()
        if traits.ELEMENTWISE in kind.traits and kind.dialect != "vector"
    ]
    patterns.add(*elementwise)(before_transposes)
    patterns.add(*elementwise)(before_broadcasts)
    patterns.add(vector.EXTRACT)(extract_of_elementwise)
    return patterns


def _like(op: Operation, operands: Sequence[Value], shape: Type, b: Rewriter) -> Value:
    type = with_element(shape, element_type(op.result.type))
    new: Operation = b.insert(op.definition.create(op.loc, operands, [type], op.attrs))
    return new.result


def _sink(op: Operation, kind: OpDef[Any], b: Rewriter) -> PatternResult:
    """Applies if each operand is a splat or comes from a `kind` op, all with one source shape."""
    if len(op.results) != 1 or not all(isinstance(t, VectorType) for t in op.operand_types):
        return None
    splats = {
        value: scalar
        for value in op.operands
        if isinstance(scalar := uniform_of(value), (IntegerAttr, FloatAttr))
    }
    movers = {value: mover for value in op.operands if (mover := value.defined_by(kind))}
    if not movers or {*movers, *splats} != {*op.operands}:
        return None
    first = next(iter(movers.values()))
    shape = first.operands[0].type
    for mover in movers.values():
        if (
            mover.attrs != first.attrs
            or with_element(mover.operands[0].type, element_type(shape)) is not shape
        ):
            return None
    operands: list[Value] = []
    for value in op.operands:
        splat = (
            uniform(with_element(shape, element_type(value.type)), splats[value])
            if value in splats
            else None
        )
        operands.append(b.constant(splat) if splat else movers[value].operands[0])
    inner = _like(op, operands, shape, b)
    moved: Operation = kind.create(op.loc, [inner], op.result_types, first.attrs)
    return b.insert(moved)


def before_transposes(op: Operation, b: Rewriter) -> PatternResult:
    """f(transpose(x), transpose(y)) -> transpose(f(x, y))"""
    return _sink(op, vector.TRANSPOSE, b)


def before_broadcasts(op: Operation, b: Rewriter) -> PatternResult:
    """f(broadcast(x), broadcast(y)) -> broadcast(f(x, y))"""
    return _sink(op, vector.BROADCAST, b)


def extract_of_elementwise(op: vector.ExtractOp, b: Rewriter) -> PatternResult:
    """extract(f(x, y)) -> f(extract(x), extract(y)), if nothing else uses f"""
    source = op.source.op
    if (
        source is None
        or not source.has(traits.ELEMENTWISE)
        or source.definition.dialect == "vector"
    ):
        return None
    if (
        len(source.results) != 1
        or not op.source.has_one_use()
        or op.dynamic_position
        or POISON_INDEX in op.static_position.values
    ):
        return None
    if not all(isinstance(type, VectorType) for type in source.operand_types):
        return None
    parts = [
        rebuild(
            b, op, [with_element(op.result.type, element_type(value.type))], source=value
        ).result
        for value in source.operands
    ]
    return _like(source, parts, op.result.type, b)
