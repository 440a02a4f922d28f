"""Concatenations get static types."""

from __future__ import annotations

from pyopt.dialects import tensor
from pyopt.dialects.common.shape_casts import (
    cast_to,
    knows_all_of,
    sharpen,
)
from pyopt.dialects.common.shapes import tensor_type
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter

# Concatenation


@tensor.CONCAT.pattern
def concat_of_one(op: tensor.ConcatOp, rewriter: Rewriter) -> PatternResult:
    """concat(t) -> cast(t)"""
    return cast_to(rewriter, op.inputs[0], op.result.type) if len(op.inputs) == 1 else None


@tensor.CONCAT.pattern
def share_input_sizes(op: tensor.ConcatOp, rewriter: Rewriter) -> PatternResult:
    """concat dim(0) (a : ?x4, b : ?x?) -> concat dim(0) (a, cast(b) : ?x4)"""
    shape, inputs = op.joined_shape, []
    for input in op.inputs:
        shape[op.dim.value] = tensor_type(input).shape[op.dim.value]
        inputs.append(cast_to(rewriter, input, tensor_type(input).with_shape(shape)))
    return inputs != op.inputs and rewriter.update(op, inputs=inputs)


@tensor.CONCAT.pattern
def sharpen_concat(op: tensor.ConcatOp, rewriter: Rewriter) -> PatternResult:
    """concat(a : 2, b : 3) : ? -> cast(concat(a, b) : 5)"""
    inferred = tensor_type(op.result).with_shape(op.joined_shape)
    return None if knows_all_of(op.result.type, inferred) else sharpen(rewriter, op, inferred)


# Padding
