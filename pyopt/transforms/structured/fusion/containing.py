"""Moves the work of a producer into an op that uses its results, such as a loop over tiles.

Each use takes the first of these that is safe:

    a slice of the result             becomes a tile of the producer
    the start of a carried tensor     has its slices become tiles of the producer
    anything else                     gets a copy of the whole producer
"""

from __future__ import annotations

from typing import NamedTuple

from pyopt.dialects import linalg, scf, tensor, vector
from pyopt.dialects.common.slices import Slice
from pyopt.dialects.scf.tensors import keeps_shape
from pyopt.ir.core import Operation, Value
from pyopt.ir.dominance import Dominance
from pyopt.ir.effects import is_effect_free
from pyopt.ir.interfaces import DestinationStyle
from pyopt.rewrite.context import Context, NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.structured import slices
from pyopt.transforms.structured.fusion.coverage import coverage
from pyopt.transforms.structured.fusion.producers import Fusion, carried_by


def uses_within(producer: Operation, container: Operation) -> list[tuple[Operation, int]]:
    """The operands of `container`, and of the ops in it, that are results of `producer`."""
    return [
        use for result in producer.results for use in result.uses() if container.contains(use[0])
    ]


def fuse_into(producer: Operation, container: Operation, rewriter: Rewriter) -> list[Operation]:
    """Returns the tiles and copies. The producer stays, for whatever else uses it."""
    if producer.contains(container) or container.contains(producer):
        raise NotApplicable("one of the two ops is inside the other")
    if not is_effect_free(producer):
        raise NotApplicable("the producer has effects, which must not move or repeat")
    uses = uses_within(producer, container)
    # The one kind of use that may be refused goes first, before anything has changed.
    carried = [
        _plan_carried(container, at, rewriter.context) for user, at in uses if user is container
    ]
    made = [tile for plan in carried for tile in plan.apply(rewriter)]
    for user, position in sorted(
        uses, key=lambda use: not isinstance(use[0], tensor.ExtractSliceOp)
    ):
        if user is not container:
            made.append(_fuse_use(producer, user, position, container, rewriter))
    return made


def _fuse_use(
    producer: Operation, user: Operation, position: int, container: Operation, rewriter: Rewriter
) -> Operation:
    value, context = user.operands[position], rewriter.context
    if isinstance(user, tensor.ExtractSliceOp) and position == 0:
        try:
            fusion = Fusion.plan(value, user, context)
        except NotApplicable as reason:
            context.remark(producer.loc, f"'{producer.name}' copied whole: {reason}")
        else:
            place, loop = user.slice, user.parent_op
            tile, part = fusion.apply(rewriter, _carried_destination(fusion, value))
            if loop is container and isinstance(loop, scf.ForallOp):
                _yield_tiles(value, part, place, loop, rewriter)
            return tile.op
    place_of_copy = (
        user.block.region.op
        if isinstance(user.parent_op, (scf.InParallelOp, vector.MaskOp))
        else user
    )
    copy = rewriter.before(place_of_copy).clone(producer)
    user.set_operand(position, copy.results[value.index])
    rewriter.notify_modified(user)
    return copy


def _carried_destination(fusion: Fusion, value: Value) -> Value | None:
    """A tensor that the loop carries in place of the producer's destination. It saves a copy."""
    loop, producer = fusion.slice.parent_op, value.op
    if not isinstance(producer, DestinationStyle) or not isinstance(loop, scf.CountedLoop):
        return None
    if fusion.producer.reads_destination(value.index):
        return None
    for argument in loop.body.args:
        start = argument
        while (carried := carried_by(start)) and _keeps_shape(*carried):
            start = carried[0].operands[carried[1]]
        is_carried = start is not argument and start is producer.destinations[value.index]
        if is_carried and (
            not isinstance(loop, scf.ForallOp) or _is_own_part(fusion.slice, argument)
        ):
            return argument
    return None


def _is_own_part(slice: tensor.ExtractSliceOp, shared: Value) -> bool:
    """Whether the thread inserts at that place. Another part belongs to another thread."""
    return any(
        isinstance(user, tensor.ParallelInsertSliceOp) and slices.are_equal(user.slice, slice.slice)
        for user in shared.users
    )


