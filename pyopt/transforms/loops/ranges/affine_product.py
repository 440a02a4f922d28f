"""One `affine.for` range for a nest of normalized loops: the product of their upper bounds."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Final

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine
from pyopt.dialects.affine.compose import composed, emit
from pyopt.dialects.affine.scope import Roles
from pyopt.dialects.common.poison import may_be_poison
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir.affine_expr import dim, fits_index, symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.rewrite.context import NO_OVERFLOW, NON_EMPTY, NotApplicable, NothingToDo, allowed_by
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.ranges.affine_spans import (
    is_normalized,
)
from pyopt.transforms.loops.ranges.builder import Coalesced

_PRODUCT: Final = AffineMap.get(1, 1, [dim(0) * symbol(0)])
_QUOTIENT: Final = AffineMap.get(1, 1, [dim(0) // symbol(0)])
_REMAINDER: Final = AffineMap.get(1, 1, [dim(0) % symbol(0)])
_AT_LEAST_ZERO: Final = AffineMap.get(0, 1, [0, symbol(0)])


def coalesce(band: Sequence[affine.ForOp], rewriter: Rewriter) -> Coalesced:
    outer, *inner_loops = band
    may_be_negative = require_coalescible(band, rewriter)

    rewriter.before(outer)
    extents = [_extent(outer, may_be_negative[0], rewriter)]
    total = extents[0]
    for loop, clamps in zip(inner_loops, may_be_negative[1:]):
        extents.append(_extent(loop, clamps, rewriter))
        total = emit(rewriter, ValueMap(_PRODUCT, [total, extents[-1]]))
    outer.set_maps([outer.lower_bound, ValueMap.of(total)])
    rewriter.notify_modified(outer)

    rewriter.at_start(outer.body)
    rest, numbers = outer.induction_var, []
    for extent in reversed(extents[1:]):
        numbers.append(emit(rewriter, ValueMap(_REMAINDER, [rest, extent])))
        rest = emit(rewriter, ValueMap(_QUOTIENT, [rest, extent]))
    numbers = [rest, *reversed(numbers)]
    return Coalesced(numbers, numbers)


def _require_rectangular(band: Sequence[affine.ForOp]) -> None:
    roles = Roles()
    for loop in band:
        upper = loop.upper_bound
        if not is_normalized(composed(loop.lower_bound), loop.step.value):
            raise NotApplicable("a loop of the nest does not count from 0 in steps of 1")
        if not all(map(roles.is_symbol, upper.operands)):
            raise NotApplicable("an upper bound depends on the induction variable of another loop")
        if loop is not band[0] and not upper.has_positive_divisors():
            raise NotApplicable("an inner bound divides, which may be undefined outside its loop")
        if loop is not band[0] and may_be_poison(*upper.operands):
            raise NotApplicable("an inner bound may be poison when an outer loop is empty")


def require_coalescible(band: Sequence[affine.ForOp], rewriter: Rewriter) -> list[bool]:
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
