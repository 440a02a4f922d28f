"""Patterns that leave a `linalg.generic` with fewer operands, or simpler ones.

linalg.generic ins(%a, %a, dense<2.0>) outs(%b)    ->    linalg.generic ins(%a) outs(%empty)
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple

from pyopt.dialects import linalg, tensor
from pyopt.dialects.common.shapes import tensor_type
from pyopt.dialects.linalg.structured import scalar_type, shape_of
from pyopt.dialects.vector.lanes import transposed_lanes
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.constants import constant_of, uniform_of
from pyopt.ir.core import Value
from pyopt.ir.effects import is_effect_free
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.numbers import FloatAttr, IntegerAttr
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import FloatType, IntegralType, MemRefType, TensorType
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.structured import slices
from pyopt.transforms.structured.order import init_argument, overwrites

SIMPLIFY_OPERANDS: Final = PatternSet()
ERASE_UNUSED_OPERANDS: Final = PatternSet()


class Slot(NamedTuple):
    """An operand, with its indexing map and its argument in the body."""

    value: Value
    map: AffineMap
    argument: Value


def slots_of(op: linalg.StructuredOp) -> list[Slot]:
    return list(map(Slot, op.operands, op.maps(), op.region.entry.args))


def gives_all_extents(slots: Sequence[Slot], op: linalg.StructuredOp) -> bool:
    """Whether these operands determine all loop bounds: each loop is a subscript of one."""
    loops = {loop for slot in slots for loop in slot.map.dim_positions()}
    return loops >= set(range(op.num_loops()))


def _is_on_tensors(op: linalg.StructuredOp) -> bool:
    return not any(isinstance(type, MemRefType) for type in op.operand_types)


def _keep_only(op: linalg.GenericOp, kept: list[Slot], b: Rewriter) -> bool:
    """Drops the other operands, whose arguments and results are unused."""
    first, body = len(op.ins), op.region.entry
    ins = [slot for slot in kept if slot.argument.index < first]
    outputs = [slot.argument.index - first for slot in kept[len(ins) :]]
    b.set_operands(body.terminator, [body.terminator.operands[output] for output in outputs])
    body.set_arguments([slot.argument for slot in kept])
    op.set_results([result for result in op.results if result.index in outputs])
    return b.update(
        op,
        inputs=[slot.value for slot in ins],
        outputs=[slot.value for slot in kept[len(ins) :]],
        indexing_maps=[slot.map for slot in kept],
    )


@SIMPLIFY_OPERANDS.add(linalg.GENERIC)
def read_filled_value(op: linalg.GenericOp, b: Rewriter) -> PatternResult:
    """generic ins(fill(x)) { a } -> generic ins(fill(x)) { x }"""
    filled = [
        (slot.argument, fill.value)
        for slot in slots_of(op)[: len(op.ins)]
        if slot.argument.users and (fill := slot.value.defined_by(linalg.FILL))
    ]
    for argument, value in filled:
        b.replace_uses(argument, value)
    return bool(filled)


@SIMPLIFY_OPERANDS.add(linalg.GENERIC)
def inline_constant(op: linalg.GenericOp, b: Rewriter) -> PatternResult:
    """generic ins(dense<c>) { a } -> generic { c }"""
    slots = slots_of(op)
    for slot in slots[: len(op.ins)] if _is_on_tensors(op) else ():
        scalar, rest = uniform_of(slot.value), [other for other in slots if other is not slot]
        if (
            not isinstance(scalar, (IntegerAttr, FloatAttr))
            or scalar.type is not slot.argument.type
        ):
            continue
        if getattr(scalar.type, "signedness", "") or not gives_all_extents(rest, op):
            continue
        b.replace_uses(slot.argument, b.constant(scalar))
        return _keep_only(op, rest, b)
    return None


@SIMPLIFY_OPERANDS.add(linalg.GENERIC)
def overwrite_empty(op: linalg.GenericOp, b: Rewriter) -> PatternResult:
    """generic outs(t) -> generic outs(empty), if t is never read and is fully overwritten"""
    inits = list(op.destinations)
    for output, init in enumerate(inits):
        if not isinstance(init.type, TensorType) or init.defined_by(tensor.EMPTY):
            continue
        if init.type.encoding is None and overwrites(op, output, b.context):
            inits[output] = slices.empty_like(b, init)
    return inits != op.destinations and b.update(op, outputs=inits)


@SIMPLIFY_OPERANDS.add(*linalg.STRUCTURED_OPS)
def transpose_constant(op: linalg.StructuredOp, b: Rewriter) -> PatternResult:
    """transpose(dense<[[1, 2]]>) -> dense<[[1], [2]]>"""
    body = op.region.entry
    if len(op.ins) != 1 or len(op.results) != 1 or body.first is not body.last:
        return None
    source, type = constant_of(op.ins[0]), tensor_type(op.result)
    if (
        not isinstance(source, DenseElementsAttr)
        or not type.is_static
        or not op.ins[0].has_one_use()
    ):
        return None
    is_scalar = isinstance(scalar_type(op.result), (IntegralType, FloatType))
    if body.terminator.operands != body.args[:1] or not is_scalar:
        return None
    if not all(map.is_permutation for map in op.maps()):
        return None
    read, written = (map.dim_positions() for map in op.maps())
    if source.is_splat:
        return b.constant(source.reshaped(type))
    lanes, scalars = (
        transposed_lanes(shape_of(op.ins[0]), list(map(read.index, written))),
        source.scalars(),
    )
    return b.constant(DenseElementsAttr.of_scalars(type, [scalars[lane] for lane in lanes]))


@ERASE_UNUSED_OPERANDS.add(linalg.GENERIC)
def drop_operands(op: linalg.GenericOp, b: Rewriter) -> PatternResult:
    """Drops duplicate operands, inputs that are not read, and outputs that are not used."""
    slots, first = slots_of(op), len(op.ins)
    yielded = op.region.entry.terminator.operands
    kept = list(slots)
    equal: dict[Value, Value] = {}  # the replacement for each duplicate's block argument
    seen: dict[tuple[object, ...], Value] = {}
    for position, slot in enumerate(slots if _is_on_tensors(op) else slots[:first]):
        is_output = position >= first
        key = (slot.value, slot.map, yielded[position - first] if is_output else None)
        is_unused = not slot.argument.users and not (
            is_output and op.results[position - first].users
        )
        if is_output and not op.results[position - first].users:
            is_unused |= slot.argument.uses() == [(op.region.entry.terminator, position - first)]
        rest = [other for other in kept if other is not slot]
        if is_unused and gives_all_extents(rest, op):
            kept = rest
        elif key in seen and not (is_output and slot.argument.users):
            kept, equal[slot.argument] = rest, seen[key]
        else:
            seen.setdefault(key, slot.argument)
    if len(kept) == len(slots):
        return None
    for argument, other in equal.items():
        b.replace_uses(argument, other)
        if argument.index >= first:
            b.replace_uses(op.results[argument.index - first], op.results[other.index - first])
    return _keep_only(op, kept, b)


@ERASE_UNUSED_OPERANDS.add(linalg.GENERIC)
def drop_unused_reduction(op: linalg.GenericOp, b: Rewriter) -> PatternResult:
    """yield f(out, x) -> yield out, if the result is unused"""
    for result, value in zip(op.results, op.region.entry.terminator.operands):
        running, update = init_argument(op, result.index), value.op
        if result.users or update is None or list(running.users) != [update]:
            continue
        if len(update.results) == 1 and value.has_one_use() and is_effect_free(update):
            b.replace(update, running)
            return True
    return None
