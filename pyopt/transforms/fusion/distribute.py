"""Distributes a loop: each group of ops that depend on each other in a cycle gets its own loop.

for %i = 1 to %n {                 for %i = 1 to %n { %a[%i] = %a[%i - 1] + 1 }
  %a[%i] = %a[%i - 1] + 1    ->    for %i = 1 to %n { %b[%i] = %a[%i] * 2 }
  %b[%i] = %a[%i] * 2
}

Pure ops are copied into each loop that needs them. Other ops stay with the users of their results.
"""

from __future__ import annotations

from pyopt.analysis.components import components
from pyopt.analysis.polyhedral import Dependence, Dependences, isl_budget
from pyopt.analysis.polyhedral.dependences import Cause
from pyopt.analysis.polyhedral.legality import require_none
from pyopt.analysis.uses import ancestor_in, outer_values
from pyopt.dialects.common.loops import SequentialLoop
from pyopt.ir.core import Operation, Value, remap
from pyopt.ir.effects import is_pure
from pyopt.rewrite.context import NotApplicable, NothingToDo
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.orderings import orderings
from pyopt.transforms.loops.hints import copy_hints
from pyopt.transforms.loops.ranges import range_builder

# What goes to exactly one loop: an op of the body that is not pure, or one of the `iter_args`.
Unit = Operation | Value
Edge = tuple[int, int]


def distribute(loop: SequentialLoop, rewriter: Rewriter) -> list[SequentialLoop]:
    """Returns the new loops, in order."""
    ranges = range_builder(loop, rewriter)
    units: list[Unit] = [*[op for op in loop.body.ops[:-1] if not is_pure(op)], *loop.iter_args]
    needs = {unit: _needed_by(unit, loop) for unit in units}
    groups = _groups(loop, needs, rewriter)
    loops = []
    for group in groups:
        needed = {other for unit in group for other in needs[unit]}
        carried = [k for k, value in enumerate(loop.iter_args) if value in needed]
        rewriter.before(loop)
        part = ranges.create(loop.loop_range, [loop.inits[k] for k in carried])
        copy_hints(loop, part)
        mapping = dict(zip([loop.iter_args[k] for k in carried], part.iter_args))
        mapping[loop.induction_var] = part.induction_var
        rewriter.before(part.body.terminator)
        for op in loop.body.ops:
            if op in needed:
                rewriter.clone(op, mapping)
        yielded = remap([loop.yielded[k] for k in carried], mapping)
        rewriter.set_operands(part.body.terminator, yielded)
        for k, result in zip(carried, part.results):
            rewriter.replace_uses(loop.results[k], result)
        loops.append(part)
    rewriter.erase(loop)
    return loops


def _needed_by(unit: Unit, loop: SequentialLoop) -> set[Unit]:
    """The unit, and the ops and `iter_args` that its operands come from."""
    yielded = dict(zip(loop.iter_args, loop.yielded))
    needed, pending = {unit}, [unit]
    while pending:
        user = pending.pop()
        for value in outer_values(user) if isinstance(user, Operation) else [yielded[user]]:
            source = value.op or value
            is_local = value.block is loop.body and value is not loop.induction_var
            if is_local and source not in needed:
                needed.add(source)
                pending.append(source)
    return needed


def _groups(
    loop: SequentialLoop, needs: dict[Unit, set[Unit]], rewriter: Rewriter
) -> list[list[Unit]]:
    units = list(needs)
    number: dict[Unit | None, int] = {unit: k for k, unit in enumerate(units)}
    uses = [(number[a], number[b]) for a in units for b in needs[a] if b in number]
    joined = [*uses, *[(b, a) for a, b in uses]]
    if len(_ordered_components(len(units), joined)) < 2:
        raise NothingToDo("its body is one computation")
    with isl_budget():
        dependences = Dependences([loop], rewriter.context)
        statements = [s for s in dependences.model.statements if s.op is not loop]
        edges: list[tuple[Edge, Dependence]] = []
        for found in orderings(statements, statements, dependences):
            ends = [ancestor_in(loop.body, s.op) for s in (found.source, found.sink)]
            if not number.keys() >= set(ends):
                raise NotApplicable("the effects of its terminator are not known")
            source, sink = number[ends[0]], number[ends[1]]
            edges.append(((source, sink), found))
            if not dependences.model.counts_upward(loop) and found.carried_at(0):
                edges.append(((sink, source), found))
        groups = _ordered_components(len(units), [*joined, *[edge for edge, _ in edges]])
        if len(groups) == 1:
            require_none(_closing_the_cycle(len(units), joined, edges), dependences)
            raise NothingToDo("its body is one computation")
    return [[units[k] for k in group] for group in groups]


def _ordered_components(count: int, edges: list[Edge]) -> list[list[int]]:
    """No edge leads to an earlier one."""
    sources: dict[int, list[int]] = {node: [] for node in range(count)}
    for source, sink in sorted(edges):
        sources[sink].append(source)
    return list(components(sources))


def _closing_the_cycle(
    count: int, joined: list[Edge], edges: list[tuple[Edge, Dependence]]
) -> list[Dependence]:
    """The dependences to blame: possible overlaps if those are all, or else the backward ones."""
    sure = [edge for edge, found in edges if found.cause is not Cause.OVERLAP]
    if len(_ordered_components(count, [*joined, *sure])) > 1:
        return [found for _, found in edges if found.cause is Cause.OVERLAP]
    apart = {k: n for n, group in enumerate(_ordered_components(count, joined)) for k in group}
    across = [(edge, found) for edge, found in edges if apart[edge[0]] != apart[edge[1]]]
    return [found for (a, b), found in across if a > b and (a, b) in sure] or [
        found for _, found in across
    ]
