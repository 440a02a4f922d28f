"""Hoists loop-invariant vector transfers, so that a slice of memory stays in a register.

    scf.for ... {                           %first = vector.transfer_read %m[%i]
      %v = vector.transfer_read %m[%i]      %last = scf.for ... iter_args(%v = %first) {
      %w = use(%v)                    ->      yield use(%v)
      vector.transfer_write %w, %m[%i]      }
    }                                       vector.transfer_write %last, %m[%i]

A read of memory that the loop never writes is hoisted by itself.
"""

from __future__ import annotations

from pyopt.analysis.accesses import IndexForms, box_of
from pyopt.analysis.accesses.disjoint import BoxIndex
from pyopt.analysis.accesses.ops.vector import stays_inside
from pyopt.analysis.aliasing import Aliasing, Place, PlaceIndex
from pyopt.analysis.iterations import surely_runs
from pyopt.dialects import scf
from pyopt.dialects.common.loops import SequentialLoop
from pyopt.dialects.common.poison import may_be_poison
from pyopt.dialects.vector import TransferOp, TransferReadOp, TransferWriteOp
from pyopt.ir import traits
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import own_effects
from pyopt.ir.types import MemRefType
from pyopt.rewrite.context import ASSUMPTIONS, IN_BOUNDS, Context, NotApplicable, allowed_by
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.licm import hoist_invariant_code
from pyopt.transforms.loops.ranges import range_builder
from pyopt.transforms.loops.zero_trip import (
    MAY_BE_EMPTY,
    ZeroTrip,
    swap_with_guard,
)


def hoist_transfers(root: Operation, context: Context, zero_trip: ZeroTrip) -> None:
    """Inner loops come first, so that a transfer can be hoisted through several levels."""
    rewriter, aliasing = Rewriter(context), Aliasing(context)
    loops = [op for op in root.walk_post_order() if isinstance(op, SequentialLoop)]
    for loop in loops:
        hoist_invariant_code(loop, rewriter)
    guards: set[Operation] = set()
    for loop in loops:
        _hoist_from(loop, guards, rewriter, aliasing, zero_trip)


def _hoist_from(
    loop: SequentialLoop,
    guards: set[Operation],
    rewriter: Rewriter,
    aliasing: Aliasing,
    zero_trip: ZeroTrip,
) -> None:
    """Repeats, since a hoisted read may make other ops invariant. New guards go into `guards`."""
    context = rewriter.context
    wants_guard = zero_trip is ZeroTrip.GUARD
    while True:
        _hoist_inner_guard(loop, guards, rewriter)
        legality = _Legality(loop, context, aliasing, zero_trip)
        verdicts = {read: legality.verdict(read) for read in legality.reads}
        hoistable = {r: v for r, v in verdicts.items() if not isinstance(v, NotApplicable)}
        if not hoistable:
            break
        if wants_guard and not legality.runs:
            guards.add(range_builder(loop, rewriter).guard())
            wants_guard = False
        for read, write in hoistable.items():
            context.remark(read.loc, "read and write hoisted" if write else "read hoisted")
            rewriter.before(loop).move(read)
        _pass_through_iter_args(
            loop, {read: write for read, write in hoistable.items() if write}, rewriter
        )
    if context.wants_remarks:
        for read, reason in verdicts.items():
            context.remark(read.loc, f"transfer not hoisted: {reason}{legality.advice(read)}")


def _hoist_inner_guard(loop: SequentialLoop, guards: set[Operation], rewriter: Rewriter) -> None:
    """If the body is only an inner loop's guard, hoist the guard, which exposes its transfers."""
    while True:
        hoist_invariant_code(loop, rewriter)
        only = loop.body.first
        if not isinstance(only, scf.IfOp) or only not in guards or only.next is not loop.body.last:
            return
        if loop.results or only.results or loop.defines(only.condition):
            return
        if may_be_poison(only.condition):  # an empty loop would not have branched on it
            return
        swap_with_guard(loop, only, rewriter)


def _pass_through_iter_args(
    loop: SequentialLoop, pairs: dict[TransferReadOp, TransferWriteOp], rewriter: Rewriter
) -> None:
    for read in pairs:
        rewriter.replace_uses(read.vector, loop.body.add_argument(read.vector.type, read.loc))
    loop.set_inits(loop.inits + [read.vector for read in pairs])
    rewriter.notify_modified(loop)
    end = loop.body.terminator
    rewriter.set_operands(end, end.operands + [write.vector for write in pairs.values()])
    for write in pairs.values():
        rewriter.after(loop).move(write)
        rewriter.update(write, vector=loop.add_result(write.vector.type))


