"""Lowers structured control flow to branches.

                                            cf.br ^test(%lb)
                                          ^test(%i):
    scf.for %i = %lb to %ub step %s {       cf.cond_br (%i < %ub), ^body, ^exit
      ...                           =>    ^body:
    }                                       ...
                                            cf.br ^test(%i + %s)
                                          ^exit:

Each region is written out anew from its first op to its last, so every op moves once.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final

from pyopt.dialects import arith, cf, scf
from pyopt.ir import traits
from pyopt.ir.attributes import OpaqueAttr
from pyopt.ir.core import Block, Operation, Region, Value, types_of
from pyopt.ir.definition import OpDef
from pyopt.ir.types import I64
from pyopt.rewrite.builder import Builder


def lower_scf_to_cf(root: Operation) -> None:
    """Raises a `DiagnosticError`, before any change, if an op inside `root` cannot be lowered."""
    regions: dict[Region, None] = {}
    for op in root.walk()[1:]:
        if op.definition in _LOWERINGS:
            region = op.block.region
            _check_lowerable(op, region.op)
            if not _is_dissolved(region.op):
                regions[region] = None
    for region in regions:
        blocks, region.blocks = region.blocks, []
        _Writer(region).adopt(blocks)


def _is_dissolved(op: Operation) -> bool:
    return op.definition in _LOWERINGS or op.definition is scf.REDUCE


def _check_lowerable(op: Operation, parent: Operation) -> None:
    if isinstance(op, scf.ForallOp) and op.outputs:
        raise op.error("cannot be lowered to branches while it has shared outputs")
    limits = [group.blocks[1] for group in parent.definition.schema.regions]
    if (parent.has(traits.SINGLE_BLOCK) or 1 in limits) and not _is_dissolved(parent):
        raise op.error(
            f"cannot be lowered to branches inside '{parent.name}', which takes only one block"
        )


class _Writer(Builder):
    """Appends blocks to a region, and ops to its last block."""

    def __init__(self, region: Region) -> None:
        super().__init__()
        self.region = region

    def start(self, block: Block) -> list[Value]:
        self.at_end(self.region.insert(block))
        return block.args

    def jump(self, dest: Block, operands: Sequence[Value] = ()) -> Operation:
        return self.create(cf.BR, operands, dest=dest)

    def fork(
        self, condition: Value, then: Block, otherwise: Block, operands: Sequence[Value] = ()
    ) -> Operation:
        return self.create(cf.COND_BR, condition, operands, true_dest=then, false_dest=otherwise)

    def adopt(self, blocks: Sequence[Block], exit: Block | None = None) -> None:
        """Append existing blocks, lowering their ops. With an `exit`, a yield goes there."""
        for block in blocks:
            ops = block.ops
            for op in ops:
                op.detach()
            self.start(block)
            for op in ops:
                if exit and op.definition is scf.YIELD:
                    self.jump(exit, op.operands)
                    op.erase()
                else:
                    self.emit(op)

    def inline(self, block: Block, arguments: Sequence[Value] = ()) -> Operation:
        """Append the ops of `block` but its terminator, which is returned."""
        for old, new in zip(block.args, arguments):
            old.replace_uses(new)
        for op in block.ops[:-1]:
            op.detach()
            self.emit(op)
        return block.terminator

    def emit(self, op: Operation) -> None:
        lower = _LOWERINGS.get(op.definition)
        if lower is None:
            self.insert(op)
            return
        outer_loc, self.loc = self.loc, op.loc
        for old, new in zip(op.results, lower(op, self)):
            old.replace_uses(new)
        self.loc = outer_loc
        op.erase()

    def branches(self, regions: Sequence[Region], exit: Block) -> list[Value]:
        """Append regions that each end by going to `exit`, and go on there."""
        for region in regions:
            blocks, region.blocks = region.blocks, []
            self.adopt(blocks, exit)
        return self.start(exit)


def _annotate(back_edge: Operation, loop: Operation) -> None:
    """LLVM looks for a loop's hints on the branch that closes it."""
    for name, attr in loop.discardable_attrs().items():
        if isinstance(attr, OpaqueAttr) and attr.text.startswith("#llvm"):
            back_edge.set_attr(name, attr)


_Body = Callable[[list[Value], list[Value]], list[Value]]


