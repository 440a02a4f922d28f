"""Moves casts from an op's operands to its results, so that static sizes spread through a program.

%d = tensor.cast %t : tensor<4xf32> to tensor<?xf32>        %s = op(%t) : tensor<4xf32>
%r = op(%d) : tensor<?xf32>                           ->    %r = tensor.cast %s
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

from pyopt.dialects.common.shapes import (
    ShapeCast,
    Sized,
    as_size,
    shaped_type,
    static_of,
    values_in,
)
from pyopt.ir.core import Operation, Value
from pyopt.ir.definition import assign
from pyopt.ir.dialects import known_op
from pyopt.ir.interfaces import DestinationStyle
from pyopt.ir.layouts import strides_and_offset
from pyopt.ir.types import DYNAMIC, MemRefType, TensorType, Type
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.folding import FoldResult
from pyopt.rewrite.matching import needs_operand_from

O = TypeVar("O", bound=Operation)  # noqa: E741


def knows_all_of(a: Type, b: Type) -> bool:
    """Whether the ranked type `a` states every size, stride and offset that `b` does."""
    if isinstance(a, TensorType) and isinstance(b, TensorType) and a.encoding is not b.encoding:
        return False
    ours, theirs = _numbers_in(a), _numbers_in(b)
    if ours is None or theirs is None or len(ours) != len(theirs):
        return False
    return all(their in (our, DYNAMIC) for our, their in zip(ours, theirs))


def _numbers_in(type: Type) -> Sequence[int] | None:
    if isinstance(type, MemRefType) and (layout := strides_and_offset(type)):
        return [*type.shape, *layout[0], layout[1]]
    return type.shape if isinstance(type, TensorType) and type.has_rank else None


def join_shapes(a: Sequence[int], b: Sequence[int]) -> list[int] | None:
    """All that two shapes of one value say; None if they contradict each other."""
    if len(a) != len(b) or any(m != n and DYNAMIC not in (m, n) for m, n in zip(a, b)):
        return None
    return [n if m == DYNAMIC else m for m, n in zip(a, b)]


def cast_source(value: Value) -> Value | None:
    return value.op.source if isinstance(value.op, ShapeCast) else None


def sharper_source(value: Value) -> Value | None:
    """`x`, if `value` is a cast of `x` that only forgets."""
    source = cast_source(value)
    return source if source is not None and knows_all_of(source.type, value.type) else None


def cast_to(builder: Builder, value: Value, type: Type) -> Value:
    if value.type is type:
        return value
    name = "memref.cast" if isinstance(type, MemRefType) else "tensor.cast"
    return builder.value(known_op(name), value, dest=type)


def size_of(builder: Builder, value: Value, axis: int) -> Value | int:
    """The number that the type states, or else a `dim`."""
    size = shaped_type(value).shape[axis]
    name = "memref.dim" if isinstance(value.type, MemRefType) else "tensor.dim"
    return builder.value(known_op(name), value, builder.constant(axis)) if size == DYNAMIC else size


def rebuild(builder: Builder, op: O, types: Sequence[Type], /, **fields: Any) -> O:
    """A new op like `op`, with other result types and fields. It takes `op`'s regions."""
    regions = [region.take() for region in op.regions]
    new: O = op.definition.create(op.loc, op.operands, types, op.attrs, regions)
    assign(new, **fields)
    return builder.insert(new)


def sharpen(builder: Builder, op: Operation, type: Type, /, **fields: Any) -> Value:
    """`op` rebuilt with a better result type, and cast to the type that its users know."""
    return cast_to(builder, rebuild(builder, op, [type], **fields).result, op.result.type)


# Rules that ops of several dialects share


@needs_operand_from(ShapeCast)
def fold_memref_casts(op: Operation, keep: Value | None = None) -> FoldResult:
    """op(cast(m)) -> op(m), for an op that takes any ranked memref. `keep` is left alone."""
    operands = [v if v is keep else ranked_memref_behind(v) for v in op.operands]
    if operands == op.operands:
        return None
    op.set_operands(operands)
    return op


def ranked_memref_behind(value: Value) -> Value:
    source = cast_source(value)
    if source is not None and isinstance(source.type, MemRefType) and source.type.has_rank:
        return source
    return value


def absorb_tensor_casts(op: DestinationStyle, builder: Builder) -> list[Value] | None:
    """op(cast(t)) -> cast(op(t)), where the cast only forgets"""
    sharper = {
        value: source
        for value in op.operands
        if isinstance(value.type, TensorType) and (source := sharper_source(value))
    }
    if not sharper:
        return None
    tensors = [value for value in op.destinations if isinstance(value.type, TensorType)]
    new = rebuild(builder, op, [sharper.get(value, value).type for value in tensors])
    new.set_operands([sharper.get(value, value) for value in op.operands])
    return [cast_to(builder, result, type) for result, type in zip(new.results, op.result_types)]


def state_constant_sizes(op: Sized, builder: Builder, field: str = "dynamic_sizes") -> Value | None:
    """op(%c4) : ?xf32 -> cast(op() : 4xf32), where `field` lists the dynamic sizes"""
    sizes, type = [as_size(size) for size in op.result_sizes], shaped_type(op.result)
    if static_of(sizes) == type.shape:
        return None
    assert isinstance(type, (MemRefType, TensorType))
    return sharpen(builder, op, type.with_shape(static_of(sizes)), **{field: values_in(sizes)})


def fold_needless_cast(op: Operation) -> FoldResult:
    """cast(x) : T to T -> x"""
    return op.operands[0] if op.operands[0].type is op.result.type else None
