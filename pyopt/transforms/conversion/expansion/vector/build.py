"""Makes the vector ops that all the lowerings need, folded where they can be."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from itertools import product
from typing import Any, TypeVar

from pyopt.dialects import arith, ub, vector
from pyopt.dialects.vector.common import Dim, dims_of, rank_of, vector_of, vector_type
from pyopt.dialects.vector.known import position_fields
from pyopt.dialects.vector.patterns.arithmetic import is_signless
from pyopt.dialects.vector.positions import part_type
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.types import Type, VectorType, element_type
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.greedy import Pattern, PatternResult
from pyopt.rewrite.rewriter import Replacement, Rewriter
from pyopt.syntax.index_lists import Index

M = TypeVar("M", bound=vector.MaskableOp)
Position = tuple[int, ...]


def extract(b: Builder, source: Value, position: Sequence[Index]) -> Value:
    """With no position, a 0-D vector gives its scalar, and any other value itself."""
    if not position and (rank_of(source.type) or not isinstance(source.type, VectorType)):
        return source
    type = part_type(vector_type(source), len(position))
    return b.folded(vector.EXTRACT, source, result=type, **position_fields(position))


def insert(b: Builder, part: Value, dest: Value, position: Sequence[Index]) -> Value:
    if part.type is dest.type:
        return part
    return b.value(vector.INSERT, part, dest, result=dest.type, **position_fields(position))


def broadcast(b: Builder, source: Value, type: Type) -> Value:
    return source if source.type is type else b.value(vector.BROADCAST, source, vector=type)


def shape_cast(b: Builder, source: Value, dims: Sequence[Dim]) -> Value:
    type = vector_of(dims, element_type(source.type))
    return source if source.type is type else b.value(vector.SHAPE_CAST, source, result=type)


def transpose(b: Builder, source: Value, permutation: Sequence[int]) -> Value:
    if list(permutation) == sorted(permutation):
        return source
    dims = dims_of(source.type)
    type = vector_of([dims[axis] for axis in permutation], element_type(source.type))
    return b.value(vector.TRANSPOSE, source, permutation=permutation, result=type)


def shuffle(b: Builder, first: Value, second: Value, lanes: Sequence[int]) -> Value:
    return b.value(vector.SHUFFLE, first, second, mask=list(lanes))


def extract_slice(b: Builder, source: Value, offsets: list[int], sizes: list[int]) -> Value:
    type = vector_type(source)
    result = VectorType.get([*sizes, *type.shape[len(sizes) :]], type.element, type.scalable)
    if result is type:
        return source
    fields = {"offsets": offsets, "sizes": sizes, "strides": [1] * len(sizes)}
    return b.value(vector.EXTRACT_STRIDED_SLICE, source, result=result, **fields)


def insert_slice(b: Builder, part: Value, dest: Value, offsets: list[int]) -> Value:
    if part.type is dest.type:
        return part
    fields = {"offsets": offsets, "strides": [1] * rank_of(part.type)}
    return b.value(vector.INSERT_STRIDED_SLICE, part, dest, result=dest.type, **fields)


def poison(b: Builder, type: Type) -> Value:
    return b.value(ub.POISON, result=type)


def length(b: Builder, dim: Dim) -> Value:
    """The number of lanes along a dimension."""
    size, is_scalable = dim
    lanes = b.constant(size)
    return b.value(arith.MULI, b.value(vector.VSCALE), lanes) if is_scalable else lanes


def shifted(b: Builder, index: Value, distance: Index) -> Value:
    return index if distance == 0 else b.folded(arith.ADDI, index, b.index(distance))


def has_arithmetic(type: Type) -> bool:
    """Whether arith ops accept its element type."""
    return is_signless(element_type(type))


# Unrolling


def can_unroll(type: Type, depth: int) -> bool:
    """Whether the first `depth` dimensions have a known size."""
    return not any(is_scalable for _, is_scalable in dims_of(type)[:depth])


def positions(shape: Sequence[int]) -> Iterator[Position]:
    return product(*map(range, shape))


def assemble(b: Builder, initial: Value, depth: int, part: Callable[[Position], Value]) -> Value:
    """`initial`, with `part(position)` at each position in its first `depth` dimensions."""
    for position in positions(vector_type(initial).shape[:depth]):
        initial = insert(b, part(position), initial, position)
    return initial


# Masks


def maskable(lower: Callable[[M, Value | None, Rewriter], Replacement | None]) -> Pattern:
    """Makes a pattern of `lower(op, mask, rewriter)`, whose result also replaces a `vector.mask`
    around the op."""

    @wraps(lower)
    def pattern(op: Any, b: Rewriter) -> PatternResult:
        around = op.masking_op
        replacement = lower(op, around and around.mask, b.before(around or op))
        if replacement is not None:
            b.replace(around or op, replacement)
        return replacement is not None

    return pattern


def insert_masked(b: Builder, op: Operation, mask: Value | None) -> Operation:
    """Insert a new op, and return it or the `vector.mask` that is put around it."""
    if mask is None:
        return b.insert(op)
    body = Block()
    body.insert(op)
    body.insert(vector.YIELD.build(op.loc, op.results))
    return b.create(vector.MASK, mask, masked_results=op.result_types, mask_region=Region(body))


def select(b: Builder, mask: Value | None, chosen: Value, otherwise: Value) -> Value:
    return chosen if mask is None else b.value(arith.SELECT, mask, chosen, otherwise)


def both(b: Builder, first: Value, second: Value | None) -> Value:
    return first if second is None else b.value(arith.ANDI, first, second)