def _keeps_shape(loop: scf.CountedLoop, operand: int) -> bool:
    from_back = operand - len(loop.operands)
    return not isinstance(loop, scf.ForOp) or keeps_shape(loop, from_back)


def _yield_tiles(
    value: Value, part: Value, place: Slice, loop: scf.ForallOp, rewriter: Rewriter
) -> None:
    """If the tiles make up all of `value`, its users after the loop get it from the loop."""
    producer, dominance = value.op, Dominance()
    if not isinstance(producer, linalg.GenericOp) or not value.users:
        return
    if not coverage([loop], place, value, rewriter.context).is_exact:
        return
    result = loop.add_result(value.type)
    later = {
        user for user in value.users if not loop.contains(user) and dominance.reaches(result, user)
    }
    if not later:
        loop.set_results(loop.results[:-1])
        return
    rewriter.update(loop, outputs=[*loop.outputs, producer.destinations[value.index]])
    shared = loop.body.add_argument(value.type, loop.loc)
    rewriter.at_start(loop.in_parallel.region.entry)
    rewriter.create(tensor.PARALLEL_INSERT_SLICE, part, shared, **place.fields())
    rewriter.replace_uses(value, result, later.__contains__)


class _Carried(NamedTuple):
    """The slices of a carried tensor that still hold what the producer made."""

    loop: Operation
    operand: int
    fusions: list[Fusion]
    rewrites_all: bool

    def apply(self, rewriter: Rewriter) -> list[Operation]:
        value = self.loop.operands[self.operand]
        producer = value.op
        if not (self.rewrites_all and isinstance(producer, DestinationStyle)):
            reason = "the loop may not write all of its result"
            rewriter.context.remark(value.loc, f"the producer also stays before the loop: {reason}")
            return [fusion.apply(rewriter)[0].op for fusion in self.fusions]
        self.loop.set_operand(self.operand, producer.destinations[value.index])
        rewriter.notify_modified(self.loop)
        return [fusion.apply(rewriter, fusion.slice.source)[0].op for fusion in self.fusions]


def _plan_carried(container: Operation, operand: int, context: Context) -> _Carried:
    value, loops = container.operands[operand], []
    inner: Operation = container
    position = operand
    while True:
        from_back = position - len(inner.operands)
        if not isinstance(inner, (scf.ForOp, scf.ForallOp)) or -from_back > len(inner.results):
            raise NotApplicable("the containing op uses the result other than as a carried tensor")
        loops.append(inner)
        argument = inner.body.args[from_back]
        uses = argument.uses()
        yielded = inner.yielded[from_back] if isinstance(inner, scf.ForOp) else None
        if len(uses) != 1 or yielded is None or yielded.op is not uses[0][0]:
            break
        inner, position = uses[0]
        if (
            yielded is not inner.results[position - len(inner.operands)]
            or not yielded.has_one_use()
        ):
            break
    reads = [user for user in argument.users if isinstance(user, tensor.ExtractSliceOp)]
    writes = [
        user
        for user in argument.users
        if isinstance(user, tensor.SliceInsertion) and user.source is not argument
    ]
    if not reads:
        raise NotApplicable("the loop takes no slice of the tensor that it carries")
    is_only_sliced = len(writes) == 1 and len(reads) + 1 == len(argument.users)
    if is_only_sliced and yielded is not None:
        is_only_sliced = writes[0].results == [yielded] and yielded.has_one_use()
    found = coverage(loops, writes[0].slice, value, context) if is_only_sliced else None
    is_in_place = found is not None and all(
        slices.are_equal(read.slice, writes[0].slice) for read in reads
    )
    # Threads that do not race see only what the tensor started as.
    is_fresh = isinstance(container, scf.ForallOp) or (
        is_in_place and found is not None and found.is_disjoint
    )
    if not is_fresh:
        raise NotApplicable("an iteration may read what an earlier one has written")
    fusions = [Fusion.plan(value, read, context) for read in reads]
    return _Carried(
        container, operand, fusions, is_in_place and found is not None and found.is_exact
    )