def _nest(loop: scf.CountedLoop, w: _Writer, inits: list[Value], body: _Body) -> list[Value]:
    """One loop for each range. `body(counters, carried)` gives what is carried on."""
    ranges = loop.ranges
    lowers = [w.index(range.lower) for range in ranges]
    uppers = [w.index(range.upper) for range in ranges]
    steps = [w.index(range.step) for range in ranges]
    tests: list[Block] = []
    exits = [Block() for _ in ranges]
    carried = inits
    for range, lower, upper, exit in zip(ranges, lowers, uppers, exits):
        tests.append(Block(types_of([lower, *inits]), w.loc))
        w.jump(tests[-1], [lower, *carried])
        counter, *carried = w.start(tests[-1])
        inside = Block()
        w.fork(w.value(arith.CMPI, counter, upper, predicate=range.less_than), inside, exit)
        w.start(inside)
    carried = body([test.args[0] for test in tests], carried)
    for test, step, exit in reversed([*zip(tests, steps, exits)]):
        _annotate(w.jump(test, [w.value(arith.ADDI, test.args[0], step), *carried]), loop)
        w.start(exit)
        carried = test.args[1:]
    return carried


def _lower_for(loop: scf.ForOp, w: _Writer) -> list[Value]:
    def body(counters: list[Value], carried: list[Value]) -> list[Value]:
        return w.inline(loop.body, counters + carried).operands

    return _nest(loop, w, loop.init_args, body)


def _lower_parallel(loop: scf.ParallelOp | scf.ForallOp, w: _Writer) -> list[Value]:
    def body(counters: list[Value], carried: list[Value]) -> list[Value]:
        end = w.inline(loop.body, counters)
        return [
            w.inline(region.entry, [so_far, value]).operands[0]
            for region, so_far, value in zip(end.regions, carried, end.operands)
        ]

    return _nest(loop, w, loop.init_vals if isinstance(loop, scf.ParallelOp) else [], body)


def _lower_while(loop: scf.WhileOp, w: _Writer) -> list[Value]:
    """If the `after` region only passes its arguments back, the test branches straight back."""
    before, after = loop.before_body, loop.after_body
    is_do_while = after.first is after.last and loop.yielded == after.args
    test, exit = Block(before.arg_types, w.loc), Block()
    w.jump(test, loop.inits)
    condition, *values = w.inline(before, w.start(test)).operands
    if is_do_while:
        back_edge = w.fork(condition, test, exit, values)
    else:
        body = Block(after.arg_types, w.loc)
        w.fork(condition, body, exit, values)
        back_edge = w.jump(test, w.inline(after, w.start(body)).operands)
    _annotate(back_edge, loop)
    w.start(exit)
    return values


def _lower_if(op: scf.IfOp, w: _Writer) -> list[Value]:
    join = Block(op.result_types, w.loc)
    w.fork(op.condition, op.then_block, op.else_block or join)
    results = w.branches(op.regions, join)
    if results:
        # The blocks of mlir-opt, which users' FileCheck lines count.
        rest = Block()
        w.jump(rest)
        w.start(rest)
    return results


def _lower_index_switch(op: scf.IndexSwitchOp, w: _Writer) -> list[Value]:
    flag = w.value(arith.INDEX_CAST, op.arg, result=I64)
    cases = [cf.Case(n, region.entry, []) for n, region in zip(op.cases.values, op.case_regions)]
    fields = cf.switch_fields(I64, cases)
    w.create(cf.SWITCH, flag, default_destination=op.default_region.entry, **fields)
    return w.branches([*op.case_regions, op.default_region], Block(op.result_types, w.loc))


def _lower_execute_region(op: scf.ExecuteRegionOp, w: _Writer) -> list[Value]:
    w.jump(op.region.entry)
    return w.branches(op.regions, Block(op.result_types, w.loc))


_LOWERINGS: Final[dict[OpDef[Any], Callable[[Any, _Writer], list[Value]]]] = {
    scf.FOR: _lower_for,
    scf.PARALLEL: _lower_parallel,
    scf.FORALL: _lower_parallel,
    scf.WHILE: _lower_while,
    scf.IF: _lower_if,
    scf.INDEX_SWITCH: _lower_index_switch,
    scf.EXECUTE_REGION: _lower_execute_region,
}
