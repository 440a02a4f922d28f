"""Fuses one affine nest into another, at the depth that needs the least storage.

for %i = 0 to 10 { store %a[%i] }           for %j = 0 to 10 {
for %j = 0 to 10 { load %a[%j] }      ->      store %private[0]
                                              load %private[0]
                                            }
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from math import inf, prod
from typing import Final, NamedTuple

from pyopt.analysis.polyhedral import Access, Dependences, Statement, isl_budget
from pyopt.dialects import affine, scf
from pyopt.dialects.affine.memory import AccessOp, LoadOp, StoreOp
from pyopt.dialects.common.loops import BoundedLoop
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir.core import Operation, Value
from pyopt.ir.effects import own_effects
from pyopt.ir.fields import ALLOCATE, FREE, WRITE
from pyopt.rewrite.context import Context, NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.affine import buffers
from pyopt.transforms.fusion.affine.cost import additional_compute
from pyopt.transforms.fusion.affine.legality import NewOrder
from pyopt.transforms.fusion.affine.slices import Host, Slice
from pyopt.transforms.fusion.merge import fuse, have_same_ranges
from pyopt.transforms.fusion.motion import Motion
from pyopt.transforms.fusion.orderings import orderings, statements_in

_BARRIER: Final = "slice_fusion_barrier"  # on a loop that is to keep its range


class Options(NamedTuple):
    """`tolerance` is the additional compute that is accepted; `maximal` accepts any."""

    tolerance: float = 0.3
    maximal: bool = False
    fast_memory: buffers.FastMemory | None = None


class _Private(NamedTuple):
    buffer: Value
    starts: ValueMap
    shape: list[int]


class _Plan(NamedTuple):
    slice: Slice
    keeps_source: bool = False
    privates: Sequence[_Private] = ()


def fuse_producer(
    source: affine.ForOp, destination: affine.ForOp, options: Options, rewriter: Rewriter
) -> None:
    """The source stays as well if the slices do not write all that is read later."""
    motion = Motion(rewriter.context)
    place = motion.meeting_point(source, destination)
    with isl_budget():
        plan = _Pair(source, destination, options, rewriter.context).as_producer()
    if plan.keeps_source:
        place = motion.last_point_for_copy(source, destination)
    _carry_out(plan, place, options, rewriter)


def fuse_sibling(
    source: affine.ForOp,
    destination: affine.ForOp,
    shared: Value,
    options: Options,
    rewriter: Rewriter,
) -> None:
    """For independent nests that both read the memref `shared`."""
    place = Motion(rewriter.context).meeting_point(*_in_order(source, destination))
    with isl_budget():
        plan = _Pair(source, destination, options, rewriter.context).as_sibling(shared)
    body = plan.slice.host.loops[-1].body
    own = [op for op in body.ops if isinstance(op, affine.ForOp) and op.iter_args]
    _carry_out(plan, place, options, rewriter)
    added = [op for op in body.ops if isinstance(op, affine.ForOp) and op.iter_args]
    if options.maximal and len(own) == 1 and len(added) == 2:
        with suppress(NotApplicable):
            _fuse_reductions(added[0], added[1], own[0], rewriter)


def _fuse_reductions(
    first: affine.ForOp, second: affine.ForOp, own: affine.ForOp, rewriter: Rewriter
) -> None:
    """The values that the destination's `own` loop carries come first, as in MLIR."""
    count = 0 if own is first else len(first.results)
    fuse(first, second, rewriter)

    def rotated(values: list[Value]) -> list[Value]:
        return [*values[count:], *values[:count]]

    first.set_inits(rotated(first.inits))
    first.set_results(rotated(first.results))
    first.body.set_arguments([first.induction_var, *rotated(first.iter_args)])
    rewriter.set_operands(first.body.terminator, rotated(first.yielded))
    rewriter.notify_modified(first)


def _in_order(a: Operation, b: Operation) -> tuple[Operation, Operation]:
    return (a, b) if a.is_before(b) else (b, a)


