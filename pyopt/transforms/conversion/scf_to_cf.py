"""Lowers structured control flow to branches.

                                        cf.br ^test(%lb)
                                      ^test(%i):
scf.for %i = %lb to %ub step %s {       cf.cond_br (%i < %ub), ^body, ^exit
  ...                           =>    ^body:
}                                       ...
                                        cf.br ^test(%i + %s)
                                      ^exit:
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final

from pyopt.dialects import arith, cf, scf
from pyopt.ir import traits
from pyopt.ir.core import Block, Operation, Region, Value, types_of
from pyopt.ir.patterns import PatternSet
from pyopt.ir.types import I64
from pyopt.rewrite.context import Context
from pyopt.rewrite.conversion import apply_conversion
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.hints import copy_hints

_PATTERNS: Final = PatternSet()


def lower_scf_to_cf(root: Operation, context: Context) -> None:
    apply_conversion(root, context, _PATTERNS, is_illegal=lambda op: True)


class _Blocks:
    """Splits the block of `op` just before `op`, and adds blocks between the two halves."""

    def __init__(self, op: Operation, rewriter: Rewriter) -> None:
        parent = op.block.region.op
        limits = [group.blocks[1] for group in parent.definition.schema.regions]
        if parent.has(traits.SINGLE_BLOCK) or 1 in limits:
            raise op.error(
                f"cannot be lowered to branches inside '{parent.name}', which takes only one block"
            )
        self.rewriter = rewriter
        self.exit = op.block
        rewriter.at_end(rewriter.split_off_head(op))

    def start(self, block: Block) -> list[Value]:
        """Add `block`, and insert at its end from now on."""
        if block.parent is not None:
            block.parent.remove(block)
        self.rewriter.at_end(self.exit.region.insert(block, self.exit))
        return block.args

    def jump(self, dest: Block, operands: Sequence[Value] = ()) -> Operation:
        return self.rewriter.create(cf.BR, operands, dest=dest)

    def branch_if(
        self, condition: Value, then: Block, otherwise: Block, operands: Sequence[Value] = ()
    ) -> Operation:
        return self.rewriter.create(
            cf.COND_BR, condition, operands, true_dest=then, false_dest=otherwise
        )

    def inline_regions(self, regions: Sequence[Region], join: Block) -> None:
        """Add the blocks of `regions`, with each yield a branch to `join`."""
        for block in [block for region in regions for block in region.blocks]:
            self.start(block)
            if (end := block.terminator).definition is scf.YIELD:
                self.jump(join, end.operands)
                self.rewriter.erase(end)

    def exit_with_results(self, op: Operation) -> list[Value]:
        """Let the exit block take the results of `op` as its arguments."""
        return [self.exit.add_argument(type, op.loc) for type in op.result_types]


_Body = Callable[[list[Value], list[Value]], list[Value]]


def _lower_nest(loop: scf.CountedLoop, b: Rewriter, inits: list[Value], body: _Body) -> list[Value]:
    """One loop for each range. `body(induction_vars, carried)` gives the next carried values."""
    ranges, blocks = loop.ranges, _Blocks(loop, b)
    lowers = [b.index(range.lower) for range in ranges]
    uppers = [b.index(range.upper) for range in ranges]
    steps = [b.index(range.step) for range in ranges]
    headers: list[Block] = []
    exits = [Block() if position else blocks.exit for position, _ in enumerate(ranges)]
    carried = inits
    for range, lower, upper, exit in zip(ranges, lowers, uppers, exits):
        headers.append(Block(types_of([lower, *inits]), b.loc))
        blocks.jump(headers[-1], [lower, *carried])
        iv, *carried = blocks.start(headers[-1])
        inside = Block()
        blocks.branch_if(b.value(arith.CMPI, iv, upper, predicate=range.less_than), inside, exit)
        blocks.start(inside)
    carried = body([header.args[0] for header in headers], carried)
    for header, step, exit in reversed([*zip(headers, steps, exits)]):
        next_iv = b.value(arith.ADDI, header.args[0], step)
        # LLVM looks for a loop's hints on its back edge.
        copy_hints(loop, blocks.jump(header, [next_iv, *carried]))
        if exit is not blocks.exit:
            blocks.start(exit)
        carried = header.args[1:]
    if not ranges:
        blocks.jump(blocks.exit)
    return carried


@_PATTERNS.add(scf.FOR)
def lower_for(loop: scf.ForOp, b: Rewriter) -> list[Value]:
    return _lower_nest(
        loop, b, loop.init_args, lambda ivs, carried: b.inline_body(loop.region, ivs + carried)
    )


@_PATTERNS.add(scf.PARALLEL, scf.FORALL)
def lower_parallel(loop: scf.ParallelOp | scf.ForallOp, b: Rewriter) -> list[Value]:
    if isinstance(loop, scf.ForallOp) and loop.outputs:
        raise loop.error("cannot be lowered to branches while it has shared outputs")

    def body(ivs: list[Value], carried: list[Value]) -> list[Value]:
        end = loop.body.terminator
        b.inline_block(loop.body, ivs)
        reduced = [
            b.inline_body(region, [so_far, value])[0]
            for region, so_far, value in zip(end.regions, carried, end.operands)
        ]
        b.erase(end)
        return reduced

    return _lower_nest(loop, b, loop.init_vals if isinstance(loop, scf.ParallelOp) else [], body)


@_PATTERNS.add(scf.WHILE)
def lower_while(loop: scf.WhileOp, b: Rewriter) -> list[Value]:
    """If the `after` region only passes its arguments back, the test branches straight back."""
    test, body = loop.before_body, loop.after_body
    is_do_while = body.first is body.last and loop.yielded == body.args
    blocks, ends = _Blocks(loop, b), [test.terminator, body.terminator]
    condition, *values = test.terminator.operands
    blocks.jump(test, loop.inits)
    blocks.start(test)
    back_edge = blocks.branch_if(condition, test if is_do_while else body, blocks.exit, values)
    if not is_do_while:
        blocks.start(body)
        back_edge = blocks.jump(test, ends[1].operands)
    copy_hints(loop, back_edge)
    for end in ends:
        b.erase(end)
    return values


@_PATTERNS.add(scf.IF)
def lower_if(op: scf.IfOp, b: Rewriter) -> list[Value]:
    blocks = _Blocks(op, b)
    # With results, mlir-opt joins in a block of its own, which users' FileCheck lines count.
    join = Block(op.result_types, b.loc) if op.results else blocks.exit
    blocks.branch_if(op.condition, op.then_block, op.else_block or join)
    blocks.inline_regions(op.regions, join)
    if op.results:
        blocks.start(join)
        blocks.jump(blocks.exit)
    return join.args


@_PATTERNS.add(scf.INDEX_SWITCH)
def lower_index_switch(op: scf.IndexSwitchOp, b: Rewriter) -> list[Value]:
    blocks = _Blocks(op, b)
    flag = b.value(arith.INDEX_CAST, op.arg, result=I64)
    cases = [cf.Case(n, region.entry, []) for n, region in zip(op.cases.values, op.case_regions)]
    fields = cf.switch_fields(I64, cases)
    b.create(cf.SWITCH, flag, default_destination=op.default_region.entry, **fields)
    blocks.inline_regions([*op.case_regions, op.default_region], blocks.exit)
    return blocks.exit_with_results(op)


@_PATTERNS.add(scf.EXECUTE_REGION)
def lower_execute_region(op: scf.ExecuteRegionOp, b: Rewriter) -> list[Value]:
    blocks = _Blocks(op, b)
    blocks.jump(op.region.entry)
    blocks.inline_regions(op.regions, blocks.exit)
    return blocks.exit_with_results(op)
