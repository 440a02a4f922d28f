"""Two reshapes in a row become one, or none. These rules hold for memrefs and tensors alike."""

from __future__ import annotations

from functools import cache
from itertools import accumulate, pairwise
from math import prod
from typing import Any

from pyopt.dialects import arith
from pyopt.dialects.common.reassociation import (
    Collapsing,
    Expanding,
    Groups,
    Reassociating,
    collapse_shape,
)
from pyopt.dialects.common.shape_casts import cast_to
from pyopt.dialects.common.shapes import as_number, has_identity_layout, shaped_type, values_in
from pyopt.ir.core import Value
from pyopt.ir.types import DYNAMIC, MemRefType
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.folding import FoldResult
from pyopt.syntax.index_lists import Index, split_indices

Shape = tuple[int, ...]


def output_shape_fields(sizes: list[Index]) -> dict[str, Any]:
    values, static = split_indices(sizes)
    return {"output_shape": values, "static_output_shape": static}


def fold_round_trip(op: Reassociating) -> FoldResult:
    """expand(collapse(x)) -> x and collapse(expand(x)) -> x, if the sizes must come back too"""
    if op.src.type is op.result.type:
        return op.src
    inner = op.src.op
    if not isinstance(inner, Reassociating) or inner.src.type is not op.result.type:
        return None
    shape = shaped_type(op.result).shape
    if _follows_from_product(shape):
        return inner.src
    if op.groups != inner.groups:
        return None
    is_restored = isinstance(op, Collapsing) or all(
        _follows_from_product(_part(shape, group)) for group in op.groups
    )
    return inner.src if is_restored else None


def _follows_from_product(shape: Shape) -> bool:
    """Whether the number of elements settles every size."""
    return shape.count(DYNAMIC) <= (0 if 0 in shape else 1)


def _part(shape: Shape, group: list[int]) -> Shape:
    return tuple([shape[dim] for dim in group])


def _are_plain(*values: Value) -> bool:
    return all(not isinstance(v.type, MemRefType) or has_identity_layout(v.type) for v in values)


def merge_like_reshapes(op: Reassociating, builder: Builder) -> Value | None:
    """collapse(collapse(x)) -> collapse(x), and expand(expand(x)) -> expand(x)"""
    inner: Reassociating | None = op.src.defined_by(op.definition)
    if inner is None or not _are_plain(inner.src, op.src, op.result):
        return None
    coarse, fine = (inner, op) if isinstance(op, Expanding) else (op, inner)
    fine_groups = fine.groups
    groups = [[dim for middle in group for dim in fine_groups[middle]] for group in coarse.groups]
    sizes = output_shape_fields(op.result_sizes) if isinstance(op, Expanding) else {}
    return builder.value(
        op.definition, inner.src, reassociation=groups, result=op.result.type, **sizes
    )


def collapse_of_expand(op: Collapsing, builder: Builder) -> Value | None:
    """collapse(expand(x)) -> collapse(x), expand(x) or cast(x), if their groups nest"""
    inner = op.src.op
    if not isinstance(inner, Expanding) or not _are_plain(inner.src, op.src):
        return None
    source, result = shaped_type(inner.src), shaped_type(op.result)
    fine, coarse = (inner, op) if source.rank > result.rank else (op, inner)
    groups = _nest(fine.groups, coarse.groups)
    if groups is None:
        return None
    if source.rank == result.rank:
        return cast_to(builder, inner.src, result)
    if source.rank > result.rank:
        return builder.value(op.definition, inner.src, reassociation=groups, result=result)
    sizes = [_product(builder, [inner.result_sizes[dim] for dim in group]) for group in op.groups]
    fields = output_shape_fields(sizes)
    return builder.value(inner.definition, inner.src, reassociation=groups, result=result, **fields)


def _nest(fine: Groups, coarse: Groups) -> Groups | None:
    """For each coarse group, the fine groups that make it up."""
    counts = {group[-1]: position + 1 for position, group in enumerate(fine)}
    if any(group[-1] not in counts for group in coarse):
        return None
    return _groups_ending_at([counts[group[-1]] for group in coarse])


def _groups_ending_at(ends: list[int]) -> Groups:
    return [list(range(start, end)) for start, end in pairwise([0, *ends])]


def _product(builder: Builder, sizes: list[Index]) -> Index:
    factors = [as_number(size) for size in sizes]
    values, number = values_in(factors), prod([f for f in factors if isinstance(f, int)])
    if not values:
        return number
    product = values[0]
    for value in values[1:]:
        product = builder.value(arith.MULI, product, value)
    return product if number == 1 else builder.value(arith.MULI, product, builder.constant(number))


def expand_of_collapse(op: Expanding, builder: Builder) -> Value | None:
    """expand(collapse(x)) -> collapse(x) or expand(x), if the shapes leave no choice of groups"""
    inner = op.src.op
    if not isinstance(inner, Collapsing) or not _are_plain(inner.src, op.src):
        return None
    source, result = shaped_type(inner.src), shaped_type(op.result)
    if source.rank > result.rank:
        groups = _regroup(inner, op)
        definition, sizes = inner.definition, {}
    else:
        groups = _regroup(op, inner) if source.rank < result.rank else None
        definition, sizes = op.definition, output_shape_fields(op.result_sizes)
    if groups is None:
        return None
    return builder.value(definition, inner.src, reassociation=groups, result=result, **sizes)


def _regroup(long: Reassociating, short: Reassociating) -> Groups | None:
    """The groups that collapse one op's expanded type to the other's."""
    long_shape, short_shape = long.expanded_type.shape, short.expanded_type.shape
    parts = [
        (_part(long_shape, ours), _part(short_shape, theirs))
        for ours, theirs in zip(long.groups, short.groups)
    ]
    lengths: list[int] = []
    for fine, coarse in parts or [(long_shape, short_shape)]:
        found = _only_split(fine, coarse) if _follows_from_product(coarse) else None
        if found is None:
            return None
        lengths += found
    return _groups_ending_at(list(accumulate(lengths)))


def _only_split(fine: Shape, coarse: Shape) -> Shape | None:
    """The lengths of the groups, unless there is a choice beyond where sizes of 1 go."""
    forward, backward = _first_split(fine, coarse), _first_split(fine[::-1], coarse[::-1])
    if forward is None or backward is None:
        return None
    cuts = zip(accumulate(forward), accumulate(backward[::-1]))
    return forward if all(set(fine[early:late]) <= {1} for early, late in cuts) else None


@cache
def _first_split(fine: Shape, coarse: Shape) -> Shape | None:
    """The split whose earlier groups are as short as they can be."""
    if not coarse:
        return None if fine else ()
    for length in range(1, len(fine) + 1):
        if collapse_shape(fine, [list(range(length))]) == [coarse[0]]:
            rest = _first_split(fine[length:], coarse[1:])
            if rest is not None:
                return (length, *rest)
    return None
