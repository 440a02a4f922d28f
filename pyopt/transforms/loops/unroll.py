"""Unrolls a loop.

                                    for %i = %lb to %split step %s * 2 {
for %i = %lb to %ub step %s {         use(%i)
  use(%i)                     ->      use(%i + %s)
}                                   }
                                    for %i = %split to %ub step %s {
                                      use(%i)
                                    }
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyopt.dialects.common.loops import SequentialLoop
from pyopt.dialects.scf import ForallOp
from pyopt.dialects.scf.ranges import (
    constant_trip_count,
)
from pyopt.dialects.scf.tensors import inline_only_thread
from pyopt.ir.core import Operation, remap
from pyopt.rewrite.context import NotApplicable, NothingToDo
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.ranges import range_builder
from pyopt.transforms.loops.zero_trip import keep_non_empty

MAX_UNROLLED_OPS: Final = 100_000
_OPS_FOR_INDUCTION_VAR: Final = 3  # in each copy of the body, which has no terminator

# Called with each op in the unrolled body and the number of the copy that it belongs to.
Annotate = Callable[[Operation, int], None]


def unroll(
    loop: SequentialLoop, rewriter: Rewriter, factor: int, annotate: Annotate | None = None
) -> None:
    """Run `factor` iterations at a time. A loop that is left with one iteration is inlined."""
    ranges = range_builder(loop, rewriter)
    count = ranges.trip_count()
    if factor < 1:
        raise NotApplicable(f"the factor is {factor}, which is not positive")
    if factor > 1 and loop.has_empty_body:
        raise NothingToDo("its body is empty")
    if factor == 1 and count != 1:
        raise NothingToDo("the factor is 1")
    if count is not None and count <= 1:
        promote_single_iteration(loop, rewriter)
        return
    require_iterations(loop, rewriter, factor)
    require_room(unrolled_size(loop, factor))

    rest, long_step = ranges.split_groups(factor)
    if rest is not None:
        rest_ranges = range_builder(rest, rewriter)
        if (rest_ranges.trip_count() if count is None else count % factor) == 1:
            rest_ranges.inline_first_iteration()
    _repeat_body(loop, rewriter, factor, annotate)
    if count is not None and count // factor == 1:
        ranges.inline_first_iteration()
    else:
        ranges.set_step(long_step)
    if rest is not None and count is None:
        keep_non_empty([part for part in (loop, rest) if part.parent is not None], rewriter)


def unroll_fully(
    loop: SequentialLoop, rewriter: Rewriter, annotate: Annotate | None = None
) -> None:
    count = range_builder(loop, rewriter).trip_count()
    if count is None:
        raise NotApplicable("its trip count is not a constant")
    if count <= 1:
        promote_single_iteration(loop, rewriter)
    else:
        unroll(loop, rewriter, count, annotate)


def promote_single_iteration(loop: SequentialLoop | ForallOp, rewriter: Rewriter) -> None:
    """Replace a loop that runs once by its body, and remove one that never runs."""
    if isinstance(loop, ForallOp):
        counts, inits = {constant_trip_count(range) for range in loop.ranges}, loop.outputs
    else:
        counts, inits = {range_builder(loop, rewriter).trip_count()}, loop.inits
    if 0 in counts:
        rewriter.replace(loop, inits)
    elif counts - {1}:
        raise NothingToDo("it may have more than one iteration")
    elif isinstance(loop, ForallOp):
        inline_only_thread(loop, rewriter)
    else:
        range_builder(loop, rewriter).inline_first_iteration()


def require_iterations(loop: SequentialLoop, rewriter: Rewriter, factor: int) -> None:
    count = range_builder(loop, rewriter).trip_count()
    if count is not None and count < factor:
        raise NothingToDo(f"it runs {count} times, which is less than the factor {factor}")


def unrolled_size(loop: SequentialLoop, copies: int) -> int:
    """An upper bound on the number of ops in `copies` copies of the body."""
    return copies * (len(loop.regions[0].walk()) - 1 + _OPS_FOR_INDUCTION_VAR)


def require_room(size: int) -> None:
    if size > MAX_UNROLLED_OPS:
        raise NotApplicable(f"it could have {size} ops, and the limit is {MAX_UNROLLED_OPS}")


def _repeat_body(
    loop: SequentialLoop, rewriter: Rewriter, copies: int, annotate: Annotate | None
) -> None:
    """Append copies of the body, each with the induction variable advanced by one more step."""
    ranges, (*originals, end) = range_builder(loop, rewriter), loop.body.ops
    is_induction_var_used = bool(loop.induction_var.users)
    carried = loop.yielded
    rewriter.before(end).loc = loop.loc
    for copy in range(1, copies):
        mapping = dict(zip(loop.iter_args, carried))
        if is_induction_var_used:
            mapping[loop.induction_var] = ranges.later_value(copy)
        for op in originals:
            clone = rewriter.clone(op, mapping)
            if annotate:
                annotate(clone, copy)
        carried = remap(loop.yielded, mapping)
    rewriter.set_operands(end, carried)
    if annotate:
        for op in originals:
            annotate(op, 0)
