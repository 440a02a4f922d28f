"""Makes and reshapes scf ops, at a builder's insertion point.

A new op's blocks have their arguments and nothing else: fill each, and close it with `end_with`.
"""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.common.loops import SequentialLoop
from pyopt.dialects.scf.branches import IF, IfOp
from pyopt.dialects.scf.common import YIELD, Range
from pyopt.dialects.scf.for_loop import FOR, ForOp
from pyopt.dialects.scf.parallel import PARALLEL, ParallelOp, ReduceOp
from pyopt.dialects.scf.while_loop import WHILE, WhileOp
from pyopt.ir.core import Block, Operation, Region, Value, remap, types_of
from pyopt.ir.types import INDEX, Type
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.rewriter import Rewriter


def make_for(builder: Builder, range: Range, inits: Sequence[Value] = ()) -> ForOp:
    lower, upper, step = map(builder.index, (range.lower, range.upper, range.step))
    body = Region(Block(types_of([lower, *inits]), builder.loc))
    return builder.create(
        FOR,
        lower,
        upper,
        step,
        inits,
        unsigned_cmp=range.is_unsigned,
        values=types_of(inits),
        region=body,
    )


def make_parallel(builder: Builder, ranges: Sequence[Range]) -> ParallelOp:
    """A loop without reductions."""
    return builder.create(
        PARALLEL,
        [range.lower for range in ranges],
        [range.upper for range in ranges],
        [range.step for range in ranges],
        region=Region(Block([INDEX] * len(ranges), builder.loc)),
    )


def make_if(
    builder: Builder, condition: Value, types: Sequence[Type] = (), with_else: bool = False
) -> IfOp:
    """There is an else block if one is asked for, or if there are results."""
    otherwise = Region(Block()) if with_else or types else Region()
    return builder.create(
        IF, condition, values=types, then_region=Region(Block()), else_region=otherwise
    )


def make_while(builder: Builder, inits: Sequence[Value], types: Sequence[Type]) -> WhileOp:
    before, after = Block(types_of(inits), builder.loc), Block(types, builder.loc)
    return builder.create(WHILE, inits, values=types, before=Region(before), after=Region(after))


def end_with(builder: Builder, block: Block, values: Sequence[Value] = ()) -> None:
    """Close `block` with an `scf.yield`. The insertion point stays where it is."""
    with builder.insertion_guard():
        builder.at_end(block).create(YIELD, values)


def clone_body(builder: Builder, block: Block, arguments: Sequence[Value]) -> list[Value]:
    """Copy `block` without its terminator, and return what the copy would have passed on."""
    mapping = dict(zip(block.args, arguments))
    for op in block.ops[:-1]:
        builder.clone(op, mapping)
    return remap(block.terminator.operands, mapping)


def add_iter_arg(loop: SequentialLoop, rewriter: Rewriter, init: Value, yielded: Value) -> Value:
    """Carry one more value, in place, and return its argument. Its result is the loop's last."""
    end = loop.body.terminator
    loop.add_result(init.type)
    loop.set_inits([*loop.inits, init])
    rewriter.notify_modified(loop)
    rewriter.set_operands(end, [*end.operands, yielded])
    return loop.body.add_argument(init.type, init.loc)


def inline_only_iteration(loop: ForOp, rewriter: Rewriter) -> None:
    """Replace a loop that is known to run exactly once by its body."""
    arguments = [loop.lower_bound, *loop.init_args]
    rewriter.replace(loop, rewriter.before(loop).inline_body(loop.region, arguments))


def inline_reductions(op: ReduceOp, rewriter: Rewriter, partials: Sequence[Value]) -> list[Value]:
    """Combine each of `partials` with the op's operand at the insertion point, and erase the op."""
    combined = [
        rewriter.inline_body(region, [partial, value])[0]
        for region, partial, value in zip(op.reductions, partials, op.values)
    ]
    rewriter.erase(op)
    return combined


def fork(op: Operation, rewriter: Rewriter, condition: Value, alternative: Operation) -> IfOp:
    """op -> if (condition) alternative else op, for a detached op with the same result types"""
    branch = make_if(rewriter.before(op), condition, op.result_types, with_else=True)
    for result, chosen in zip(op.results, branch.results):
        rewriter.replace_uses(result, chosen)
    rewriter.at_end(branch.then_block).insert(alternative)
    rewriter.create(YIELD, alternative.results)
    rewriter.at_end(branch.else_region.entry).move(op)
    rewriter.create(YIELD, op.results)
    return branch