def _carry_out(plan: _Plan, place: Operation, options: Options, rewriter: Rewriter) -> None:
    source, hosts = plan.slice.source, plan.slice.host.loops
    body = hosts[-1].body
    plan.slice.emit(rewriter.before(body.ops[0 if source.is_before(hosts[0]) else -1]))
    rewriter.before(place).move(hosts[0])
    for buffer, starts, shape in plan.privates:
        buffers.privatize(buffer, hosts[0], starts, shape, options.fast_memory, rewriter)
    if not plan.keeps_source:
        rewriter.erase(source)


class _Pair:
    def __init__(
        self, source: affine.ForOp, destination: affine.ForOp, options: Options, context: Context
    ) -> None:
        if source.find(affine.IfOp) or destination.find(affine.IfOp):
            raise NotApplicable("one of the nests has an 'affine.if'; --fuse-loops accepts that")
        effects = [kind for op in source.walk() for kind, _ in own_effects(op) or ()]
        if ALLOCATE in effects or FREE in effects:
            raise NotApplicable("the source allocates or frees memory")
        self.source, self.destination, self.options = source, destination, options
        self.dependences = found = Dependences(_in_order(source, destination), context)
        self.sliced, self.others = statements_in(source, found), statements_in(destination, found)
        self.within = orderings(self.sliced, self.sliced, found)
        if source.is_before(destination):
            self.across = orderings(self.sliced, self.others, found)
        else:
            self.across = orderings(self.others, self.sliced, found)

    def as_producer(self) -> _Plan:
        stores, loads = _accesses(self.sliced, StoreOp), _accesses(self.others, LoadOp)
        anchors = _pairs(stores, _accesses(self.others, AccessOp))
        passed = {store.base: None for store, _ in _pairs(stores, loads)}
        consumers = [theirs.statement for mine, theirs in anchors if mine.base in passed]
        written = {a.base: None for s in self.sliced for a in s.accesses if a.is_write}
        read_later = [b for b in written if buffers.is_read_later(b, self.source, self.destination)]

        def plan(order: NewOrder) -> _Plan:
            keeps = bool(read_later) and not order.covers(order.effects)
            found = [self._private(base, order, keeps, base in read_later) for base in passed]
            privates = [*filter(None, found)]
            if keeps and not privates:
                raise NotApplicable("the source would have to stay, and no buffer would shrink")
            live = {*read_later} - {private.buffer for private in privates}
            order.require_same_values(keeps, live)
            return _Plan(order.slice, keeps, privates)

        return self._best(
            anchors, _common_loops(consumers), self._whole_loops(lambda _: False), plan
        )

    def as_sibling(self, shared: Value) -> _Plan:
        if self.across:
            raise NotApplicable("one of the two nests depends on the other")
        base = [a for a in _accesses(self.sliced, LoadOp) if shared in a.statement.op.operands]
        anchors = _pairs(base, _accesses(self.others, LoadOp))

        def plan(order: NewOrder) -> _Plan:
            if not order.covers(self.sliced):
                raise NotApplicable("the two nests read different elements")
            order.require_same_values(False, {a.base for s in self.sliced for a in s.accesses})
            return _Plan(order.slice)

        loops = _common_loops([theirs.statement for _, theirs in anchors])
        reductions = [loop for loop in self.source.find(affine.ForOp) if loop.iter_args]
        if loops[1:] and loops[-1].iter_args:
            context = self.dependences.context
            if any(have_same_ranges(loop, loops[-1], context) for loop in reductions):
                loops.pop()  # two reductions run side by side, not one inside the other
        return self._best(anchors, loops, self._whole_loops(self._is_sequential), plan)

    def _best(
        self,
        anchors: Sequence[tuple[Access, Access]],
        loops: Sequence[affine.ForOp],
        whole: set[Operation],
        plan: Callable[[NewOrder], _Plan],
    ) -> _Plan:
        """The reason for a refusal is that of the outermost depth, which asks the least."""
        model = self.dependences.model
        reasons = {len(loops) + 1: NotApplicable("the two nests share no affine access")}
        slices: list[Slice] = []
        for depth in range(len(loops), 0, -1):
            try:
                slices.append(Slice(self.source, Host(model, loops[:depth]), anchors, whole))
            except NotApplicable as reason:
                reasons[depth] = reason
        if not self.options.maximal and slices[1:]:
            slices.sort(key=lambda slice: _storage(slice, anchors[0][0]))
        for slice in slices:
            try:
                order = NewOrder(slice, self.sliced, self.within + self.across, self.dependences)
                self._require_profit(order)
                return plan(order)
            except NotApplicable as reason:
                reasons[len(slice.host.loops)] = reason
        raise reasons[min(reasons)]

    def _require_profit(self, order: NewOrder) -> None:
        if self.options.maximal:
            return
        more = additional_compute(order.slice)
        if more is None and not order.repeats_nothing():
            raise NotApplicable("iterations would run again, and how many is not a constant")
        if more is not None and more > self.options.tolerance:
            raise NotApplicable(f"{more:.0%} more ops would run, which exceeds compute-tolerance")

    def _is_sequential(self, loop: affine.ForOp) -> bool:
        depth = self.dependences.model.statement(loop).depth
        return any(
            found.carried_at(depth)
            for found in self.within
            if found.source.depth_of(loop) is not None and found.sink.depth_of(loop) is not None
        )

    def _whole_loops(self, is_whole: Callable[[affine.ForOp], bool]) -> set[Operation]:
        """The loops of the source that keep their ranges, with all that is in them."""

        def may_repeat(loop: affine.ForOp) -> bool:
            # The model has no dimension for an `scf.while`, so it misses what that one carries.
            around = filter(self.source.contains, loop.ancestors())
            return not all(isinstance(op, (BoundedLoop, scf.IfOp)) for op in around)

        return {
            inner
            for loop in self.source.find(affine.ForOp)
            if loop.iter_args or _BARRIER in loop.attrs or may_repeat(loop) or is_whole(loop)
            for inner in loop.walk()
        }

    def _private(
        self, base: Value, order: NewOrder, keeps_source: bool, is_read_later: bool
    ) -> _Private | None:
        accesses, block = order.accesses_of(base), self.source.block
        ops = [access.statement.op for access in accesses]
        if not all(isinstance(op, AccessOp) and op.memref is base for op in ops):
            return None
        writers = buffers.accessors(base, block, WRITE)
        if is_read_later and (not keeps_source or self.destination in writers):
            return None
        if any(op not in (self.source, self.destination) for op in writers):
            return None
        if not order.is_confined(base, keeps_source, buffers.is_local(base, block)):
            return None
        stores = [access for access in accesses if access.is_write]
        if stores[1:] and not order.slice.cells(stores).is_singleton():
            return None  # as in MLIR
        box = order.slice.box(accesses)
        if box is None:
            return None
        starts = order.slice.host.applied([start for start, _ in box])
        return _Private(base, starts, [size for _, size in box])


def _accesses(statements: Sequence[Statement], kind: type[AccessOp]) -> list[Access]:
    return [access for s in statements if isinstance(s.op, kind) for access in s.accesses]


def _pairs(mine: Sequence[Access], theirs: Sequence[Access]) -> list[tuple[Access, Access]]:
    return [(a, b) for a in mine for b in theirs if a.base is b.base]


def _common_loops(statements: Sequence[Statement]) -> list[affine.ForOp]:
    loops: list[affine.ForOp] = []
    for first, *others in zip(*[statement.dimensions for statement in statements]):
        is_nested = not loops or first.loop.parent_op is loops[-1]
        if not isinstance(first.loop, affine.ForOp) or not is_nested or {*others} - {first}:
            break
        loops.append(first.loop)
    return loops


def _storage(slice: Slice, access: Access) -> float:
    box = slice.box([access])
    return inf if box is None else prod(size for _, size in box)
