"""Fuses a producer into an op that uses its results, such as a loop over tiles.

Each use is fused in the first of these ways that is safe:

    a slice of the result             becomes a tile of the producer
    the init of an iter_arg           the iter_arg's slices become tiles of the producer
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
from pyopt.transforms.structured.fusion.coverage import Coverage, coverage
from pyopt.transforms.structured.fusion.producers import Fusion, carried_by


def uses_within(producer: Operation, container: Operation) -> list[tuple[Operation, int]]:
    """The operands of `container`, and of the ops in it, that are results of `producer`."""
    return [
        use for result in producer.results for use in result.uses() if container.contains(use[0])
    ]


def fuse_into(producer: Operation, container: Operation, rewriter: Rewriter) -> list[Operation]:
    """Returns the tiles and copies. The producer is kept for its other users."""
    if producer.contains(container) or container.contains(producer):
        raise NotApplicable("one of the two ops is inside the other")
    if not is_effect_free(producer):
        raise NotApplicable("the producer has effects, which must not move or repeat")
    uses = uses_within(producer, container)
    # Only a use as an init can be refused, so plan those before changing anything.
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
    """An iter_arg that starts as the producer's destination. Writing into it saves a copy."""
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
    """Whether this thread also inserts at `slice`. Any other part belongs to another thread."""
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
    """If the tiles cover `value`, make it a new result of the loop for its later users."""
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
    """A plan to fuse the slices of an iter_arg whose init is the producer's result."""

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
    value = container.operands[operand]
    loops, argument, yielded = _innermost_iter_arg(container, operand)
    reads = [user for user in argument.users if isinstance(user, tensor.ExtractSliceOp)]
    if not reads:
        raise NotApplicable("the loop takes no slice of the tensor that it carries")
    written = _slice_updated_in_place(argument, reads, yielded)
    found = Coverage(False, False) if written is None else coverage(loops, written, value, context)
    # The threads of a race-free `scf.forall` read only the initial value.
    if not (isinstance(container, scf.ForallOp) or found.is_disjoint):
        raise NotApplicable("an iteration may read what an earlier one has written")
    fusions = [Fusion.plan(value, read, context) for read in reads]
    return _Carried(container, operand, fusions, found.is_exact)


def _innermost_iter_arg(
    op: Operation, operand: int
) -> tuple[list[scf.CountedLoop], Value, Value | None]:
    """Follows an init through the nested loops that only pass it on.

    Returns those loops, the innermost one's iter_arg, and what an `scf.for` yields for it.
    """
    loops: list[scf.CountedLoop] = []
    while True:
        from_back = operand - len(op.operands)
        if not isinstance(op, (scf.ForOp, scf.ForallOp)) or -from_back > len(op.results):
            raise NotApplicable("the containing op uses the result other than as a carried tensor")
        loops.append(op)
        argument = op.body.args[from_back]
        yielded = op.yielded[from_back] if isinstance(op, scf.ForOp) else None
        uses = argument.uses()
        if len(uses) != 1 or yielded is None or yielded.op is not uses[0][0]:
            return loops, argument, yielded
        op, operand = uses[0]
        is_tied = yielded.index - len(op.results) == operand - len(op.operands)
        if not (is_tied and yielded.has_one_use()):
            return loops, argument, yielded


def _slice_updated_in_place(
    argument: Value, reads: list[tensor.ExtractSliceOp], yielded: Value | None
) -> Slice | None:
    """The one slice of an iter_arg that each iteration reads and inserts back, if that is all."""
    writes = [
        user
        for user in argument.users
        if isinstance(user, tensor.SliceInsertion) and user.source is not argument
    ]
    if len(writes) != 1 or len(reads) + 1 != len(argument.users):
        return None
    (write,) = writes
    if yielded is not None and not (write.results == [yielded] and yielded.has_one_use()):
        return None
    return write.slice if all(slices.are_equal(read.slice, write.slice) for read in reads) else None
