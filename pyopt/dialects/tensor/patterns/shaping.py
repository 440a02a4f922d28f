"""Casts, reshapes and `tensor.dim`."""

from __future__ import annotations

from pyopt.dialects import arith, tensor
from pyopt.dialects.common.reassociation import Reassociating, collapse_shape
from pyopt.dialects.common.reassociation_rules import (
    collapse_of_expand,
    expand_of_collapse,
    merge_like_reshapes,
    output_shape_fields,
)
from pyopt.dialects.common.shape_casts import (
    cast_source,
    cast_to,
    join_shapes,
    knows_all_of,
    rebuild,
    sharpen,
    sharper_source,
)
from pyopt.dialects.common.shapes import as_size, has_dimensions, static_of, tensor_type
from pyopt.ir.core import Value
from pyopt.ir.interfaces import DestinationStyle
from pyopt.ir.types import DYNAMIC, INDEX, compatible_shapes
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter

# Casts


@tensor.CAST.pattern
def cast_of_cast(op: tensor.CastOp, rewriter: Rewriter) -> PatternResult:
    """cast(cast(t)) -> cast(t), if the type in between says nothing that the others do not"""
    source = cast_source(op.source)
    if source is None:
        return None
    first, middle, last = tensor_type(source), tensor_type(op.source), tensor_type(op.dest)
    if not compatible_shapes(first, last):
        return None
    shapes = [type.shape for type in (first, last) if type.has_rank]
    known = join_shapes(shapes[0], shapes[-1]) if shapes else None
    if middle.has_rank and (known is None or join_shapes(known, middle.shape) != known):
        return None
    return rewriter.value(tensor.CAST, source, dest=last)


@tensor.BITCAST.pattern
def bitcast_of_bitcast(op: tensor.BitcastOp, rewriter: Rewriter) -> PatternResult:
    """bitcast(bitcast(t)) -> bitcast(t)"""
    inner = op.source.defined_by(tensor.BITCAST)
    if inner is None or not compatible_shapes(inner.source.type, op.dest.type):
        return None
    return rewriter.update(op, source=inner.source)


# Sizes


@tensor.DIM.pattern
def dim_of_update(op: tensor.DimOp, rewriter: Rewriter) -> PatternResult:
    """dim(insert x into t) -> dim(t), for all along a chain at once, lest each walk it again"""
    versions: dict[Value, None] = {}
    original = op.source
    while isinstance(original.op, DestinationStyle) and original not in versions:
        versions[original] = None
        original = original.op.destinations[original.index]
    if not versions or original in versions:
        return None
    for version in [*versions, *_later_versions(op.source)]:
        for query in [user for user in version.users if isinstance(user, tensor.DimOp)]:
            rewriter.update(query, source=original)
    return True


def _later_versions(start: Value) -> list[Value]:
    """The results of the updates of `start`, of the updates of those, and so on."""
    versions = [start]
    for version in versions:
        for user in version.users:
            if isinstance(user, DestinationStyle):
                versions += [r for old, r in zip(user.destinations, user.results) if old is version]
    return versions[1:]


@tensor.DIM.pattern
def dim_of_cast(op: tensor.DimOp, rewriter: Rewriter) -> PatternResult:
    """dim(cast(t)) -> dim(t)"""
    source = cast_source(op.source)
    if source is None or not has_dimensions(tensor_type(source)):
        return None
    return rewriter.update(op, source=source)


@tensor.DIM.pattern
def dim_of_reshape(op: tensor.DimOp, rewriter: Rewriter) -> PatternResult:
    """dim(reshape(t, shape), i) -> extract shape[i]"""
    reshape = op.source.defined_by(tensor.RESHAPE)
    if reshape is None:
        return None
    size = rewriter.value(tensor.EXTRACT, reshape.shape, [op.index])
    return size if size.type is INDEX else rewriter.value(arith.INDEX_CAST, size, result=INDEX)


@tensor.DIM.pattern
def dim_of_empty(op: tensor.DimOp, rewriter: Rewriter) -> PatternResult:
    """dim(empty(n), 0) -> n"""
    empty = op.source.defined_by(tensor.EMPTY)
    if empty is None or op.dimension is None:
        return None
    return rewriter.index(empty.result_sizes[op.dimension])


# Reshapes

tensor.EXPAND_SHAPE.pattern(merge_like_reshapes)
tensor.EXPAND_SHAPE.pattern(expand_of_collapse)
tensor.COLLAPSE_SHAPE.pattern(merge_like_reshapes)
tensor.COLLAPSE_SHAPE.pattern(collapse_of_expand)


@tensor.EXPAND_SHAPE.pattern
def expand_of_cast(op: tensor.ExpandShapeOp, rewriter: Rewriter) -> PatternResult:
    """expand(cast(t), [%c2, %c4]) -> cast(expand(t, [2, 4])), in the groups where t is static"""
    source, old = sharper_source(op.src), tensor_type(op.result)
    if source is None:
        return None
    sizes = op.result_sizes
    for group, size in zip(op.groups, tensor_type(source).shape):
        for dim in group if size != DYNAMIC else ():
            sizes[dim] = as_size(sizes[dim])
    shape = join_shapes(static_of(sizes), old.shape)
    if shape is None or sizes == op.result_sizes:
        return None
    collapsed = tensor_type(source).with_shape(collapse_shape(shape, op.groups))
    if not knows_all_of(collapsed, op.src.type):
        return None
    src = cast_to(rewriter, op.src, collapsed)
    return sharpen(rewriter, op, old.with_shape(shape), src=src, **output_shape_fields(sizes))


@tensor.EXPAND_SHAPE.pattern
@tensor.COLLAPSE_SHAPE.pattern
def reshape_at_source(op: Reassociating, rewriter: Rewriter) -> PatternResult:
    """collapse(splat(x)) -> splat(x), and so for expand and from_elements"""
    producer = op.src.op
    if not isinstance(producer, (tensor.SplatOp, tensor.FromElementsOp)):
        return None
    source, result = tensor_type(op.src), tensor_type(op.result)
    if not (source.is_static and result.is_static and source.size == result.size):
        return None
    return rebuild(rewriter, producer, [result])


@tensor.COLLAPSE_SHAPE.pattern
def collapse_of_cast(op: tensor.CollapseShapeOp, rewriter: Rewriter) -> PatternResult:
    """collapse(cast(t)) -> cast(collapse(t))"""
    source = sharper_source(op.src)
    if source is None:
        return None
    shape = collapse_shape(tensor_type(source).shape, op.groups)
    return sharpen(rewriter, op, tensor_type(op.result).with_shape(shape), src=source)
