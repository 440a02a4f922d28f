"""Unrolls a loop, and lets the copies of its body share their inner loops.

                                for %i = 0 to %split step 2 {
for %i = 0 to %n {                before(%i)  before(%i + 1)
  before(%i)              ->      for %j { use(%i, %j)  use(%i + 1, %j) }
  for %j { use(%i, %j) }        }
}                               for %i = %split to %n { ... }
"""

from __future__ import annotations

from collections.abc import Collection
from itertools import groupby

from pyopt.analysis.polyhedral.legality import require_interleavable
from pyopt.dialects.common.loops import SequentialLoop
from pyopt.dialects.scf.build import add_iter_arg
from pyopt.ir.core import Block, Operation, Value, remap
from pyopt.rewrite.context import NotApplicable, NothingToDo
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.band import invariant_ops
from pyopt.transforms.loops.convergence import require_convergence
from pyopt.transforms.loops.ranges import range_builder
from pyopt.transforms.loops.unroll import require_iterations, require_room, unrolled_size
from pyopt.transforms.loops.zero_trip import keep_non_empty


def unroll_and_jam(loop: SequentialLoop, rewriter: Rewriter, factor: int) -> None:
    ranges = range_builder(loop, rewriter)
    count = ranges.trip_count()
    if factor < 1:
        raise NotApplicable(f"the factor is {factor}, which is not positive")
    if factor == 1 or loop.has_empty_body:
        raise NothingToDo("the factor is 1" if factor == 1 else "its body is empty")
    require_iterations(loop, rewriter, factor)
    require_room(unrolled_size(loop, factor))
    require_convergence(loop, loop.loop_range.operands)
    shared = _shared_loops(loop)
    if any(value in loop.body.args for value in loop.yielded):
        raise NotApplicable("it yields one of its own arguments")
    if shared:
        parts = _parts(loop.body, shared)
        number = {op: n for n, part in enumerate(parts) for outer in part for op in outer.walk()}
        _require_carried_in_time(loop, shared)
        require_interleavable(loop, rewriter.context, factor, shared, number.__getitem__)

    rest, long_step = ranges.split_groups(factor)
    if rest is not None and count is not None and count % factor == 1:
        range_builder(rest, rewriter).inline_first_iteration()
    _Jammer(loop, shared, factor, rewriter).jam()
    if count is not None and count // factor == 1:
        ranges.inline_first_iteration()
    else:
        ranges.set_step(long_step)
    if rest is not None and count is None:
        keep_non_empty([loop, rest], rewriter)


def _shared_loops(loop: SequentialLoop) -> list[SequentialLoop]:
    """The inner loops that run alike in all iterations. Any other op is copied as a whole."""
    invariant, shared = invariant_ops(loop), [loop]
    induction_vars: set[Value] = set()
    for outer in shared:
        for op in outer.body.ops:
            is_alike = [
                v.op in invariant or v in induction_vars or not loop.defines(v) for v in _bounds(op)
            ]
            if isinstance(op, SequentialLoop) and all(is_alike):
                shared.append(op)
                induction_vars.add(op.induction_var)
    if not shared[1:] and any(isinstance(op, SequentialLoop) for op in loop.body.ops):
        raise NotApplicable("the bounds of its inner loops differ from one iteration to the next")
    return shared[1:]


def _bounds(op: Operation) -> list[Value]:
    return op.loop_range.operands if isinstance(op, SequentialLoop) else []


def _runs(block: Block, shared: Collection[Operation]) -> list[list[Operation]]:
    """Each shared loop by itself, and the runs of ops between them."""
    return [list(run) for _, run in groupby(block.ops[:-1], lambda op: op in shared and op)]


def _parts(block: Block, shared: Collection[Operation]) -> list[list[Operation]]:
    """The runs of ops that are copied, in the order of the text."""
    parts = []
    for run in _runs(block, shared):
        parts += _parts(run[0].regions[0].entry, shared) if run[0] in shared else [run]
    return parts


def _require_carried_in_time(loop: SequentialLoop, shared: Collection[Operation]) -> None:
    """A copy can use a carried value only once the copy before it has computed that."""
    runs = _runs(loop.body, shared)
    number = {op: n for n, run in enumerate(runs) for outer in run for op in outer.walk()}
    for argument, value in zip(loop.iter_args, loop.yielded):
        ready = number.get(value.op, -1) if value.op else -1
        first_use = min([number.get(user, len(runs)) for user in argument.users], default=len(runs))
        if first_use < ready + (value.op in shared):
            raise NotApplicable(
                "an iteration needs a carried value before its inner loop has ended"
            )


class _Jammer:
    def __init__(
        self, loop: SequentialLoop, shared: Collection[Operation], factor: int, rewriter: Rewriter
    ) -> None:
        self.loop = loop
        self.shared = shared
        self.rewriter = rewriter
        self.copies: list[dict[Value, Value]] = [{} for _ in range(factor - 1)]

    def jam(self) -> None:
        self._jam_block(self.loop.body)
        end = self.loop.body.terminator
        self.rewriter.set_operands(end, remap(end.operands, self.copies[-1]))

    def _jam_block(self, block: Block) -> None:
        for run in _runs(block, self.shared):
            if isinstance(run[0], SequentialLoop) and run[0] in self.shared:
                self._jam_loop(run[0])
                continue
            self.rewriter.after(run[-1])
            for number, mapping in enumerate(self.copies):
                self._start_copy(number, [v for op in run for i in op.walk() for v in i.operands])
                for op in run:
                    self.rewriter.clone(op, mapping)

    def _jam_loop(self, inner: SequentialLoop) -> None:
        """It carries the values of all copies."""
        rewriter, yielded = self.rewriter, inner.yielded
        carried = list(zip(inner.inits, inner.iter_args, inner.results))
        for number, mapping in enumerate(self.copies):
            rewriter.before(inner)
            self._start_copy(number, [init for init, _, _ in carried])
            for init, argument, result in carried:
                mapping[argument] = add_iter_arg(inner, rewriter, mapping.get(init, init), argument)
                mapping[result] = inner.results[-1]
        self._jam_block(inner.body)
        end, values = inner.body.terminator, list(yielded)
        for number, mapping in enumerate(self.copies):
            rewriter.before(end)
            self._start_copy(number, yielded)
            values += remap(yielded, mapping)
        rewriter.set_operands(end, values)

    def _start_copy(self, number: int, needed: Collection[Value]) -> None:
        """Give a copy its induction variable, at the insertion point, and its carried values."""
        loop = self.loop
        if loop.induction_var in needed:
            later = range_builder(loop, self.rewriter).later_value(number + 1)
            self.copies[number][loop.induction_var] = later
        before = self.copies[number - 1] if number else {}
        self.copies[number].update(zip(loop.iter_args, remap(loop.yielded, before)))
