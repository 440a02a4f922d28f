"""Puts the loops of a band in another order.

for %i = 0 to %n {                  for %j = 0 to %n {
  for %j = 0 to %i + 1 {      ->      for %i = %j to %n {
    ...                                 ...
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from pyopt.analysis.accesses import IndexForms, box_of
from pyopt.analysis.accesses.index_forms import ENDLESS
from pyopt.analysis.iterations import compares_as_signed, surely_runs
from pyopt.analysis.polyhedral.dependences import Cause, Dependence
from pyopt.analysis.polyhedral.legality import lexically_negative, require_forward
from pyopt.dialects.common.loops import SequentialLoop
from pyopt.dialects.common.poison import may_be_poison
from pyopt.dialects.scf.build import end_with, make_if
from pyopt.ir.types import INDEX
from pyopt.rewrite.context import Context, NotApplicable, NothingToDo
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.band import Band
from pyopt.transforms.loops.ranges import range_builder
from pyopt.transforms.reordering.iteration_space import IterationSpace
from pyopt.transforms.reordering.magnitudes import Magnitudes
from pyopt.transforms.reordering.skew import suggest_skewing


def interchange(
    band: Band, order: Sequence[int], rewriter: Rewriter, trusts_unregistered: bool = False
) -> None:
    """`order` lists the band's loops by their depth, the new outermost first.

    With `trusts_unregistered`, the caller vouches that unregistered ops may run in any order.
    """
    if sorted(order) != list(range(len(band))):
        raise NotApplicable(f"{list(order)} is not an order of its {len(band)} loops")
    if sorted(order) == list(order):
        raise NothingToDo("its loops are in that order already")

    def is_waived(found: Dependence) -> bool:
        opaque = [s.op for s in (found.source, found.sink) if s.is_opaque]
        is_unregistered = not any(op.definition.is_registered for op in opaque)
        return trusts_unregistered and found.cause is Cause.OPAQUE and is_unregistered

    remedy = suggest_skewing(band, rewriter.context)
    require_forward(band, rewriter.context, lexically_negative(order), remedy, is_waived)
    if band.is_rectangular:
        band.hoist_invariants(rewriter)
        _guard_exposed_loops(band, order, rewriter)
        _move_loops(band, [band[depth] for depth in order], rewriter)
    else:
        space = IterationSpace(band, rewriter.context)
        space.rebuild([space.variables[depth] for depth in order], rewriter)


def order_for_locality(band: Band, context: Context) -> list[int]:
    """The loop along which the fewest accesses jump between rows goes innermost."""
    forms = IndexForms(context.assumptions)
    boxes = [box for op in band.root.walk() if (box := box_of(op, forms))]
    rows = [{q for side in box.sides[:-1] for q in side.start.quantities()} for box in boxes]
    jumps = [sum(value in row for row in rows) for value in band.induction_vars]
    best = min(reversed(range(len(band))), key=jumps.__getitem__)
    return [*[depth for depth in range(len(band)) if depth != best], best]


def _guard_exposed_loops(band: Band, order: Sequence[int], rewriter: Rewriter) -> None:
    """A loop that moves out of an empty one must not start, if it might then be undefined."""
    magnitudes = Magnitudes(rewriter.context)
    exposed = [
        depth
        for position, depth in enumerate(order)
        if min(order[position:]) < depth and not _is_harmless(band[depth], magnitudes)
    ]
    bounds = magnitudes.forms.bounds
    doubtful = [loop for loop in band[: max(exposed, default=0)] if not surely_runs(loop, bounds)]
    for loop in doubtful:
        runs = range_builder(loop, rewriter.before(band.root)).emit_runs()
        block = make_if(rewriter, runs, []).then_block
        rewriter.at_end(block).move(band.root)
        end_with(rewriter, block)


def _is_harmless(loop: SequentialLoop, magnitudes: Magnitudes) -> bool:
    """Whether it would end, with an empty body, wherever it stood."""
    range, step = loop.loop_range, loop.loop_range.constant_step or 0
    bounds = range.lower, range.upper
    if may_be_poison(*range.operands) or not all(b.has_positive_divisors() for b in bounds):
        return False
    if step <= 0 or (step > 1 and loop.induction_var.type is not INDEX):
        return False
    if not compares_as_signed(range, magnitudes.forms.bounds):  # then -1 is far away
        return False
    is_short = magnitudes.is_promised or max(map(magnitudes.of_map, bounds)) < ENDLESS
    return is_short and magnitudes.has_room(range, 1)


def _move_loops(band: Band, loops: Sequence[SequentialLoop], rewriter: Rewriter) -> None:
    body = [*band.between, *band.body.ops[:-1]]
    for loop in band[1:]:
        rewriter.before(band.root).move(loop)
    for outer, inner in pairwise(loops):
        rewriter.before(outer.body.terminator).move(inner)
    for op in body:
        rewriter.before(loops[-1].body.terminator).move(op)
