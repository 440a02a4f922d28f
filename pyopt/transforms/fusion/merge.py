"""Fuses two loops that have the same ranges.

for %i = 0 to %n { first(%i) }           for %i = 0 to %n {
for %j = 0 to %n { second(%j) }    ->      first(%i)
                                           second(%i)
                                         }
"""

from __future__ import annotations

from collections.abc import Hashable

from pyopt.analysis.accesses import IndexForms
from pyopt.analysis.polyhedral import Dependences, isl_budget
from pyopt.analysis.polyhedral.legality import require_none
from pyopt.analysis.uses import ops_between, outer_values
from pyopt.dialects import scf
from pyopt.dialects.common.loops import BoundedLoop, SequentialLoop
from pyopt.ir.core import Operation, Region
from pyopt.ir.effects import is_effect_free
from pyopt.rewrite.context import Context, NotApplicable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.motion import Motion
from pyopt.transforms.fusion.orderings import orderings, statements_in


def fuse(first: BoundedLoop, second: BoundedLoop, rewriter: Rewriter) -> BoundedLoop:
    """Fuse a loop and a later one of its block, wherever the ops between them allow."""
    _require_fusible(first, second, rewriter.context)
    place = Motion(rewriter.context).meeting_point(first, second)
    return _merge(first, second, rewriter.before(place))


def fuse_into(target: BoundedLoop, source: BoundedLoop, rewriter: Rewriter) -> BoundedLoop:
    """Fuse where `source` is. The body of `target` comes first, unless it depends on the other."""
    first, second = (target, source) if target.is_before(source) else (source, target)
    are_independent = _require_fusible(first, second, rewriter.context)
    Motion(rewriter.context).require_free(target, ops_between(first, second))
    order = (target, source) if are_independent else (first, second)
    return _merge(*order, rewriter.before(source))


def have_same_ranges(a: BoundedLoop, b: BoundedLoop, context: Context) -> bool:
    forms = IndexForms(context.assumptions)

    def key(loop: BoundedLoop) -> list[Hashable]:
        return [
            (
                induction_var.type,
                frozenset(forms.of_map(range.lower)),
                frozenset(forms.of_map(range.upper)),
                forms.exact(range.step),
                range.is_unsigned,
            )
            for induction_var, range in zip(loop.induction_vars, loop.loop_ranges)
        ]

    is_same_kind = a.definition is b.definition and a.attrs.get("mapping") is b.attrs.get("mapping")
    return is_same_kind and key(a) == key(b)


def _require_fusible(first: BoundedLoop, second: BoundedLoop, context: Context) -> bool:
    """True if no dependence joins the two."""
    if not have_same_ranges(first, second, context):
        raise NotApplicable("the two loops have different ranges")
    if any(value.op is first for value in outer_values(second)):
        raise NotApplicable("the later loop uses a result of the earlier one")
    if not is_effect_free(first.body.terminator):
        raise NotApplicable("the reductions of the earlier loop have effects")
    with isl_budget():
        dependences = Dependences([first, second], context)
        sources, sinks = statements_in(first, dependences), statements_in(second, dependences)
        found = orderings(sources, sinks, dependences)
        is_ordered = isinstance(first, SequentialLoop) and dependences.model.counts_upward(first)
        ranks = range(len(first.induction_vars))
        wrong = ["j0 < i0"] if is_ordered else [f"j{k} != i{k}" for k in ranks]
        require_none([dependence.where_any(wrong) for dependence in found], dependences)
    return not found


def _merge(kept: BoundedLoop, other: BoundedLoop, rewriter: Rewriter) -> BoundedLoop:
    """Move `kept` to the insertion point, and append the body and the results of `other`."""
    rewriter.move(kept)
    end, other_end = kept.body.terminator, other.body.terminator
    carried = other.body.args[len(other.induction_vars) :]
    added = [kept.body.add_argument(value.type, value.loc) for value in carried]
    for old, new in zip(other.body.args, [*kept.induction_vars, *added]):
        rewriter.replace_uses(old, new)
    for op in other.body.ops[:-1]:
        rewriter.before(end).move(op)
    results = [kept.add_result(type) for type in other.result_types]
    if isinstance(kept, scf.ForallOp) and isinstance(other, scf.ForallOp):
        rewriter.update(kept, outputs=[*kept.outputs, *other.outputs])
        for op in other.in_parallel.inserts:
            rewriter.at_end(kept.in_parallel.region.entry).move(op)
    elif isinstance(kept, scf.ParallelOp) and isinstance(other, scf.ParallelOp):
        rewriter.update(kept, init_vals=[*kept.init_vals, *other.init_vals])
        _join_reductions(end, other_end, rewriter)
    else:
        assert isinstance(kept, SequentialLoop) and isinstance(other, SequentialLoop)
        kept.set_inits([*kept.inits, *other.inits])
        rewriter.notify_modified(kept)
        rewriter.set_operands(end, [*end.operands, *other_end.operands])
    rewriter.replace(other, results)
    return kept


def _join_reductions(end: Operation, other: Operation, rewriter: Rewriter) -> None:
    regions: list[Region] = [region.take() for region in (*end.regions, *other.regions)]
    rewriter.before(end).create(scf.REDUCE, [*end.operands, *other.operands], reductions=regions)
    rewriter.erase(end)
