"""Rewrites named linalg ops, and elementwise ops on tensors, as `linalg.generic`.

    %r = arith.addf %a, %b : tensor<?xf32>
->
    %r = linalg.generic {...} ins(%a, %b) outs(%a) {
    ^bb0(%x: f32, %y: f32, %out: f32):
      %sum = arith.addf %x, %y : f32
      linalg.yield %sum : f32
    }
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from pyopt.dialects import arith, linalg, tensor
from pyopt.dialects.common.shape_casts import size_of
from pyopt.dialects.common.shapes import tensor_type
from pyopt.dialects.linalg.generic import ITERATOR_TYPE
from pyopt.dialects.linalg.structured import scalar_type, shape_of
from pyopt.ir import traits
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.core import Block, Operation, Region, Value, types_of
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import DYNAMIC, TensorType
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.context import Context, NotApplicable
from pyopt.rewrite.conversion import apply_conversion
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter


def make_generic(
    b: Builder,
    ins: Sequence[Value],
    outs: Sequence[Value],
    maps: Sequence[AffineMap],
    iterators: Sequence[str],
    body: Region,
) -> linalg.GenericOp:
    return b.create(
        linalg.GENERIC,
        ins,
        outs,
        indexing_maps=ArrayAttr.get(maps),
        iterator_types=ArrayAttr.get(map(ITERATOR_TYPE.get, iterators)),
        result_tensors=[type for type in types_of(outs) if isinstance(type, TensorType)],
        region=body,
    )


def generalize(op: linalg.StructuredOp, rewriter: Rewriter) -> linalg.GenericOp:
    """Replace a named op by the `linalg.generic` that it stands for. A generic stays."""
    if isinstance(op, linalg.GenericOp):
        return op
    maps, iterators = op.maps(), op.iterators()
    new = make_generic(
        rewriter.before(op), op.ins, op.destinations, maps, iterators, op.region.take()
    )
    rewriter.replace(op, new)
    return new


GENERALIZE: Final = PatternSet()


@GENERALIZE.add(*linalg.STRUCTURED_OPS)
def generalize_named_op(op: linalg.StructuredOp, rewriter: Rewriter) -> PatternResult:
    return generalize(op, rewriter) is not op


def convert_elementwise_to_linalg(root: Operation, context: Context) -> None:
    kinds = {op.definition for op in root.walk() if _is_elementwise_on_tensors(op)}
    apply_conversion(root, context, {kind: [elementwise_as_generic] for kind in kinds})


def _is_elementwise_on_tensors(op: Operation) -> bool:
    return op.has(traits.ELEMENTWISE) and any(isinstance(t, TensorType) for t in op.operand_types)


def elementwise_as_generic(op: Operation, b: Rewriter) -> PatternResult:
    if not _is_elementwise_on_tensors(op):
        return None
    tensors = [value for value in op.operands + op.results if isinstance(value.type, TensorType)]
    if not all(tensor_type(value).has_rank for value in tensors):
        raise NotApplicable("a tensor has no rank")
    picks_whole = isinstance(op, arith.SelectOp) and op.condition not in tensors
    if picks_whole and not tensor_type(op.result).is_static:
        raise NotApplicable("it picks a whole tensor, and the two may differ in size")
    rank = tensor_type(tensors[0]).rank
    outs = [_destination(b, tensor_type(result), op.operands, tensors[0]) for result in op.results]
    values = op.operands + outs
    maps = [AffineMap.minor_identity(rank, len(shape_of(value))) for value in values]
    body = Block([scalar_type(value) for value in values], op.loc)
    new = make_generic(b, op.operands, outs, maps, ["parallel"] * rank, Region(body))
    scalars = [scalar_type(result) for result in op.results]
    inner = op.definition.create(op.loc, body.args[: len(op.operands)], scalars, op.attrs)
    b.at_end(body).create(linalg.YIELD, b.insert(inner).results)
    return new


def _destination(b: Builder, type: TensorType, operands: list[Value], model: Value) -> Value:
    """An operand of that type, or else an empty tensor with the sizes of `model`."""
    for operand in operands:
        if operand.type is type:
            return operand
    sizes = [b.index(size_of(b, model, axis)) for axis, n in enumerate(type.shape) if n == DYNAMIC]
    return b.value(tensor.EMPTY, sizes, result=type)
