"""Converts `scf.forall` to `scf.parallel`, and either of them to a nest of `scf.for`."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.scf import REDUCE, CountedLoop, ForallOp, ForOp, ParallelOp
from pyopt.dialects.scf.build import end_with, make_for, make_parallel
from pyopt.dialects.scf.ranges import build_ranges
from pyopt.dialects.scf.tensors import insert_in_sequence, inserts_into
from pyopt.ir.core import Value
from pyopt.rewrite.context import NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.hints import copy_hints


def forall_to_for(loop: ForallOp, rewriter: Rewriter) -> list[ForOp]:
    """Shared outputs become iter_args. Returns the new loops, outermost first."""
    for shared, output in zip(loop.shared_outs, loop.outputs):
        # A thread does not see what the others insert.
        readers = {user for user in shared.users if not inserts_into(user, shared)}
        rewriter.replace_uses(shared, output, readers.__contains__)
    insert_in_sequence(loop, rewriter)
    return _replace_by_nest(loop, rewriter, loop.outputs)


def parallel_to_for(loop: ParallelOp, rewriter: Rewriter) -> list[ForOp]:
    """Returns the new loops, outermost first."""
    if loop.results:
        raise NotApplicable("it has reductions")
    return _replace_by_nest(loop, rewriter, [])


def _replace_by_nest(loop: CountedLoop, rewriter: Rewriter, inits: Sequence[Value]) -> list[ForOp]:
    nest: list[ForOp] = []
    for range in build_ranges(loop.ranges, rewriter.before(loop)):
        nest.append(make_for(rewriter, range, inits))
        copy_hints(loop, nest[-1])
        inits = nest[-1].iter_args
        rewriter.at_end(nest[-1].body)
    results = rewriter.inline_body(loop.region, [*[level.induction_var for level in nest], *inits])
    for level in reversed(nest):
        end_with(rewriter, level.body, results)
        results = level.results
    rewriter.replace(loop, results)
    return nest


def forall_to_parallel(loop: ForallOp, rewriter: Rewriter) -> ParallelOp:
    if loop.outputs:
        raise NotApplicable("it has shared outputs, so it must be bufferized first")
    if not loop.rank:
        raise NotApplicable("it has no dimensions")
    steps = [range.number(range.step) for range in loop.ranges]
    if any(step is not None and step <= 0 for step in steps):
        raise NotApplicable("a step is not positive")
    parallel = make_parallel(rewriter, build_ranges(loop.ranges, rewriter.before(loop)))
    parallel.set_attr("mapping", loop.mapping)
    copy_hints(loop, parallel)
    rewriter.at_end(parallel.body).inline_body(loop.region, parallel.induction_vars)
    rewriter.create(REDUCE)
    rewriter.erase(loop)
    return parallel
