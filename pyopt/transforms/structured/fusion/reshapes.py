"""Moves a reshape past a `linalg.generic`, by splitting the op's loops, to enable more fusion.

    generic ins(collapse_shape %t [[0, 1]]) outs(%e) : tensor<6xf32>
->
    collapse_shape (generic ins(%t) outs(expand_shape %e) : tensor<2x3xf32>) [[0, 1]]
"""

from __future__ import annotations

from itertools import count
from typing import Final

from pyopt.dialects import affine, linalg, tensor
from pyopt.dialects.affine.compose import bind, emit
from pyopt.dialects.common.reassociation import Reassociating, collapse_shape
from pyopt.dialects.common.shape_casts import cast_to
from pyopt.dialects.common.shapes import static_of, tensor_type
from pyopt.dialects.linalg.structured import shape_of
from pyopt.ir.affine_expr import dim, symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.ir.dominance import Dominance
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import TensorType
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.index_lists import Index, split_indices
from pyopt.transforms.conversion.expansion.to_generic import make_generic
from pyopt.transforms.structured import slices

FUSE_RESHAPES: Final = PatternSet()


def _can_split(op: linalg.GenericOp, position: int) -> bool:
    is_on_tensors = bool(op.results) and all(
        isinstance(value.type, TensorType) and value.type.encoding is None
        for value in op.operands
        if shape_of(value)
    )
    are_plain = all(map.is_projected_permutation for map in op.maps())
    return is_on_tensors and are_plain and bool(op.maps()[position].results)


@FUSE_RESHAPES.add(linalg.GENERIC)
def read_before_collapse(op: linalg.GenericOp, b: Rewriter) -> PatternResult:
    """generic(collapse_shape(t)) -> collapse_shape(generic(t))"""
    for position, value in enumerate(op.ins):
        collapse = value.defined_by(tensor.COLLAPSE_SHAPE)
        if collapse and value.has_one_use() and _can_split(op, position):
            return _split_loops(op, position, collapse, slices.sizes_of(b, collapse.src), b)
    return None


@FUSE_RESHAPES.add(tensor.EXPAND_SHAPE)
def write_after_expansion(op: tensor.ExpandShapeOp, b: Rewriter) -> PatternResult:
    """expand_shape(generic(t)) -> generic(expand_shape(t))"""
    producer = op.src.defined_by(linalg.GENERIC)
    if producer is None or sum(len(result.uses()) for result in producer.results) > 1:
        return None
    position, dominance = len(producer.ins) + op.src.index, Dominance()
    if not _can_split(producer, position) or op.parent is not producer.parent:
        return None
    # Mismatched sizes make a reshape's result poison, but are undefined behavior in a generic.
    if not tensor_type(op.src).is_static or not all(
        dominance.reaches(n, producer) for n in op.output_shape
    ):
        return None
    b.replace(producer, _split_loops(producer, position, op, op.result_sizes, b.before(producer)))
    return True


def _split_loops(
    op: linalg.GenericOp, position: int, reshape: Reassociating, sizes: list[Index], b: Rewriter
) -> list[Value]:
    """Operand `position` gets these `sizes`, grouped as by `reshape`. Returns the replacements."""
    parts: dict[int | None, list[Index]] = {
        loop: [sizes[axis] for axis in group]
        for loop, group in zip(op.maps()[position].dim_positions(), reshape.groups)
    }
    numbers = count()
    new_loops: dict[int | None, list[int]] = {
        loop: [next(numbers) for _ in parts.get(loop, [0])] for loop in range(op.num_loops())
    }
    total = next(numbers)
    operands: list[Value] = []
    maps: list[AffineMap] = []
    groups: list[list[list[int]]] = []
    for number, (value, map) in enumerate(zip(op.operands, op.maps())):
        loops, axes = map.dim_positions(), count()
        maps.append(AffineMap.selecting(total, [new for loop in loops for new in new_loops[loop]]))
        groups.append([[next(axes) for _ in new_loops[loop]] for loop in loops])
        if number == position and isinstance(reshape, tensor.CollapseShapeOp):
            value = reshape.src
        elif any(len(group) > 1 for group in groups[-1]):
            shape = [
                size
                for axis, loop in enumerate(loops)
                for size in parts.get(loop) or [slices.folded_size(b, value, axis)]
            ]
            value = _expanded(b, value, groups[-1], shape)
        operands.append(value)
    iterators = [kind for loop, kind in enumerate(op.iterators()) for _ in new_loops[loop]]
    first = len(op.ins)
    new = make_generic(b, operands[:first], operands[first:], maps, iterators, op.region.take())
    for index in new.children():
        if isinstance(index, linalg.IndexOp):
            loop = index.dim.value
            _linearize(index, new_loops[loop], parts.get(loop, [0]), b)
    b.before(op)
    return [
        cast_to(b, _collapsed(b, result, grouping), type)
        for result, grouping, type in zip(new.results, groups[first:], op.result_types)
    ]


def _expanded(b: Rewriter, value: Value, groups: list[list[int]], sizes: list[Index]) -> Value:
    type = tensor_type(value)
    source = cast_to(b, value, type.with_shape(collapse_shape(static_of(sizes), groups)))
    dynamic, static = split_indices(sizes)
    return b.value(
        tensor.EXPAND_SHAPE,
        source,
        dynamic,
        reassociation=groups,
        static_output_shape=static,
        result=type.with_shape(static.values),
    )


def _collapsed(b: Rewriter, value: Value, groups: list[list[int]]) -> Value:
    if all(len(group) == 1 for group in groups):
        return value
    type = tensor_type(value).with_shape(collapse_shape(shape_of(value), groups))
    return b.value(tensor.COLLAPSE_SHAPE, value, reassociation=groups, result=type)


def _linearize(index: linalg.IndexOp, loops: list[int], sizes: list[Index], b: Rewriter) -> None:
    total = b.before(index).value(linalg.INDEX, dim=loops[0])
    step = AffineMap.get(2, 1, [dim(0) + dim(1) * symbol(0)])
    for loop, size in zip(loops[1:], sizes[1:]):
        total = emit(b, bind(step, [b.value(linalg.INDEX, dim=loop), total, size]), affine.APPLY)
    b.replace(index, total)
