"""Turns `scf.for` into `scf.while` and back, and rotates a while loop into a guarded do-while.

for (i = lb to ub step s) { B }   <->   i = lb; while (i < ub) { B; i += s }

while (A) { B }                    ->   if (A) { do { B } while (A) }
"""

from __future__ import annotations

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.loop_ranges import RangeFacts
from pyopt.dialects import arith
from pyopt.dialects.scf import CONDITION, ForOp, Range, WhileOp
from pyopt.dialects.scf.build import clone_body, end_with, make_for, make_if, make_while
from pyopt.dialects.scf.ranges import build_induction_value, build_trip_count
from pyopt.ir.constants import constant_of
from pyopt.ir.core import Value, types_of
from pyopt.rewrite.context import NotApplicable, NothingToDo
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.zero_trip import keep_non_empty


def for_to_while(loop: ForOp, rewriter: Rewriter) -> WhileOp:
    inits = [loop.lower_bound, *loop.init_args]
    lowered = make_while(rewriter.before(loop), inits, types_of(inits))
    lowered.attrs = loop.discardable_attrs()
    before, after = lowered.before_body, lowered.after_body

    condition = rewriter.at_end(before).value(
        arith.CMPI, before.args[0], loop.upper_bound, predicate=loop.range.less_than
    )
    rewriter.create(CONDITION, condition, before.args)
    next_iv = rewriter.at_end(after).value(arith.ADDI, after.args[0], loop.step)
    end_with(rewriter, after, [next_iv, *rewriter.inline_body(loop.region, after.args)])
    rewriter.replace(loop, lowered.results[1:])
    return lowered


def uplift_while(loop: WhileOp, rewriter: Rewriter) -> ForOp:
    """Convert to `scf.for`, if the induction variable provably increases and does not wrap."""
    iv, upper, is_unsigned = _exit_test(loop)
    increment, step = _increment(loop, iv)
    range = Range(loop.inits[iv.index], upper, step, is_unsigned)
    _require_counted(RangeFacts(range, Bounds(rewriter.context.assumptions)), increment)

    rewriter.before(loop)
    range = range._replace(
        upper=_available_before(loop, upper, rewriter), step=_available_before(loop, step, rewriter)
    )
    uplifted = make_for(rewriter, range, _removed(loop.inits, iv.index))
    # The condition may pass the arguments on in any order.
    order = [passed.index for passed in loop.condition_op.args]
    args = _inserted(uplifted.iter_args, iv.index, uplifted.induction_var)
    yielded = rewriter.at_end(uplifted.body).inline_body(loop.after, [args[i] for i in order])
    end_with(rewriter, uplifted.body, _removed(yielded, iv.index))

    final = uplifted.lower_bound
    if loop.results[order.index(iv.index)].users:
        final = build_induction_value(
            range, build_trip_count(range, rewriter.before(loop)), rewriter
        )
    results = _inserted(uplifted.results, iv.index, final)
    rewriter.replace(loop, [results[i] for i in order])
    keep_non_empty([uplifted], rewriter)
    return uplifted


def _exit_test(loop: WhileOp) -> tuple[Value, Value, bool]:
    """`iv < upper`, and whether that is unsigned."""
    end = loop.condition_op
    test = end.condition.defined_by(arith.CMPI)
    computed = [op for op in loop.before_body.ops[:-1] if not op.definition.is_constant]
    if test is None or computed != [test]:
        raise NotApplicable("its condition is not just one comparison")
    if not loop.forwards_all_arguments:
        raise NotApplicable("its condition does not pass on exactly the carried values")
    for iv, keyword, upper in [
        (test.lhs, test.keyword, test.rhs),
        (test.rhs, arith.SWAPPED[test.keyword], test.lhs),
    ]:
        if keyword in ("slt", "ult") and iv in end.args and _is_invariant(loop, upper):
            return iv, upper, keyword == "ult"
    raise NotApplicable("its condition is not that a carried value is below a fixed bound")


def _increment(loop: WhileOp, iv: Value) -> tuple[arith.WrappingOp, Value]:
    """The addition that advances `iv`, and what it adds."""
    current = loop.after_body.args[loop.condition_op.args.index(iv)]
    sum = loop.yielded[iv.index].defined_by(arith.ADDI)
    if sum is not None and current in sum.operands:
        step = sum.rhs if sum.lhs is current else sum.lhs
        if _is_invariant(loop, step):
            return sum, step
    raise NotApplicable("its induction variable does not go up by a fixed step")


def _require_counted(facts: RangeFacts, increment: arith.WrappingOp) -> None:
    """An `scf.for` is undefined where a while loop merely counts down or wraps around."""
    range = facts.range
    if not facts.is_positive(facts.step):
        raise NotApplicable("its step may not be positive")
    cannot_wrap = (
        range.number(range.step) == 1
        or increment.overflow.has("nuw" if range.is_unsigned else "nsw")
        or facts.fits(facts.overshoot())
    )
    if not cannot_wrap:
        raise NotApplicable(f"its induction variable may wrap around{facts.remedy}")


def _is_invariant(loop: WhileOp, value: Value) -> bool:
    return not loop.defines(value) or constant_of(value) is not None


def _available_before(loop: WhileOp, invariant: Value, rewriter: Rewriter) -> Value:
    if invariant.op is None or not loop.defines(invariant):
        return invariant
    return rewriter.clone(invariant.op).result


def _removed(values: list[Value], position: int) -> list[Value]:
    return values[:position] + values[position + 1 :]


def _inserted(values: list[Value], position: int, value: Value) -> list[Value]:
    return [*values[:position], value, *values[position:]]


def rotate_while(loop: WhileOp, rewriter: Rewriter, even_do_while: bool = False) -> WhileOp:
    """Evaluate the condition once before the loop. Returns the do-while loop that this guards."""
    if loop.after_body.first is loop.after_body.last and not even_do_while:
        raise NothingToDo("it is a do-while loop already")
    enters, *values = clone_body(rewriter.before(loop), loop.before_body, loop.inits)
    guard = make_if(rewriter, enters, loop.result_types, with_else=True)
    end_with(rewriter, guard.else_region.entry, values)

    rotated = make_while(rewriter.at_end(guard.then_block), values, loop.result_types)
    end_with(rewriter, guard.then_block, rotated.results)
    carried = rewriter.at_end(rotated.before_body).inline_body(loop.after, rotated.before_body.args)
    rewriter.inline_block(loop.before_body, carried)
    end_with(rewriter, rotated.after_body, rotated.after_body.args)
    rewriter.replace(loop, guard)
    return rotated
