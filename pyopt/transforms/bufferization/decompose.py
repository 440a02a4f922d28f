"""Decomposes the tensor ops that cannot be bufferized directly into ops that can.

%r = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %d
    ->    %r = tensor.generate { ^bb0(%i): yield %p[%i floordiv 4, %i mod 4] }
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

from pyopt.dialects import arith, linalg, scf, tensor, ub
from pyopt.dialects.common.shape_casts import size_of
from pyopt.dialects.common.shapes import tensor_type
from pyopt.dialects.scf.build import end_with, make_for, make_if
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.types import DYNAMIC, INDEX, IntegerType, TensorType, Type
from pyopt.rewrite.context import Context
from pyopt.rewrite.conversion import apply_conversion
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index
from pyopt.transforms.conversion.expansion.to_generic import convert_elementwise_to_linalg


def decompose_unbufferizable(root: Operation, context: Context) -> None:
    patterns: dict[OpDef[Any], list[Callable[..., Value | None]]] = {
        linalg.PACK: [_pack],
        linalg.UNPACK: [_unpack],
        tensor.BITCAST: [_bitcast],
        tensor.GATHER: [_gather],
        tensor.SCATTER: [_scatter],
        ub.POISON: [_poison],
    }
    apply_conversion(root, context, patterns)
    convert_elementwise_to_linalg(root, context)


def _generate(
    type: TensorType,
    size: Callable[[int], Index],
    element: Callable[[list[Value]], Value],
    rewriter: Rewriter,
) -> Value:
    """A `tensor.generate`. `size(axis)` gives each dynamic size."""
    sizes = [rewriter.index(size(axis)) for axis, n in enumerate(type.shape) if n == DYNAMIC]
    body = Block([INDEX] * type.rank, rewriter.loc)
    result = rewriter.value(tensor.GENERATE, sizes, body=Region(body), result=type)
    with rewriter.insertion_guard():
        rewriter.at_end(body)
        rewriter.create(tensor.YIELD, element(list(body.args)))
    return result


def _pack(op: linalg.PackOp, rewriter: Rewriter) -> Value:
    rank, padding = tensor_type(op.source).rank, op.padding_value

    def element(position: list[Value]) -> Value:
        indices = [position[op.outer_order.index(axis)] for axis in range(rank)]
        for axis, tile, inner in zip(op.tiled_dims, op.tiles, position[rank:]):
            start = rewriter.value(arith.MULI, indices[axis], rewriter.index(tile))
            indices[axis] = rewriter.value(arith.ADDI, start, inner)
        if padding is None or not op.tiled_dims:
            return rewriter.value(tensor.EXTRACT, op.source, indices)
        ends = {axis: rewriter.index(size_of(rewriter, op.source, axis)) for axis in op.tiled_dims}
        tests = [
            rewriter.value(arith.CMPI, indices[a], end, predicate="ult") for a, end in ends.items()
        ]
        choice = make_if(
            rewriter, reduce(partial(rewriter.value, arith.ANDI), tests), [padding.type]
        )
        with rewriter.insertion_guard():
            inside = rewriter.at_end(choice.then_block).value(tensor.EXTRACT, op.source, indices)
        end_with(rewriter, choice.then_block, [inside])
        end_with(rewriter, choice.else_region.entry, [padding])
        return choice.result

    return _generate(tensor_type(op.result), partial(size_of, rewriter, op.dest), element, rewriter)


def _unpack(op: linalg.UnPackOp, rewriter: Rewriter) -> Value:
    def element(position: list[Value]) -> Value:
        inner: list[Value] = []
        for axis, tile in zip(op.tiled_dims, map(rewriter.index, op.tiles)):
            inner.append(rewriter.value(arith.REMUI, position[axis], tile))
            position[axis] = rewriter.value(arith.DIVUI, position[axis], tile)
        outer = [position[axis] for axis in op.outer_order]
        return rewriter.value(tensor.EXTRACT, op.source, outer + inner)

    return _generate(tensor_type(op.result), partial(size_of, rewriter, op.dest), element, rewriter)


def _bitcast(op: tensor.BitcastOp, rewriter: Rewriter) -> Value | None:
    type = tensor_type(op.dest)
    if not type.has_rank or not all(
        _is_signless(tensor_type(v).element) for v in (op.source, op.dest)
    ):
        return None

    def element(position: list[Value]) -> Value:
        scalar = rewriter.value(tensor.EXTRACT, op.source, position)
        return rewriter.insert(arith.BITCAST.create(op.loc, [scalar], [type.element])).result

    return _generate(type, partial(size_of, rewriter, op.source), element, rewriter)


def _is_signless(type: Type) -> bool:
    return not isinstance(type, IntegerType) or type is IntegerType.get(type.width)


def _poison(op: Operation, rewriter: Rewriter) -> Value | None:
    type = op.result.type
    is_static = isinstance(type, TensorType) and type.is_static
    return rewriter.value(tensor.EMPTY, result=type) if is_static else None


def _gather(op: tensor.GatherOp, rewriter: Rewriter) -> Value:
    type, dims = tensor_type(op.result), op.gather_dims.values
    batch, axes = (
        tensor_type(op.indices).rank - 1,
        _sliced_axes(op.source, op.indices, op.result, dims),
    )

    def size(axis: int) -> Index:
        if axis < batch:
            return size_of(rewriter, op.indices, axis)
        return size_of(rewriter, op.source, axes[axis - batch])

    def element(position: list[Value]) -> Value:
        indices = _position_in_whole(position, op.indices, axes, dims, rewriter)
        return rewriter.value(tensor.EXTRACT, op.source, indices)

    return _generate(type, size, element, rewriter)


def _scatter(op: tensor.ScatterOp, rewriter: Rewriter) -> Value:
    dims = op.scatter_dims.values
    axes = _sliced_axes(op.dest, op.indices, op.source, dims)

    def insert_all(dest: Value, position: list[Value]) -> Value:
        if len(position) == tensor_type(op.source).rank:
            indices = _position_in_whole(position, op.indices, axes, dims, rewriter)
            scalar = rewriter.value(tensor.EXTRACT, op.source, position)
            return rewriter.value(tensor.INSERT, scalar, dest, indices)
        loop = make_for(
            rewriter, scf.Range(0, size_of(rewriter, op.source, len(position)), 1), [dest]
        )
        with rewriter.insertion_guard():
            rewriter.at_end(loop.body)
            end_with(
                rewriter,
                loop.body,
                [insert_all(loop.iter_args[0], [*position, loop.induction_var])],
            )
        return loop.result

    return insert_all(op.dest, [])


def _sliced_axes(whole: Value, indices: Value, slices: Value, dims: Sequence[int]) -> list[int]:
    """The dimensions of `whole` that `slices` has after those of the batch."""
    rank = tensor_type(whole).rank
    keeps_all = tensor_type(slices).rank - (tensor_type(indices).rank - 1) == rank
    return [axis for axis in range(rank) if keeps_all or axis not in dims]


def _position_in_whole(
    position: list[Value], indices: Value, axes: list[int], dims: Sequence[int], rewriter: Rewriter
) -> list[Value]:
    batch = tensor_type(indices).rank - 1
    found = dict(zip(axes, position[batch:]))
    for number, axis in enumerate(dims):
        index = rewriter.value(
            tensor.EXTRACT, indices, [*position[:batch], rewriter.constant(number)]
        )
        if index.type is not INDEX:
            index = rewriter.insert(arith.INDEX_CAST.create(rewriter.loc, [index], [INDEX])).result
        found[axis] = index
    return [found[axis] for axis in sorted(found)]
