"""Fuses a `linalg.generic` into the one that reads its result, element by element.

    %p = linalg.generic ins(%a) outs(%e) { yield exp(a) }
    %r = linalg.generic ins(%p, %b) outs(%e) { yield p + b }
->
    %r = linalg.generic ins(%a, %b) outs(%e) { yield exp(a) + b }
"""

from __future__ import annotations

from typing import Final, NamedTuple

from pyopt.dialects import affine, linalg, tensor
from pyopt.dialects.affine.compose import bind, emit
from pyopt.dialects.linalg.structured import shape_of, shapes_of
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Block, Operation, remap
from pyopt.ir.effects import is_effect_free
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.context import Context, NotApplicable
from pyopt.rewrite.greedy import PatternResult, Strategy, rewrite_greedily
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.conversion.expansion.canonical import canonical_patterns
from pyopt.transforms.structured.fusion.operands import (
    ERASE_UNUSED_OPERANDS,
    SIMPLIFY_OPERANDS,
    Slot,
    gives_all_extents,
    slots_of,
)
from pyopt.transforms.structured.fusion.reshapes import FUSE_RESHAPES
from pyopt.transforms.structured.order import init_argument

FUSE_ELEMENTWISE: Final = PatternSet()


def fuse_elementwise_ops(root: Operation, context: Context) -> None:
    cleanup = canonical_patterns(
        affine.APPLY, tensor.EXPAND_SHAPE, tensor.COLLAPSE_SHAPE, tensor.CAST, linalg.GENERIC
    )
    patterns = (
        FUSE_ELEMENTWISE + SIMPLIFY_OPERANDS + ERASE_UNUSED_OPERANDS + FUSE_RESHAPES + cleanup
    )
    rewrite_greedily(root, context, patterns, Strategy(top_down=True))
    for op in root.find(linalg.GenericOp) if context.wants_remarks else ():
        for position, value in enumerate(op.ins):
            try:
                if isinstance(value.op, linalg.GenericOp):
                    _plan(value.op, op, position)
            except NotApplicable as reason:
                context.remark(
                    op.loc, f"the producer of operand #{position} is not fused: {reason}"
                )


@FUSE_ELEMENTWISE.add(linalg.GENERIC)
def fuse_a_producer(op: linalg.GenericOp, b: Rewriter) -> PatternResult:
    for position, value in enumerate(op.ins):
        if not isinstance(value.op, linalg.GenericOp):
            continue
        try:
            plan = _plan(value.op, op, position)
        except NotApplicable:
            continue
        b.context.remark(op.loc, f"the producer of operand #{position} is fused")
        _fuse(value.op, op, position, plan, b)
        return True
    return None


class _Plan(NamedTuple):
    """`loops` gives the producer's loops in terms of the consumer's."""

    loops: AffineMap
    ins: list[Slot]
    outs: list[Slot]


