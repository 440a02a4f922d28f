"""Who else uses a buffer, and the small private one that replaces it in a fused nest.

for %i = 0 to 100 {                 %p = memref.alloc() : memref<1xf32>
  store %x, %a[%i]          ->      for %i = 0 to 100 {
  load %a[%i]                         store %x, %p[0]
}                                     load %p[0]
                                    }
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Final, NamedTuple

from pyopt.analysis.uses import ancestor_in
from pyopt.dialects import affine, memref
from pyopt.dialects.affine.compose import composed, emit, joined
from pyopt.dialects.affine.memory import AccessOp
from pyopt.dialects.common.shapes import DimLike, memref_type
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir.affine_expr import constant_value
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.effects import Effect, own_effects
from pyopt.ir.fields import ALLOCATE, FREE, READ
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.numbers import IntegerAttr
from pyopt.ir.types import FloatType, IntegralType, MemRefType, VectorType, bit_width, element_type
from pyopt.rewrite.rewriter import Rewriter

_STACK_BYTES: Final = 1024


class FastMemory(NamedTuple):
    """Private buffers of at most `threshold` bytes go to the memory space `space`."""

    space: int
    threshold: int


def accessors(buffer: Value, block: Block, *kinds: str) -> list[Operation]:
    """The ops of `block` that have, or hold an op that has, one of these effects on `buffer`."""
    found = {
        ancestor_in(block, user): None
        for user in buffer.users
        if any(Effect(kind, buffer) in (own_effects(user) or ()) for kind in kinds)
    }
    return [op for op in found if op is not None]


def is_local(buffer: Value, block: Block) -> bool:
    """Whether `block` allocates it, and its users are all the ops that can reach it."""
    op = buffer.op
    if op is None or op.parent is not block or own_effects(op) != [Effect(ALLOCATE, buffer)]:
        return False
    return all(
        ancestor_in(block, user) is not None
        and not any(isinstance(result.type, MemRefType) for result in user.results)
        and (isinstance(user, DimLike) or any(on is buffer for _, on in own_effects(user) or ()))
        for user in buffer.users
    )


def is_read_later(buffer: Value, source: Operation, destination: Operation) -> bool:
    """After `source`, other than by `destination`."""
    readers = accessors(buffer, source.block, READ)
    is_read = any(source.is_before(op) and op is not destination for op in readers)
    return is_read or not is_local(buffer, source.block)


def privatize(
    buffer: Value,
    nest: affine.ForOp,
    starts: ValueMap,
    shape: Sequence[int],
    fast: FastMemory | None,
    rewriter: Rewriter,
) -> None:
    """Within `nest`, use a new buffer that holds the cells from `starts` on."""
    old = memref_type(buffer)
    is_fast = fast is not None and _bytes(shape, old) <= fast.threshold
    space = (IntegerAttr.get(fast.space) if fast.space else None) if fast and is_fast else old.space
    private = _allocate(MemRefType.get(shape, old.element, None, space), buffer, nest, rewriter)
    for access in [op for op in nest.find(AccessOp) if op.memref is buffer]:
        subscripts = access.subscripts
        if not subscripts.map.is_identity:  # MLIR leaves each shifted subscript behind as an op
            for subscript, start in zip(subscripts.map.results, starts.map.results):
                if constant_value(start) != 0:
                    emit(rewriter.before(access), subscripts.with_results([subscript]))
        both = joined(subscripts, starts)
        pairs = zip(both.map.results, both.map.results[len(shape) :], shape)
        offsets = [0 if size == 1 else subscript - start for subscript, start, size in pairs]
        access.set_maps([composed(both.with_results(offsets))])
        rewriter.update(access, memref=private)


def _allocate(type: MemRefType, old: Value, nest: Operation, rewriter: Rewriter) -> Value:
    """It is freed at the end of the block, unless the block allocates the old one and keeps it."""
    block = nest.block
    rewriter.before(nest).at_start(block)
    runs_once = block.is_entry and isinstance(block.parent_op, FunctionLike)
    is_small = _bytes(type.shape, type) <= _STACK_BYTES and type.space is None
    if runs_once and is_small and not old.defined_by(memref.ALLOC):
        return rewriter.value(memref.ALLOCA, memref=type)
    private = rewriter.value(memref.ALLOC, memref=type)
    if not old.defined_by(memref.ALLOC) or old.block is not block or any(map(_frees, old.users)):
        last = block.ops[-1]
        if last.definition.is_terminator or not last.definition.is_registered:
            rewriter.before(last)
        else:
            rewriter.at_end(block)
        rewriter.create(memref.DEALLOC, private)
    return private


def erase_if_unused(buffer: Value, rewriter: Rewriter) -> None:
    allocation = buffer.defined_by(memref.ALLOC) or buffer.defined_by(memref.ALLOCA)
    if allocation and allocation.parent and all(map(_frees, buffer.users)):
        for op in [*buffer.users, allocation]:
            rewriter.erase(op)


def _frees(op: Operation) -> bool:
    return [kind for kind, _ in own_effects(op) or ()] == [FREE]


def _bytes(shape: Sequence[int], type: MemRefType) -> int:
    lanes = prod(type.element.shape) if isinstance(type.element, VectorType) else 1
    scalar = element_type(type.element) if isinstance(type.element, VectorType) else type.element
    bits = bit_width(scalar) if isinstance(scalar, (IntegralType, FloatType)) else 128
    return prod(shape) * ((lanes * bits + 7) // 8)
