"""Distributes a loop: each group of ops that depend on each other in a cycle gets its own loop.

for %i = 1 to %n {                 for %i = 1 to %n { %a[%i] = %a[%i - 1] + 1 }
  %a[%i] = %a[%i - 1] + 1    ->    for %i = 1 to %n { %b[%i] = %a[%i] * 2 }
  %b[%i] = %a[%i] * 2
}

Pure ops are copied into each loop that needs them. Other ops stay with the users of their results.
"""

from __future__ import annotations

from collections.abc import Iterable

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
Sources = dict[Unit, list[Unit]]  # in the order of the body, and then the `iter_args`
Edge = tuple[int, int]


def distribute(loop: SequentialLoop, rewriter: Rewriter) -> list[SequentialLoop]:
    """Returns the new loops, in order."""
    ranges = range_builder(loop, rewriter)
    units: list[Unit] = [*[op for op in loop.body.ops[:-1] if not is_pure(op)], *loop.iter_args]
    iter_args, yielded, inits = loop.iter_args, loop.yielded, loop.inits
    sources: dict[Unit, list[Unit]] = {
        op: _sources(outer_values(op), loop) for op in loop.body.ops[:-1]
    }
    sources |= {arg: _sources([value], loop) for arg, value in zip(iter_args, yielded)}
    place = {unit: k for k, unit in enumerate(sources)}
    loops = []
    for group in _groups(loop, units, sources, rewriter):
        needed = sorted(_needed_by(group, sources), key=place.__getitem__)
        carried = [unit.index - 1 for unit in needed if isinstance(unit, Value)]
        rewriter.before(loop)
        part = ranges.create(loop.loop_range, [inits[k] for k in carried])
        copy_hints(loop, part)
        mapping = dict(zip([iter_args[k] for k in carried], part.iter_args))
        mapping[loop.induction_var] = part.induction_var
        rewriter.before(part.body.terminator)
        for op in needed:
            if isinstance(op, Operation):
                rewriter.clone(op, mapping)
        rewriter.set_operands(part.body.terminator, remap([yielded[k] for k in carried], mapping))
        for k, result in zip(carried, part.results):
            rewriter.replace_uses(loop.results[k], result)
        loops.append(part)
    rewriter.erase(loop)
    return loops


def _sources(values: Iterable[Value], loop: SequentialLoop) -> list[Unit]:
    """The ops and `iter_args` of the loop that these values come from."""
    return [v.op or v for v in values if v.block is loop.body and v is not loop.induction_var]


def _needed_by(units: list[Unit], sources: Sources) -> set[Unit]:
    needed, pending = set(units), list(units)
    while pending:
        unseen = set(sources[pending.pop()]) - needed
        needed |= unseen
        pending += unseen
    return needed


def _uses(units: list[Unit], sources: Sources) -> list[Edge]:
    """Edges that connect each unit with those whose values it needs, through any pure ops."""
    needed = _needed_by(units, sources)
    stands_for = {unit: k for k, unit in enumerate(units)}
    edges: list[Edge] = []
    for user, used in sources.items():
        numbers = [stands_for[source] for source in used if source in stands_for]
        if numbers and user in needed:
            own = stands_for.setdefault(user, numbers[0])
            edges += [(own, other) for other in numbers]
    return edges


def _groups(
    loop: SequentialLoop, units: list[Unit], sources: Sources, rewriter: Rewriter
) -> list[list[Unit]]:
    number: dict[Unit | None, int] = {unit: k for k, unit in enumerate(units)}
    uses = _uses(units, sources)
    joined = [*uses, *[(b, a) for a, b in uses]]
    if len(_ordered_components(len(units), joined)) < 2:
        raise NothingToDo("its body is one computation")
    with isl_budget():
        dependences = Dependences([loop], rewriter.context)
        statements = [s for s in dependences.model.statements if s.op is not loop]
        edges: list[tuple[Edge, Dependence]] = []
        for found in orderings(statements, statements, dependences):
            ends = [ancestor_in(loop.body, s.op) for s in (found.source, found.sink)]
            if not all(end in number for end in ends):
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
