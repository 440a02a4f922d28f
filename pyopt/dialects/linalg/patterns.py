"""Canonicalization patterns of linalg: those that make a peeled tile static, and drop idle ops."""

from __future__ import annotations

from pyopt.dialects import linalg, tensor
from pyopt.dialects.linalg.structured import STRUCTURED_OPS, shape_of
from pyopt.dialects.shape_casts import absorb_tensor_casts, cast_to, knows_all_of, rebuild
from pyopt.ir.core import Value
from pyopt.ir.types import DYNAMIC, TensorType, Type, compatible_shapes
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter


def drop_empty_nest(op: linalg.StructuredOp, rewriter: Rewriter) -> PatternResult:
    """op on memrefs, with a loop that never runs -> nothing"""
    return [] if not op.results and 0 in op.loop_sizes() else None


def spread_static_sizes(op: linalg.StructuredOp, rewriter: Rewriter) -> PatternResult:
    """op(a : 4x?, b : ?x8) -> op(cast a : 4x8, cast b : 4x8), for sizes that one loop runs over"""
    maps = op.maps()
    if not op.results or not all(map.is_projected_permutation for map in maps):
        return None
    known: dict[int | None, int] = {}
    for map, operand in zip(maps, op.operands):
        for loop, size in zip(map.dim_positions(), shape_of(operand)):
            if size != DYNAMIC and known.setdefault(loop, size) != size:
                return None
    types = [
        type.with_shape([known.get(loop, DYNAMIC) for loop in map.dim_positions()])
        if isinstance(type, TensorType) and type.has_rank
        else type
        for map, type in zip(maps, op.operand_types)
    ]
    return None if types == op.operand_types else _with_operand_types(op, types, rewriter)


def adopt_result_cast(op: linalg.StructuredOp, rewriter: Rewriter) -> PatternResult:
    """cast(op(outs t)) : ?xf32 to 4xf32 -> op(outs cast(t))"""
    types = op.operand_types
    for position, result in enumerate(op.results, len(op.ins)):
        for user in result.users:
            is_sure = user.definition is tensor.CAST and user.parent is op.parent
            if is_sure and knows_all_of(user.result.type, types[position]):
                types[position] = user.result.type
    return None if types == op.operand_types else _with_operand_types(op, types, rewriter)


def _with_operand_types(
    op: linalg.StructuredOp, types: list[Type], rewriter: Rewriter
) -> list[Value]:
    operands = [cast_to(rewriter, value, type) for value, type in zip(op.operands, types)]
    new = rebuild(rewriter, op, types[len(op.ins) :])
    new.set_operands(operands)
    return [cast_to(rewriter, result, type) for result, type in zip(new.results, op.result_types)]


for _definition in STRUCTURED_OPS:
    _definition.pattern(drop_empty_nest)
    if not issubclass(_definition.kind, linalg.PrimitiveOp):  # their shapes must agree exactly
        _definition.pattern(absorb_tensor_casts)
        _definition.pattern(adopt_result_cast)
    _definition.pattern(spread_static_sizes)


@linalg.GENERIC.pattern
@linalg.BROADCAST.pattern
@linalg.COPY.pattern
def drop_identity(op: linalg.StructuredOp, rewriter: Rewriter) -> PatternResult:
    """op(ins a, outs b) { yield a } -> a, and nothing if a is the memref b"""
    maps, body = op.maps(), op.region.entry
    if len(set(maps)) != 1 or not maps[0].is_permutation or body.first is not body.last:
        return None
    yielded = body.terminator.operands
    if not all(value in body.args for value in yielded):
        return None
    sources = [op.operands[value.index] for value in yielded]
    if not op.results:
        return [] if sources == op.destinations else None
    if op.definition is linalg.COPY and sources != op.destinations:
        return None  # a copy between tensors steers bufferization
    if not all(_is_castable(value.type, type) for value, type in zip(sources, op.result_types)):
        return None
    return [cast_to(rewriter, value, type) for value, type in zip(sources, op.result_types)]


def _is_castable(source: Type, target: Type) -> bool:
    return isinstance(source, TensorType) and compatible_shapes(source, target)


@linalg.TRANSPOSE.pattern
def merge_transposes(op: linalg.TransposeOp, rewriter: Rewriter) -> PatternResult:
    """transpose(transpose(t, p), q) -> transpose(t, p after q)"""
    inner = op.input.defined_by(linalg.TRANSPOSE)
    if inner is None:
        return None
    order = [inner.permutation.values[axis] for axis in op.permutation.values]
    return rewriter.update(op, input=inner.input, permutation=order)


@tensor.EXTRACT.pattern
def extract_from_fill(op: tensor.ExtractOp, rewriter: Rewriter) -> PatternResult:
    """extract fill(x)[i] -> x"""
    fill = op.tensor.defined_by(linalg.FILL)
    return fill.operands[0] if fill else None
