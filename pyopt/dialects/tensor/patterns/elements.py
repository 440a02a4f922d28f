"""New tensors get static sizes, and an element is taken from where it came from."""

from __future__ import annotations

from pyopt.dialects import arith, tensor
from pyopt.dialects.common.shape_casts import (
    absorb_tensor_casts,
    cast_source,
    knows_all_of,
    state_constant_sizes,
)
from pyopt.dialects.common.shapes import tensor_type
from pyopt.ir.effects import is_effect_free
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter

tensor.EMPTY.pattern(state_constant_sizes)
tensor.GENERATE.pattern(state_constant_sizes)
tensor.INSERT.pattern(absorb_tensor_casts)


@tensor.CAST.pattern
def cast_of_empty(op: tensor.CastOp, rewriter: Rewriter) -> PatternResult:
    """cast(empty(n)) : ?xf32 to 4xf32 -> empty() : 4xf32"""
    empty, type = op.source.defined_by(tensor.EMPTY), tensor_type(op.dest)
    if empty is None or not knows_all_of(type, op.source.type):
        return None
    sizes = [size for size, stated in zip(empty.result_sizes, type.shape) if stated == DYNAMIC]
    return rewriter.value(tensor.EMPTY, sizes, result=type)


@tensor.EXTRACT.pattern
def extract_from_cast(op: tensor.ExtractOp, rewriter: Rewriter) -> PatternResult:
    """extract cast(t)[i] -> extract t[i]"""
    source = cast_source(op.tensor)
    if source is None or not tensor_type(source).has_rank:
        return None
    return rewriter.update(op, tensor=source)


@tensor.EXTRACT.pattern
def extract_from_index_cast(op: tensor.ExtractOp, rewriter: Rewriter) -> PatternResult:
    """extract index_cast(t)[i] -> index_cast(extract t[i])"""
    cast = op.tensor.defined_by(arith.INDEX_CAST)
    if cast is None or not tensor_type(cast.operands[0]).has_rank:
        return None
    element = rewriter.value(tensor.EXTRACT, cast.operands[0], op.indices)
    return rewriter.value(arith.INDEX_CAST, element, result=op.result.type)


@tensor.EXTRACT.pattern
def extract_from_generate(op: tensor.ExtractOp, rewriter: Rewriter) -> PatternResult:
    """extract generate(f)[i] -> f(i), unless f reads memory, which may have changed since"""
    generate = op.tensor.defined_by(tensor.GENERATE)
    if generate is None or not is_effect_free(generate):
        return None
    body = generate.body.entry
    mapping = dict(zip(body.args, op.indices))
    for inner in body.ops[:-1]:
        rewriter.clone(inner, mapping)
    [element] = body.terminator.operands
    return mapping.get(element, element)
