"""What the value bounds analysis can prove about the range of an scf loop."""

from __future__ import annotations

from pyopt.analysis.bounds import Bounds, Linear
from pyopt.dialects.common.trip_count import trip_count
from pyopt.dialects.scf import Range
from pyopt.dialects.scf.ranges import constant_trip_count
from pyopt.ir.core import Value
from pyopt.ir.types import INDEX
from pyopt.rewrite.context import NO_OVERFLOW, allowed_by


class RangeFacts:
    """A loop's bounds and step as linear expressions. Make a new one after a rewrite.

    Bounds are read as signed or unsigned, like the loop's comparison.
    """

    def __init__(self, range: Range, bounds: Bounds) -> None:
        self.range = range
        self.bounds = bounds
        self.lower = self.read(range.lower)
        self.upper = self.read(range.upper)
        self.step = self.read(range.step)

    def read(self, bound: Value | int) -> Linear | None:
        """None for an unsigned value that may have its top bit set, since `Linear` is signed."""
        number = self.range.number(bound)
        form = self.bounds.of(bound if number is None else number)
        return None if self.range.is_unsigned and not self.bounds.proves(form >= 0) else form

    def fits(self, form: Linear | None) -> bool:
        """Whether `form` fits in the induction variable's type, by proof or by `--assume`."""
        if form is None or (self.range.is_unsigned and not self.bounds.proves(form >= 0)):
            return False
        if form.value is not None:
            return ~self.range.limit <= form.value <= self.range.limit
        return self.bounds.unwrapped(form, self.range.type) is not None

    def is_positive(self, form: Linear | None) -> bool:
        return form is not None and self.bounds.proves(form > 0)

    def overshoot(self, stride: int = 1) -> Linear | None:
        """An upper bound on the induction variable at exit, with the step times `stride`.

        It holds only if the loop runs.
        """
        if self.lower is None or self.upper is None or self.step is None:
            return None
        count = constant_trip_count(self.range)
        if count is None:
            return self.upper + self.step * stride - 1
        return self.lower + self.step * (stride * trip_count(0, count, stride))

    def most_iterations(self) -> int:
        count = constant_trip_count(self.range)
        if count is not None:
            return count
        span = None
        if self.lower is not None and self.upper is not None:
            span = self.bounds.greatest(self.upper - self.lower)
        step = self.bounds.least(self.step) if self.step is not None else None
        widest_span = 2 * self.range.limit + 1
        return trip_count(0, widest_span if span is None else span, max(step or 1, 1))

    @property
    def remedy(self) -> str:
        """The end of a remark, naming the `--assume` that would rule out overflow."""
        return allowed_by(NO_OVERFLOW) if self.range.type is INDEX else ""
