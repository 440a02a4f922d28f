"""Patterns for `scf.parallel` and `scf.forall`."""

from __future__ import annotations

from pyopt.dialects import tensor
from pyopt.dialects.common.poison import may_be_poison
from pyopt.dialects.common.shape_casts import sharper_source
from pyopt.dialects.common.shapes import as_number, tensor_type
from pyopt.dialects.scf.build import inline_reductions
from pyopt.dialects.scf.common import Range
from pyopt.dialects.scf.forall import FORALL, ForallOp
from pyopt.dialects.scf.parallel import PARALLEL, ParallelOp
from pyopt.dialects.scf.ranges import constant_trip_count
from pyopt.dialects.scf.tensors import inline_only_thread, inserts_in, refine_carried
from pyopt.ir.constants import constant_int
from pyopt.rewrite.greedy import PatternResult
from pyopt.rewrite.rewriter import Rewriter


def _drop_unit_dimensions(loop: ParallelOp | ForallOp, rewriter: Rewriter) -> bool:
    """Remove each dimension that has one iteration, in favour of its lower bound."""
    ranges = dict(zip(loop.induction_vars, loop.ranges))
    units = [iv for iv, range in ranges.items() if constant_trip_count(range) == 1]
    if not units:
        return False
    for iv in units:
        rewriter.replace_uses(iv, rewriter.index(ranges.pop(iv).lower))
    loop.body.set_arguments([arg for arg in loop.body.args if arg not in units])
    loop.set_ranges(list(ranges.values()))
    rewriter.notify_modified(loop)
    return True


# scf.parallel


@PARALLEL.pattern
def remove_trivial_dimensions(loop: ParallelOp, rewriter: Rewriter) -> PatternResult:
    """A dimension with no iteration empties the loop, and one with one iteration is no loop."""
    counts = {constant_trip_count(range) for range in loop.ranges}
    if 0 in counts:
        return loop.init_vals
    if counts != {1}:
        return _drop_unit_dimensions(loop, rewriter)
    end = loop.reduce_op
    rewriter.inline_block(loop.body, loop.lower_bound)
    return inline_reductions(end, rewriter, loop.init_vals)


@PARALLEL.pattern
def merge_nest(outer: ParallelOp, rewriter: Rewriter) -> PatternResult:
    """parallel (i) { parallel (j) { B } } -> parallel (i, j) { B }"""
    inner = outer.body.first
    if not isinstance(inner, ParallelOp) or inner.next is not outer.body.last:
        return None
    if outer.results or inner.results or any(map(outer.defines, inner.operands)):
        return None
    # The merged loop looks at the inner bounds even if the outer range is empty.
    if any((constant_int(step) or 0) <= 0 for step in inner.step) or may_be_poison(*inner.operands):
        return None
    outer.set_ranges(outer.ranges + inner.ranges)
    ivs = [outer.body.add_argument(arg.type, arg.loc) for arg in inner.induction_vars]
    rewriter.before(inner).inline_body(inner.region, ivs)
    rewriter.erase(inner)
    return True


# scf.forall


@tensor.DIM.pattern
def measure_output(op: tensor.DimOp, rewriter: Rewriter) -> PatternResult:
    """dim(forall shared_outs(t)) -> dim(t)"""
    loop = op.source.defined_by(FORALL)
    return loop is not None and rewriter.update(op, source=loop.outputs[op.source.index])


@FORALL.pattern
def share_cast_source(loop: ForallOp, rewriter: Rewriter) -> PatternResult:
    """forall shared_outs(cast(t)) -> cast(forall shared_outs(t))"""
    for shared, output, result in zip(loop.shared_outs, loop.outputs, loop.results):
        source = sharper_source(output)
        if source is None or source.type is output.type:
            continue
        slices = [insert.slice for insert in inserts_in(loop.in_parallel) if insert.dest is shared]
        if not any(slice.overrun(tensor_type(source).shape) for slice in slices):
            refine_carried(loop, rewriter, result, source)
            return True
    return None


@FORALL.pattern
def inline_constant_bounds(loop: ForallOp, rewriter: Rewriter) -> PatternResult:
    """forall (i) in (%c4) -> forall (i) in (4)"""
    ranges = [Range(as_number(r.lower), as_number(r.upper), as_number(r.step)) for r in loop.ranges]
    if ranges == loop.ranges:
        return None
    loop.set_ranges(ranges)
    rewriter.notify_modified(loop)
    return True


@FORALL.pattern
def remove_idle_outputs(loop: ForallOp, rewriter: Rewriter) -> PatternResult:
    """An output that nobody reads afterwards, or that no thread writes, need not be shared."""
    inserts = inserts_in(loop.in_parallel)
    written = {insert.dest for insert in inserts}
    idle = {
        shared: (output, result)
        for shared, output, result in zip(loop.shared_outs, loop.outputs, loop.results)
        if not result.users or shared not in written
    }
    if not idle:
        return None
    for insert in inserts:
        if insert.dest in idle:
            rewriter.erase(insert)
    for shared, (output, result) in idle.items():
        rewriter.replace_uses(shared, output)
        rewriter.replace_uses(result, output)
    kept = [position for position, shared in enumerate(loop.shared_outs) if shared not in idle]
    loop.body.set_arguments([arg for arg in loop.body.args if arg not in idle])
    loop.set_results([loop.results[position] for position in kept])
    return rewriter.update(loop, outputs=[loop.outputs[position] for position in kept])


@FORALL.pattern
def remove_trivial_threads(loop: ForallOp, rewriter: Rewriter) -> PatternResult:
    """As for `scf.parallel`, unless the dimensions stand for a device's processors."""
    if loop.is_mapped:
        return None
    counts = {constant_trip_count(range) for range in loop.ranges}
    if 0 in counts:
        return loop.outputs
    if counts - {1}:
        return _drop_unit_dimensions(loop, rewriter)
    inline_only_thread(loop, rewriter)
    return True


@FORALL.pattern
def pin_unit_induction_vars(loop: ForallOp, rewriter: Rewriter) -> PatternResult:
    """The induction variable of a mapped dimension with one iteration is its lower bound."""
    changed = False
    for iv, range in zip(loop.induction_vars, loop.ranges):
        if iv.users and constant_trip_count(range) == 1:
            rewriter.replace_uses(iv, rewriter.index(range.lower))
            changed = True
    return changed