class _Legality:
    """Decides whether each `vector.transfer_read` directly in a loop's body can be hoisted."""

    def __init__(
        self, loop: SequentialLoop, context: Context, aliasing: Aliasing, zero_trip: ZeroTrip
    ) -> None:
        self.loop = loop
        self.context = context
        self.aliasing = aliasing
        self.zero_trip = zero_trip
        self.forms = IndexForms(context.assumptions)
        self.bounds = self.forms.bounds
        body = loop.body.ops
        self.reads = [
            op
            for op in body
            if isinstance(op, TransferReadOp) and isinstance(op.base.type, MemRefType)
        ]
        self.writes = {_slice(op): op for op in body if isinstance(op, TransferWriteOp)}
        self.runs = bool(self.reads) and surely_runs(loop, self.bounds)
        self._accesses = _accesses_in(loop) if self.reads else []
        self._touching: dict[Place, list[int]] = {}  # positions in `_accesses`
        for position, op in enumerate(self._accesses):
            reads, writes = aliasing.footprint(op)
            for place in reads | writes:
                self._touching.setdefault(place, []).append(position)
        self._places = PlaceIndex(self._touching)
        self._by_memref: dict[tuple[Place, bool], BoxIndex] = {}
        self._with_more_assumptions: dict[tuple[str, ...], _Legality] = {}

    def verdict(self, read: TransferReadOp) -> TransferWriteOp | NotApplicable | None:
        """The write to hoist with `read`, None if it is hoisted alone, or why it cannot be."""
        try:
            return self._matching_write(read)
        except NotApplicable as reason:
            return reason

    def advice(self, read: TransferReadOp) -> str:
        """Names the assumptions that would let `read` be hoisted, if there are any."""

        def suffices(more: list[str]) -> bool:
            return not isinstance(self._assuming(*more).verdict(read), NotApplicable)

        needed = list(ASSUMPTIONS)
        if not suffices(needed):
            return ""
        for assumption in ASSUMPTIONS:
            fewer = [other for other in needed if other != assumption]
            needed = fewer if suffices(fewer) else needed
        return allowed_by(*needed)

    def _assuming(self, *more: str) -> _Legality:
        if more not in self._with_more_assumptions:
            context = self.context.assuming(*more)
            self._with_more_assumptions[more] = _Legality(
                self.loop, context, Aliasing(context), self.zero_trip
            )
        return self._with_more_assumptions[more]

    def _matching_write(self, read: TransferReadOp) -> TransferWriteOp | None:
        if any(self.loop.defines(operand) for operand in read.operands):
            raise NotApplicable("its operands change from one iteration to the next")
        write = self.writes.get(_slice(read))
        if write is not None:
            self._check_pair(read, write)
        self._check_conflicts(read, write)
        ignores_zero_trip = write is not None and self.zero_trip is ZeroTrip.IGNORE_FOR_PAIRS
        if not (self.runs or ignores_zero_trip or self.zero_trip is ZeroTrip.GUARD):
            raise NotApplicable(MAY_BE_EMPTY)
        return write

    def _check_pair(self, read: TransferReadOp, write: TransferWriteOp) -> None:
        """The next iteration must read back exactly what this one wrote."""
        if write.is_before(read):
            raise NotApplicable("the loop writes the slice before it reads it")
        if read.is_masked or write.is_masked:
            raise NotApplicable("a mask keeps some lanes from being read back")
        is_inside = stays_inside(read, self.bounds) or stays_inside(write, self.bounds)
        if not is_inside and not self.context.assumes(IN_BOUNDS):
            raise NotApplicable("it may be out of bounds, where each iteration reads padding")

    def _check_conflicts(self, read: TransferReadOp, write: TransferWriteOp | None) -> None:
        own = box_of(read, self.forms)
        assert own is not None
        for op in self._accesses_to(read.base, only_writers=write is None).meeting(own):
            if op is not read and op is not write:
                at = op.loc.position()
                where = f" on line {at.line}" if at else ""
                verb = "write" if self.aliasing.may_write(op, read.base) else "read"
                raise NotApplicable(f"'{op.name}'{where} may {verb} the same memory")

    def _accesses_to(self, base: Value, only_writers: bool) -> BoxIndex:
        """The ops in the loop that may touch `base`."""
        own = self.aliasing.place(base)
        key = own, only_writers
        if key not in self._by_memref:
            self._by_memref[key] = BoxIndex(self.forms)
            touches = self.aliasing.may_write if only_writers else self.aliasing.may_access
            near = {at for place in self._places.near(own) for at in self._touching[place]}
            for op in [self._accesses[at] for at in sorted(near)]:
                if touches(op, base):
                    self._by_memref[key].add(op)
        return self._by_memref[key]


def _slice(op: TransferOp) -> tuple[object, ...]:
    return (op.base, op.vector_type, op.permutation_map, *op.indices)


def _accesses_in(parent: Operation) -> list[Operation]:
    """The nested ops with memory effects. Ops with only recursive effects are looked through."""
    found: list[Operation] = []
    for op in parent.children():
        if op.has(traits.RECURSIVE_EFFECTS) and own_effects(op) == []:
            found += _accesses_in(op)
        elif not op.definition.has_no_effects:
            found.append(op)
    return found
