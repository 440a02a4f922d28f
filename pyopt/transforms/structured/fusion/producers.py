"""Computes a slice of a result where it is needed, by a tile of the op that produces it.

    %p = linalg.exp ins(%a) outs(%e)
    scf.for %i ... { %s = tensor.extract_slice %p[%i] [8] [1] ... }
->
    scf.for %i ... { %s = linalg.exp ins(%a[%i] [8]) outs(%e[%i] [8]) ... }
"""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import scf, tensor
from pyopt.dialects.common.shape_casts import cast_to
from pyopt.dialects.common.shapes import static_of, tensor_type
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import is_dead, is_effect_free
from pyopt.ir.interfaces import DestinationStyle
from pyopt.rewrite.context import Context, NotApplicable
from pyopt.rewrite.greedy import Patterns
from pyopt.rewrite.listener import Listener
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.structured import slices
from pyopt.transforms.structured.tiling.interface import TILING, Tile, Tileable, tileable
from pyopt.transforms.structured.tiling.loops import Tiled


class Fusion(NamedTuple):
    """A checked plan to compute a slice of a result by a tile of its producer."""

    producer: Tileable
    result: int
    slice: tensor.ExtractSliceOp

    @staticmethod
    def plan(value: Value, slice: tensor.ExtractSliceOp, context: Context) -> Fusion:
        assert value.op is not None
        producer = tileable(value.op, context)
        if not is_effect_free(value.op):
            raise NotApplicable("it has effects, which must not move or repeat")
        if not slice.slice.has_unit_strides():
            raise NotApplicable("the slice has strides")
        producer.require_result_tiles(value.index)
        bounds, split = Bounds(context.assumptions), []
        for axis, loop in enumerate(producer.result_loops(value.index)):
            offset, size = bounds.of(slice.mixed_offsets[axis]), bounds.of(slice.mixed_sizes[axis])
            if offset.value == 0 and size == bounds.dim(value, axis):
                continue
            if loop is None:
                raise NotApplicable(f"the slice takes a part of dimension {axis}, which is no loop")
            split.append(loop)
        producer.require_tiles(split)
        return Fusion(producer, value.index, slice)

    def apply(self, rewriter: Rewriter, into: Value | None = None) -> tuple[Tile, Value]:
        """Returns the tile and the slice's full-rank value. `into` replaces the destination."""
        producer, result, slice = self
        b = rewriter.before(slice)
        extents = producer.extents(b)
        box = slices.box([0] * len(extents), extents)
        for loop, offset, size in zip(
            producer.result_loops(result), slice.mixed_offsets, slice.mixed_sizes
        ):
            if loop is not None:
                box.offsets[loop], box.sizes[loop] = offset, size
        op = producer.op
        destinations = list(op.destinations) if isinstance(op, DestinationStyle) else []
        if into is not None:
            destinations[result] = into
        tile = producer.build_tile(b, box, destinations)
        part = tile.values[result]
        part = full = cast_to(b, part, tensor_type(part).with_shape(static_of(slice.mixed_sizes)))
        if slice.dropped_dims:
            whole = slices.box([0] * len(slice.mixed_sizes), slice.mixed_sizes)
            part = b.value(tensor.EXTRACT_SLICE, part, result=slice.result.type, **whole.fields())
        rewriter.replace(slice, cast_to(b, part, slice.result.type))
        return tile, full


def carried_by(value: Value) -> tuple[scf.CountedLoop, int] | None:
    """If `value` is an iter_arg or shared output: its loop, and the operand number of its init."""
    loop = value.block.parent_op if value.op is None else None
    if not isinstance(loop, (scf.ForOp, scf.ForallOp)) or value in loop.induction_vars:
        return None
    return loop, len(loop.operands) - len(loop.body.args) + value.index


class _NewSlices(Listener):
    def __init__(self, queue: deque[tensor.ExtractSliceOp]) -> None:
        self.queue = queue

    def notify_inserted(self, op: Operation) -> None:
        if isinstance(op, tensor.ExtractSliceOp):
            self.queue.append(op)


def fuse_producers(tiled: Tiled, context: Context, cleanup: Patterns | None = None) -> None:
    """Greedily fuse producers into new tile loops. `cleanup` patterns may expose more of them."""
    if not tiled.loops:
        return
    outermost = tiled.loops[0]
    queue = deque([op for op in outermost.find(tensor.ExtractSliceOp) if not tiled.op.contains(op)])
    rewriter = Rewriter(context.listened_to_by(_NewSlices(queue)))
    fused: dict[Operation, None] = {}
    while queue:
        slice = queue.popleft()
        if slice.parent is None or not slice.is_used():
            continue
        if any(rewriter.apply(rule, slice) for rule in (cleanup or {}).get(slice.definition, ())):
            continue
        value, position = _init_before_loops(slice.source, tiled.loops)
        producer = value.op
        if producer is None or outermost.contains(producer) or TILING.of(producer) is None:
            continue
        try:
            fusion = Fusion.plan(value, slice, context)
            if position is not None:
                _require_destination_fusable(tiled, position, value, slice)
        except NotApplicable as reason:
            context.remark(producer.loc, f"'{producer.name}' not fused: {reason}")
            continue
        fusion.apply(rewriter, None if position is None else slice.source)
        if position is not None:
            assert isinstance(producer, DestinationStyle)
            outermost.set_operand(position, producer.destinations[value.index])
            rewriter.notify_modified(outermost)
        context.remark(producer.loc, f"'{producer.name}' fused")
        fused[producer] = None
    _erase_unused(list(fused), rewriter)


def _init_before_loops(value: Value, loops: Sequence[scf.CountedLoop]) -> tuple[Value, int | None]:
    """Traces an iter_arg to its init. Returns that, and its operand number in the outer loop."""
    position = None
    while (carried := carried_by(value)) and carried[0] in loops:
        position = carried[1]
        value = carried[0].operands[position]
    return value, position


def _require_destination_fusable(
    tiled: Tiled, position: int, value: Value, slice: Operation
) -> None:
    """The producer of a destination will run in each tile, so the tiles must be disjoint."""
    if not isinstance(value.op, DestinationStyle):
        raise NotApplicable("it has no destination for the loops to carry")
    if not tiled.disjoint[position - len(tiled.loops[0].operands)]:
        raise NotApplicable("it makes a destination whose elements are not each in one tile")
    if slice.parent is not tiled.loops[-1].body:
        raise NotApplicable("it makes the destination of a tile that may not run")


def _erase_unused(producers: list[Operation], rewriter: Rewriter) -> None:
    """Erase the dead producers, and the dead `dim` and reshape ops on their results."""
    candidates = dict.fromkeys(producers)
    pending = list(producers)
    while pending:
        users = [user for result in pending.pop().results for user in result.users]
        pending += [op for op in users if not op.regions and op not in candidates]
        candidates.update(dict.fromkeys([op for op in users if not op.regions]))
    while dead := [op for op in candidates if op.parent is not None and is_dead(op)]:
        for op in dead:
            rewriter.erase(op)
