"""Computes a `dim` of an op's result from that op's operands.

    %r = linalg.matmul ins(%a, %b) outs(%c)
    %n = tensor.dim %r, %c1                    ->    %n = tensor.dim %b, %c1

The `dim` then no longer keeps the op alive after tiling or fusion.
"""

from __future__ import annotations

from typing import Final

from pyopt.dialects import affine, linalg, memref, scf, tensor
from pyopt.dialects.common.reassociation import Collapsing
from pyopt.dialects.common.shape_casts import size_of
from pyopt.dialects.common.shapes import DimLike, Sized, shaped_type
from pyopt.dialects.linalg.structured import shape_of
from pyopt.ir.core import Operation, Value
from pyopt.ir.interfaces import DestinationStyle
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import DYNAMIC, TensorType
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index
from pyopt.transforms.conversion.expansion.indexing import compute, keep_apply_valid, product, total


def result_size(b: Builder, result: Value, axis: int) -> Index | None:
    """A size of a ranked result, in terms of its op's operands. None if that is not known."""
    op, stated = result.op, shaped_type(result).shape[axis]
    if stated != DYNAMIC:
        return stated
    if isinstance(op, linalg.StructuredOp):
        return _size_of_output(b, op, result.index, axis)
    if isinstance(op, linalg.SoftmaxOp):
        return size_of(b, op.input, axis)
    if isinstance(op, linalg.PackOp):
        return _packed_size(b, op, axis)
    if isinstance(op, tensor.PadOp):
        low, high = op.mixed_low[axis], op.mixed_high[axis]
        return total(b, [low, high, size_of(b, op.source, axis)])
    if isinstance(op, tensor.ConcatOp):
        inputs = op.inputs if axis == op.dim.value else op.inputs[:1]
        return total(b, [size_of(b, input, axis) for input in inputs])
    if isinstance(op, Collapsing):
        return product(b, [size_of(b, op.src, dim) for dim in op.groups[axis]])
    if isinstance(op, Sized):
        return op.result_sizes[axis]
    if isinstance(op, DestinationStyle):
        tensors = [init for init in op.destinations if isinstance(init.type, TensorType)]
        return size_of(b, tensors[result.index], axis)
    return None


def _size_of_output(b: Builder, op: linalg.StructuredOp, output: int, axis: int) -> Index:
    """The extent of the loop along that axis, from the first operand that the loop runs over."""
    loop = op.maps()[len(op.ins) + output].dim_positions()[axis]
    if loop is None:
        return size_of(b, op.destinations[output], axis)
    axes = [[(value, dim) for dim in range(len(shape_of(value)))] for value in op.operands]
    return size_of(b, *op.sizes_by_loop(axes)[loop][0])


def _packed_size(b: Builder, op: linalg.PackOp, axis: int) -> Index:
    if axis >= len(op.outer_order):
        return op.tiles[axis - len(op.outer_order)]
    dim = op.outer_order[axis]
    tile = dict(zip(op.tiled_dims, op.tiles)).get(dim, 1)
    return compute(b, lambda size, tile: size.ceildiv(tile), size_of(b, op.source, dim), tile)


RESOLVE_RESULT_DIMS: Final = PatternSet({affine.APPLY: [keep_apply_valid]})


@RESOLVE_RESULT_DIMS.add(tensor.DIM, memref.DIM)
def dim_of_result(op: DimLike, b: Rewriter) -> PatternResult:
    if op.dimension is None or not shaped_type(op.source).has_rank:
        return None
    size = result_size(b, _first_insertion(op.source, b), op.dimension)
    return None if size is None else b.index(size)


def _first_insertion(value: Value, rewriter: Rewriter) -> Value:
    """A chain of `insert_slice` ops keeps its sizes, so one rewrite may pass all of it.

    The dims on the way go along, or each would walk the chain again.
    """
    dims: list[Operation] = []
    while (op := value.defined_by(tensor.INSERT_SLICE)) and op.dest.defined_by(tensor.INSERT_SLICE):
        dims += [user for user in value.users if user.definition is tensor.DIM]
        value = op.dest
    for dim in dims:
        rewriter.update(dim, source=value)
    return value


@RESOLVE_RESULT_DIMS.add(tensor.DIM)
def dim_of_shared_output(op: DimLike, b: Rewriter) -> PatternResult:
    """Inside an `scf.forall`, a shared output has the sizes of its initial value."""
    loop = op.source.block.parent_op
    if op.source.op is not None or not isinstance(loop, scf.ForallOp):
        return None
    return b.update(op, source=loop.outputs[op.source.index - len(loop.induction_vars)])
