"""Unrolls an `scf.for`.

                                        scf.for %i = %lb to %split step %s * 2 {
    scf.for %i = %lb to %ub step %s {     use(%i)
      use(%i)                       ->    use(%i + %s)
    }                                   }
                                        scf.for %i = %split to %ub step %s {
                                          use(%i)
                                        }

`%split` is the counter after the last whole group of iterations, so it fits wherever the loop
was defined.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.loop_ranges import Counting
from pyopt.dialects import arith
from pyopt.dialects.scf import ForallOp, ForOp
from pyopt.dialects.scf.build import inline_only_iteration, split_at
from pyopt.dialects.scf.ranges import build_counter, build_trip_count, constant_trip_count
from pyopt.dialects.scf.tensors import inline_only_thread
from pyopt.ir.core import Operation, Value, remap
from pyopt.rewrite.context import NotApplicable, NothingToDo
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.zero_trip import keep_non_empty

MAX_UNROLLED_OPS: Final = 100_000
_OPS_FOR_A_COUNTER: Final = 3  # in each copy of the body, which has no terminator

# Told of each op in the unrolled body, with the number of its copy.
Annotate = Callable[[Operation, int], None]


def unroll(loop: ForOp, rewriter: Rewriter, factor: int, annotate: Annotate | None = None) -> None:
    """Run `factor` iterations at a time. A loop that is left with one iteration is inlined."""
    count = constant_trip_count(loop.range)
    if factor < 1:
        raise NotApplicable(f"the factor is {factor}, which is not positive")
    if loop.body.first is loop.body.last:
        raise NothingToDo("its body is empty")
    if factor == 1 and count != 1:
        raise NothingToDo("the factor is 1")
    if count is not None and count <= 1:
        promote_single_iteration(loop, rewriter)
        return
    if count is not None and count < factor:
        raise NothingToDo(f"it runs {count} times, which is less than the factor {factor}")
    require_room(loop, factor)
    if count is None:
        _unroll_counted_at_run_time(loop, rewriter, factor, annotate)
    else:
        _unroll_counted(loop, rewriter, count, factor, annotate)


def unroll_fully(loop: ForOp, rewriter: Rewriter, annotate: Annotate | None = None) -> None:
    count = constant_trip_count(loop.range)
    if count is None:
        raise NotApplicable("its trip count is not a constant")
    if count <= 1:
        promote_single_iteration(loop, rewriter)
    else:
        require_room(loop, count)
        _unroll_counted(loop, rewriter, count, count, annotate)


def promote_single_iteration(loop: ForOp | ForallOp, rewriter: Rewriter) -> None:
    """Replace a loop that runs once by its body, and remove one that never runs."""
    counts = {constant_trip_count(range) for range in loop.ranges}
    if 0 in counts:
        rewriter.replace(loop, loop.init_args if isinstance(loop, ForOp) else loop.outputs)
    elif counts - {1}:
        raise NothingToDo("it may have more than one iteration")
    elif isinstance(loop, ForOp):
        inline_only_iteration(loop, rewriter)
    else:
        inline_only_thread(loop, rewriter)


def require_room(loop: Operation, copies: int) -> None:
    size = copies * (len(loop.regions[0].walk()) - 1 + _OPS_FOR_A_COUNTER)
    if size > MAX_UNROLLED_OPS:
        raise NotApplicable(f"it could have {size} ops, and the limit is {MAX_UNROLLED_OPS}")


def _unroll_counted(
    loop: ForOp, rewriter: Rewriter, count: int, factor: int, annotate: Annotate | None
) -> None:
    range, step = loop.range, loop.range.number(loop.step)
    assert step is not None
    groups, rest = divmod(count, factor)
    rewriter.before(loop)
    if rest:
        split = _offset(loop, (count - rest) * step, rewriter)
        epilogue = split_at(loop, split, split, rewriter)
        if rest == 1:
            inline_only_iteration(epilogue, rewriter)
    # Two groups span less than the whole type, so the step of several fits.
    long_step = rewriter.before(loop).constant(step * factor, range.type)
    _repeat_body(loop, rewriter, factor, annotate)
    if groups == 1:
        inline_only_iteration(loop, rewriter)
    else:
        rewriter.update(loop, step=long_step)


def _offset(loop: ForOp, distance: int, rewriter: Rewriter) -> Value:
    lower, type = loop.range.number(loop.lower_bound), loop.range.type
    if lower is not None:
        return rewriter.constant(lower + distance, type)
    return rewriter.value(arith.ADDI, loop.lower_bound, rewriter.constant(distance, type))


def _unroll_counted_at_run_time(
    loop: ForOp, rewriter: Rewriter, factor: int, annotate: Annotate | None
) -> None:
    range = loop.range
    longest_step = range.limit // factor
    if (range.number(loop.step) or 1) > longest_step:
        raise NothingToDo(f"{factor} steps do not fit in {range.type}")
    counting = Counting(range, Bounds())
    always_fits = counting.step is not None and counting.fits(counting.step * factor)

    count = build_trip_count(range, rewriter.before(loop))
    copies = rewriter.constant(factor, range.type)
    grouped = rewriter.folded(arith.SUBI, count, rewriter.folded(arith.REMUI, count, copies))
    split = build_counter(range, grouped, rewriter)
    long_step = rewriter.folded(arith.MULI, loop.step, copies)
    if not always_fits:
        # With a step too long to multiply, the second loop does all the work.
        limit = rewriter.constant(longest_step, range.type)
        fits = rewriter.value(arith.CMPI, loop.step, limit, predicate="ule")
        split = rewriter.value(arith.SELECT, fits, split, loop.lower_bound)
        long_step = rewriter.value(arith.SELECT, fits, long_step, loop.step)
    epilogue = split_at(loop, split, split, rewriter)
    _repeat_body(loop, rewriter, factor, annotate)
    rewriter.update(loop, step=long_step)
    keep_non_empty([loop, epilogue], rewriter)


def _repeat_body(loop: ForOp, rewriter: Rewriter, copies: int, annotate: Annotate | None) -> None:
    """Follow the body with copies of it, each a step further on."""
    counter, (*originals, end) = loop.induction_var, loop.body.ops
    is_counter_used = bool(counter.users)
    carried = loop.yielded
    rewriter.before(end).loc = loop.loc
    for copy in range(1, copies):
        mapping = dict(zip(loop.iter_args, carried))
        if is_counter_used:
            offset = rewriter.value(arith.MULI, loop.step, rewriter.constant(copy, counter.type))
            mapping[counter] = rewriter.value(arith.ADDI, counter, offset)
        for op in originals:
            clone = rewriter.clone(op, mapping)
            if annotate:
                annotate(clone, copy)
        carried = remap(loop.yielded, mapping)
    rewriter.set_operands(end, carried)
    if annotate:
        for op in originals:
            annotate(op, 0)