def _plan(producer: linalg.GenericOp, consumer: linalg.GenericOp, position: int) -> _Plan:
    value, read_at = consumer.operands[position], consumer.maps()[position]
    written_at = producer.maps()[len(producer.ins) + value.index]
    if sum(len(result.uses()) for result in producer.results) > 1:
        raise NotApplicable("it has other uses")
    if "reduction" in producer.iterators() or not written_at.is_permutation:
        raise NotApplicable("it does not write each element once")
    if not is_effect_free(producer):
        raise NotApplicable("its body has effects, which must not move or repeat")
    count = producer.num_loops()
    axes = [written_at.dim_positions().index(loop) for loop in range(count)]
    loops = read_at.with_results([read_at.results[axis] for axis in axes])
    producer_slots = [slot._replace(map=slot.map.compose(loops)) for slot in slots_of(producer)]
    consumer_slots = slots_of(consumer)
    ins = [
        *consumer_slots[:position],
        *producer_slots[: len(producer.ins)],
        *consumer_slots[position + 1 : len(consumer.ins)],
    ]
    if "reduction" in consumer.iterators() and not gives_all_extents(
        ins + consumer_slots[len(consumer.ins) :], consumer
    ):
        raise NotApplicable("the extent of a reduction loop is known only from its result")

    outs: list[Slot] = []
    others = [*slots_of(producer), *consumer_slots[:position], *consumer_slots[position + 1 :]]
    for output, (old, new) in enumerate(
        zip(slots_of(producer)[len(producer.ins) :], producer_slots[len(producer.ins) :])
    ):
        rest = [slot for slot in others if slot.argument is not old.argument]
        if not init_argument(producer, output).users:
            if gives_all_extents(rest, max(producer, consumer, key=linalg.GenericOp.num_loops)):
                others = rest
            else:
                outs.append(new)
        elif not old.map.is_permutation:
            raise NotApplicable("it reads an output that it writes more than once")
        else:
            # Where the consumer reads an element again, it must not see the updated init.
            (outs if loops.is_permutation else ins).append(new)
    outs += consumer_slots[len(consumer.ins) :]
    if not gives_all_extents(ins + outs, consumer):
        raise NotApplicable("the extent of a loop is known only from its result")
    _require_same_extents(producer, consumer, position, producer_slots)
    return _Plan(loops, ins, outs)


def _require_same_extents(
    producer: linalg.GenericOp, consumer: linalg.GenericOp, position: int, composed: list[Slot]
) -> None:
    """A loop that is a subscript by itself must run over that whole dimension, after fusion too."""
    extents = [max(sizes) for sizes in consumer.sizes_by_loop(shapes_of(consumer.operands))]
    for old, new in zip(producer.maps(), composed):
        for before, after, size in zip(
            old.dim_positions(), new.map.dim_positions(), shape_of(new.value)
        ):
            if after is None:
                continue
            is_unknown = DYNAMIC in (size, extents[after])
            if (before is None and is_unknown) or (not is_unknown and size != extents[after]):
                raise NotApplicable("a loop would run over only a part of an operand's dimension")


def _fuse(
    producer: linalg.GenericOp, consumer: linalg.GenericOp, position: int, plan: _Plan, b: Rewriter
) -> None:
    """The consumer takes over the producer's body, which is the long one in a chain."""
    body, own = producer.region.entry, consumer.region.entry
    _renumber_loops(body, plan.loops, b)
    produced = body.terminator.operands
    extra = plan.outs[: len(plan.outs) - consumer.num_inits]
    kept = [produced[slot.argument.index - len(producer.ins)] for slot in extra]
    b.erase(body.terminator)
    arguments = [
        produced[consumer.operands[position].index]
        if old.index == position
        else body.add_argument(old.type, old.loc)
        for old in own.args
    ]
    moved = dict(zip(own.args, arguments))
    b.at_end(body).inline_block(own, arguments)
    b.set_operands(body.terminator, kept + body.terminator.operands)
    body.set_arguments(remap([slot.argument for slot in plan.ins + plan.outs], moved))
    producer.region.remove(body)
    consumer.region.insert(body)

    results = consumer.results
    consumer.set_results([*[consumer.add_result(slot.value.type) for slot in extra], *results])
    b.update(
        consumer,
        inputs=[slot.value for slot in plan.ins],
        outputs=[slot.value for slot in plan.outs],
        indexing_maps=[slot.map for slot in plan.ins + plan.outs],
    )
    b.erase(producer)


def _renumber_loops(body: Block, loops: AffineMap, b: Rewriter) -> None:
    indices = [inner for inner in body.ops if isinstance(inner, linalg.IndexOp)]
    b.at_start(body)
    point = [b.value(linalg.INDEX, dim=loop) for loop in range(loops.num_dims if indices else 0)]
    for index in indices:
        subscript = loops.with_results([loops.results[index.dim.value]])
        b.replace(index, emit(b, bind(subscript, point)))
