"""Fusion and distribution of loops of any dialect."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from pyopt.analysis.polyhedral.dependences import TESTED_APART
from pyopt.analysis.polyhedral.legality import DependenceInTheWay
from pyopt.analysis.uses import ops_between, outer_values
from pyopt.dialects import scf
from pyopt.dialects.common.loops import SequentialLoop
from pyopt.ir import traits
from pyopt.ir.core import Operation
from pyopt.ir.effects import is_effect_free
from pyopt.passes.loops.each_loop import inner_first
from pyopt.rewrite.context import Context, NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.distribute import distribute
from pyopt.transforms.fusion.merge import fuse, have_same_ranges
from pyopt.transforms.loops.versioning import with_overlap_test


def fuse_loops(op: Operation, context: Context, *, version: bool = False) -> None:
    """Fuse neighbouring loops that have the same range, and then the loops in them.

    version: if only a possible overlap of memrefs is in the way, test for it at run time
    """
    _sweep_with_versions(op, context, "fused", _fuse_all, version)


def distribute_loops(op: Operation, context: Context, *, version: bool = False) -> None:
    """Split each loop into as many loops as its dependences allow, innermost first.

    version: if only a possible overlap of memrefs is in the way, test for it at run time
    """
    _sweep_with_versions(op, context, "distributed", _distribute_all, version)


def fuse_parallel_loops(op: Operation, context: Context) -> None:
    """Fuse neighbouring innermost `scf.parallel` loops that have the same ranges."""
    rewriter = Rewriter(context)

    def fuse_pair(first: scf.ParallelOp, second: scf.ParallelOp) -> Operation:
        between = ops_between(first, second)
        if len(first.find(scf.ParallelOp)) + len(second.find(scf.ParallelOp)) > 2:
            raise NotApplicable("one of the two loops holds another 'scf.parallel'")
        if not all(map(is_effect_free, between)):
            raise NotApplicable("an op between the two loops has effects")
        if any(first in (value.op for value in inner.operands) for inner in between):
            raise NotApplicable("an op between the two loops uses a result of the first")
        return fuse(first, second, rewriter)

    for block in {loop.block: None for loop in inner_first(op, scf.ParallelOp)}:
        first, *rest = [loop for loop in block.ops if isinstance(loop, scf.ParallelOp)]
        for second in rest:
            if not context.attempt(second, "fused", partial(fuse_pair, first, second)):
                first = second


class _Sweep:
    """Tries a transform on loops. It keeps back the refusals that a test at run time may lift."""

    def __init__(self, context: Context, done: str, keeps_back: bool) -> None:
        self.rewriter = Rewriter(context)
        self.done = done
        self.keeps_back = keeps_back
        self.kept_back: dict[Operation, DependenceInTheWay] = {}
        self.has_changed = False

    def attempt(self, loop: Operation, transform: Callable[[], object]) -> bool:
        context = self.rewriter.context
        try:
            transform()
        except NotApplicable as reason:
            if self.keeps_back and isinstance(reason, DependenceInTheWay) and reason.only_overlap:
                self.kept_back[loop] = reason
            else:
                context.remark(loop.loc, f"loop not {self.done}: {reason}", reason.notes)
            return False
        context.remark(loop.loc, f"loop {self.done}")
        self.has_changed = True
        return True


_Work = Callable[[Sequence[Operation], _Sweep], None]


def _fuse_all(ops: Sequence[Operation], sweep: _Sweep) -> None:
    """`ops` are of one block."""
    kept: list[Operation] = []
    first = None
    for op in ops:
        if isinstance(op, SequentialLoop):
            if first and sweep.attempt(op, partial(fuse, first, op, sweep.rewriter)):
                continue
            first = op
        kept.append(op)
    for block in [block for op in kept for region in op.regions for block in region.blocks]:
        _fuse_all(block.ops, sweep)


def _distribute_all(ops: Sequence[Operation], sweep: _Sweep) -> None:
    def distribute_one(loop: SequentialLoop) -> None:
        reasons = [sweep.kept_back[op] for op in loop.walk() if op in sweep.kept_back]
        for part in distribute(loop, sweep.rewriter):
            if reasons:  # about loops in it, of which the parts hold copies
                sweep.kept_back[part] = reasons[0]

    for loop in [loop for op in ops for loop in inner_first(op, SequentialLoop)]:
        sweep.attempt(loop, partial(distribute_one, loop))


def _sweep_with_versions(
    root: Operation, context: Context, done: str, work: _Work, version: bool
) -> None:
    """One test, in front of the outermost loops, serves all the loops in them."""
    sweep = _Sweep(context, done, keeps_back=version)
    work([root], sweep)

    def tested(reason: NotApplicable, ops: list[Operation], rewriter: Rewriter) -> None:
        if not rewriter.context.assumes(TESTED_APART):
            raise reason
        inner = _Sweep(rewriter.context, done, keeps_back=False)
        work(ops, inner)
        if not inner.has_changed:
            raise reason

    for nests in _runs_of_nests(root, context) if version else ():
        reasons = [sweep.kept_back[op] for n in nests for op in n.walk() if op in sweep.kept_back]
        if reasons:
            transform = partial(tested, reasons[0])
            versioned = partial(_version, nests, sweep.rewriter, transform)
            context.attempt(nests[0], "versioned", versioned)


def _version(
    nests: list[Operation],
    rewriter: Rewriter,
    transform: Callable[[list[Operation], Rewriter], None],
) -> None:
    for constant in ops_between(nests[0], nests[-1]) if nests[1:] else ():
        if constant not in nests:
            rewriter.before(nests[0]).move(constant)
    with_overlap_test(nests, rewriter, transform)


def _runs_of_nests(op: Operation, context: Context) -> list[list[Operation]]:
    """The outermost loops. Neighbours with one range, constants aside, are in one list."""
    runs: list[list[Operation]] = []
    for block in [block for region in op.regions for block in region.blocks]:
        previous = None
        for inner in block.ops:
            if isinstance(inner, SequentialLoop):
                uses_result = runs and any(value.op in runs[-1] for value in outer_values(inner))
                if previous and not uses_result and have_same_ranges(previous, inner, context):
                    runs[-1].append(inner)
                else:
                    runs.append([inner])
                previous = inner
            elif not inner.has(traits.CONSTANT):
                previous = None
                runs += _runs_of_nests(inner, context)
    return runs
