"""Turns a perfect nest of normalized `affine.for` loops into one loop.

affine.for %i = 0 to 4 {              affine.for %n = 0 to 32 {
  affine.for %j = 0 to 8 {     ->       body(%n floordiv 8, %n mod 8)
    body(%i, %j)                      }
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Final

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine
from pyopt.dialects.affine import ValueMap
from pyopt.dialects.affine.compose import composed, emit
from pyopt.dialects.affine.scope import Roles
from pyopt.dialects.common.poison import may_be_poison
from pyopt.ir.affine_expr import dim, fits_index, symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.rewrite.context import NO_OVERFLOW, NON_EMPTY, NotApplicable, NothingToDo, allowed_by
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.normalize_affine import is_normalized

_PRODUCT: Final = AffineMap.get(1, 1, [dim(0) * symbol(0)])
_QUOTIENT: Final = AffineMap.get(1, 1, [dim(0) // symbol(0)])
_REMAINDER: Final = AffineMap.get(1, 1, [dim(0) % symbol(0)])
_AT_LEAST_ZERO: Final = AffineMap.get(0, 1, [0, symbol(0)])


def perfect_nest(loop: affine.ForOp) -> list[affine.ForOp]:
    """`loop`, and each loop that is all of the one before and carries the same values."""
    nest = [loop]
    while isinstance(inner := loop.body.first, affine.ForOp) and inner.next is loop.body.last:
        passes_through = inner.inits == loop.iter_args and loop.yielded == inner.results
        if not passes_through or not all(arg.has_one_use() for arg in loop.iter_args):
            break
        nest.append(loop := inner)
    return nest


def coalesce_nest(loop: affine.ForOp, rewriter: Rewriter) -> None:
    """Coalesce, from the inside out, the longest bands of the nest that starts at `loop`.

    The outermost loop of each band stays, as the coalesced loop.
    """
    nest = perfect_nest(loop)
    refusal: NotApplicable = NothingToDo(
        "its body is not just another loop, with the carried values passing straight through"
    )
    has_coalesced = False
    while len(nest) > 1:
        band = [nest.pop()]
        try:
            while nest:
                _check_band([nest[-1], *band], rewriter)
                band.insert(0, nest.pop())
        except NotApplicable as reason:
            refusal = reason
        if len(band) > 1:
            _coalesce_band(band, rewriter)
            has_coalesced = True
    if not has_coalesced:
        raise refusal


def _coalesce_band(band: Sequence[affine.ForOp], rewriter: Rewriter) -> None:
    outer, *inner_loops = band
    may_be_negative = _check_band(band, rewriter)

    rewriter.before(outer)
    extents = [_extent(outer, may_be_negative[0], rewriter)]
    total = extents[0]
    for loop, clamps in zip(inner_loops, may_be_negative[1:]):
        extents.append(_extent(loop, clamps, rewriter))
        total = emit(rewriter, ValueMap(_PRODUCT, [total, extents[-1]]))
    outer.set_maps([outer.lower_bound, ValueMap.of(total)])
    rewriter.notify_modified(outer)

    users = set(outer.induction_var.users)
    rewriter.at_start(outer.body)
    rest, counters = outer.induction_var, []
    for extent in reversed(extents[1:]):
        counters.append(emit(rewriter, ValueMap(_REMAINDER, [rest, extent])))
        rest = emit(rewriter, ValueMap(_QUOTIENT, [rest, extent]))
    rewriter.replace_uses(outer.induction_var, rest, users.__contains__)
    for loop, counter in zip(reversed(inner_loops), counters):
        results = rewriter.before(loop).inline_body(loop.region, [counter, *loop.inits])
        rewriter.replace(loop, results)


def _require_rectangular(band: Sequence[affine.ForOp]) -> None:
    roles = Roles()
    for loop in band:
        upper = loop.upper_bound
        if not is_normalized(composed(loop.lower_bound), loop.step.value):
            raise NotApplicable("a loop of the nest does not count from 0 in steps of 1")
        if not all(map(roles.is_symbol, upper.operands)):
            raise NotApplicable("an upper bound depends on the counter of another loop")
        if loop is not band[0] and not upper.has_positive_divisors():
            raise NotApplicable("an inner bound divides, which may be undefined outside its loop")
        if loop is not band[0] and may_be_poison(*upper.operands):
            raise NotApplicable("an inner bound may be poison when an outer loop is empty")


def _check_band(band: Sequence[affine.ForOp], rewriter: Rewriter) -> list[bool]:
    """Refuse unless the loops can be one. Tell for each if its bound may be negative."""
    _require_rectangular(band)
    context = rewriter.context
    bounds = Bounds(context.assumptions)
    uppers = [bounds.of_map(*loop.upper_bound) for loop in band]
    limits = [[n for end in ends if (n := bounds.greatest(end)) is not None] for ends in uppers]
    if any(n <= 0 for limit in limits for n in limit):
        raise NothingToDo("a loop of the nest never runs")
    fits = all(limits) and fits_index(prod(map(min, limits)))
    if not fits and not context.assumes(NO_OVERFLOW):
        raise NotApplicable(f"the product of its extents may overflow{allowed_by(NO_OVERFLOW)}")
    return [
        not context.assumes(NON_EMPTY) and not all(bounds.proves(end >= 0) for end in ends)
        for ends in uppers
    ]


def _extent(loop: affine.ForOp, clamps: bool, rewriter: Rewriter) -> Value:
    upper = loop.upper_bound
    end = emit(rewriter, upper, affine.APPLY if len(upper.map.results) == 1 else affine.MIN)
    return emit(rewriter, ValueMap(_AT_LEAST_ZERO, [end]), affine.MAX) if clamps else end
