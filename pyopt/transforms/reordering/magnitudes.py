"""Keeps new bounds from overflowing. Where nothing limits their operands, a test does:

                                  if -2^40 <= %lb <= 2^40 and -2^40 <= %ub <= 2^40 {
for %i = %lb to %ub { ... }  ->     the new nest
                                  } else {
                                    for %i = %lb to %ub { ... }
                                  }
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Final, TypeVar, cast

from pyopt.analysis.accesses import IndexForms
from pyopt.analysis.accesses.index_forms import ANY_INDEX, ENDLESS
from pyopt.analysis.bounds import Linear
from pyopt.analysis.bounds.linear import Nonlinear, Quotient, Unknown, from_affine, value_of
from pyopt.dialects import arith
from pyopt.dialects.common.loops import LoopRange, SequentialLoop
from pyopt.dialects.common.poison import may_be_poison
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir.affine_expr import MUL, fits_index
from pyopt.ir.core import Value
from pyopt.rewrite.context import NO_OVERFLOW, Context, NotApplicable, allowed_by
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.band import Band
from pyopt.transforms.loops.convergence import require_convergence
from pyopt.transforms.loops.versioning import Version, all_of
from pyopt.transforms.reordering.scan import Level

T = TypeVar("T")

_TESTED: Final = 2**40  # the limit in the run-time test


class Magnitudes:
    """Upper limits on absolute values. A caller may put tighter ones in `known`."""

    def __init__(self, context: Context) -> None:
        self.forms = IndexForms(context.assumptions)
        self.is_promised = context.assumes(NO_OVERFLOW)
        self.known: dict[Value, int] = {}

    def of_value(self, value: Value) -> int:
        if value not in self.known:
            bounds, size = self.forms.bounds, self.forms.magnitude(value)
            if size > _TESTED:
                least, greatest = bounds.least(bounds.of(value)), bounds.greatest(bounds.of(value))
                if least is not None and greatest is not None:
                    size = min(size, max(-least, greatest))
            self.known[value] = size
        return self.known[value]

    def of(self, form: Linear) -> int:
        """No less than `ANY_INDEX` if a part of it may overflow."""
        return abs(form.constant) + sum(abs(n) * self._of(u) for u, n in form.terms.items())

    def _of(self, unknown: Unknown) -> int:
        if isinstance(unknown, Quotient):
            size = self.of(unknown.dividend)
            return size // unknown.divisor + 1 if size < ANY_INDEX else size
        if isinstance(unknown, Nonlinear):
            lhs, rhs = self.of(unknown.lhs), self.of(unknown.rhs)
            return lhs * rhs if unknown.kind == MUL else max(lhs, rhs)
        return self.of_value(value_of(unknown))

    def of_map(self, applied: ValueMap) -> int:
        inputs, count = [Linear.of(value) for value in applied.operands], applied.map.num_dims
        forms = [from_affine(expr, inputs[:count], inputs[count:]) for expr in applied.map.results]
        return max(map(self.of, forms))

    def of_step(self, range: LoopRange) -> int:
        return range.step if isinstance(range.step, int) else self.of_value(range.step)

    def has_room(self, range: LoopRange, steps: int) -> bool:
        """Whether the induction variable may go so many steps beyond its last value."""
        start, step = self.of_map(range.lower), self.of_step(range)
        end = min(max(start, self.of_map(range.upper)), start + step * ENDLESS)
        return step * steps < ANY_INDEX and (self.is_promised or end + step * steps < ANY_INDEX)

    def fits(self, form: Linear) -> bool:
        is_operand = any(isinstance(u, Value) and form == Linear.of(u) for u in form.terms)
        if self.is_promised:  # the promise cannot cover a constant that is no `index`
            return all(map(fits_index, [form.constant, *form.terms.values()]))
        return is_operand or self.of(form) < ANY_INDEX

    def fit_levels(self, levels: Iterable[Level]) -> bool:
        """Whether all their bounds fit. It records a limit for each variable in `known`."""
        fits = True
        for variable, lower, upper in levels:
            fits = fits and all(map(self.fits, [*lower, *upper]))
            self.known[variable] = max(min(map(self.of, lower)), min(map(self.of, upper)))
        return fits

    def to_test(self, operands: Iterable[Value], all_fit: Callable[[], bool]) -> list[Value]:
        """The operands that must turn out to be small at run time, if `all_fit` is to hold."""
        if all_fit():
            return []
        large = [value for value in dict.fromkeys(operands) if self.of_value(value) > _TESTED]
        self.known.update(dict.fromkeys(large, _TESTED))
        if not all_fit():
            raise self.overflow()
        return large

    def overflow(self) -> NotApplicable:
        remedy = "" if self.is_promised else allowed_by(NO_OVERFLOW)
        return NotApplicable(f"its new bounds may overflow{remedy}")


def require_no_poison(band: Band, operands: Iterable[Value]) -> None:
    """Before operands of inner bounds come to be looked at in front of the band."""
    if may_be_poison(*[v for v in operands if v not in band.root.loop_range.operands]):
        raise NotApplicable("the bounds of an inner loop may be poison when an outer one is empty")


def if_small(
    values: Sequence[Value], band: Band, rewriter: Rewriter, transform: Callable[[Band], T]
) -> T:
    """Transform `band`, or a copy that runs if the values are small. `transform` cannot refuse."""
    if values:
        require_no_poison(band, values)
        require_convergence(band.root, values)
    band.hoist_invariants(rewriter)
    if not values:
        return transform(band)
    version = Version([band.root], rewriter)
    copy = cast(SequentialLoop, version.copies[0])
    outcome = transform(Band.starting_at(copy, len(band), loose=True))
    b, tests = rewriter.before(version.branch), []
    for value in values:
        for predicate, limit in ("sge", -_TESTED), ("sle", _TESTED):
            tests.append(
                b.value(arith.CMPI, value, b.constant(limit, value.type), predicate=predicate)
            )
    version.keep_if(all_of(tests, b))
    return outcome
