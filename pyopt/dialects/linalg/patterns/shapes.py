"""A size that one operand or user states spreads to all operands, so a peeled tile gets static."""

from __future__ import annotations

from pyopt.dialects import linalg, tensor
from pyopt.dialects.common.shape_casts import cast_to, knows_all_of, rebuild, sharper_source
from pyopt.dialects.linalg.structured import shapes_of
from pyopt.ir.core import Value
from pyopt.ir.patterns import benefit
from pyopt.ir.types import TensorType, Type
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter


def drop_empty_nest(op: linalg.StructuredOp, rewriter: Rewriter) -> PatternResult:
    """op on memrefs, of which one has no elements -> nothing"""
    return [] if not op.results and any(0 in shape for shape in shapes_of(op.operands)) else None


@linalg.SOFTMAX.pattern
def absorb_operand_casts(op: linalg.DestinationOp, rewriter: Rewriter) -> PatternResult:
    """op(cast(t)) -> cast(op(t)), where the cast only forgets"""
    operands = [sharper_source(value) or value for value in op.operands]
    if not op.results or operands == op.operands or not op.can_take(shapes_of(operands)):
        return None
    return _with_operands(op, operands, rewriter)


@tensor.CAST.pattern
@benefit(2)
def cast_into_output(op: tensor.CastOp, rewriter: Rewriter) -> PatternResult:
    """cast(op(outs t)) : ?xf32 to 4xf32 -> op(outs cast(t))"""
    nest, type = op.source.op, op.dest.type
    # In another block, the cast might promise a size only when that block runs.
    if not isinstance(nest, linalg.StructuredOp) or nest.parent is not op.parent:
        return None
    operands, position = list(nest.operands), len(nest.ins) + op.source.index
    shapes = shapes_of([*operands[:position], op.dest, *operands[position + 1 :]])
    if not knows_all_of(type, op.source.type) or not nest.can_take(shapes):
        return None
    operands[position] = cast_to(rewriter.before(nest), operands[position], type)
    rewriter.replace(nest, _with_operands(nest, operands, rewriter))
    return True


def spread_static_sizes(op: linalg.StructuredOp, rewriter: Rewriter) -> PatternResult:
    """op(a : 4x?, b : ?x8) -> op(cast a : 4x8, cast b : 4x8), for sizes that one loop runs over"""
    if not op.results or not all(map.is_projected_permutation for map in op.maps()):
        return None
    types = _spread_types(op, op.operands)
    if types == op.operand_types or not op.can_take(shapes_of(op.operands)):
        return None
    return _with_operands(op, _cast_each(op.operands, types, rewriter), rewriter)


def _spread_types(op: linalg.StructuredOp, operands: list[Value]) -> list[Type]:
    # `DYNAMIC` is below every size, so `max` finds a static one.
    extents = [max(sizes) for sizes in op.sizes_by_loop(shapes_of(operands))]
    return [
        value.type.with_shape([n for n in map.evaluate(extents) if n is not None])
        if isinstance(value.type, TensorType) and value.type.has_rank
        else value.type
        for map, value in zip(op.maps(), operands)
    ]


def _cast_each(values: list[Value], types: list[Type], rewriter: Rewriter) -> list[Value]:
    return [cast_to(rewriter, value, type) for value, type in zip(values, types)]


def _with_operands(
    op: linalg.DestinationOp, operands: list[Value], rewriter: Rewriter
) -> list[Value]:
    if isinstance(op, linalg.PrimitiveOp):  # whose verifier wants equal sizes written alike
        operands = _cast_each(operands, _spread_types(op, operands), rewriter)
    new = rebuild(rewriter, op, [output.type for output in operands[len(op.ins) :]])
    new.set_operands(operands)
    return _cast_each(list(new.results), op.result_types, rewriter)


for _definition in linalg.STRUCTURED_OPS:
    for _pattern in (drop_empty_nest, spread_static_sizes, absorb_operand_casts):
        _definition.pattern(_pattern)
