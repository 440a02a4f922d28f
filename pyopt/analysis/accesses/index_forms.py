"""Subscripts and loop bounds as linear expressions (`Linear`), here called their *forms*.

`Bounds` stops at an addition or multiplication that may wrap. This analysis looks through it, using
two limits from docs/checking.md: no loop runs 2^56 times, and no buffer holds 2^56 bytes. Sums and
products are right modulo 2^64 even if they wrap. So a form that cannot leave the range of `index`
is exact, and so is a subscript that could only wrap to beyond the end of any buffer.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection
from typing import Final, NamedTuple

from pyopt.analysis.bounds import Bounds, Dim, Linear
from pyopt.analysis.bounds.facts.affine import delinearized, linearized
from pyopt.analysis.bounds.linear import Nonlinear, Quotient, Unknown, from_affine
from pyopt.dialects import affine, arith
from pyopt.dialects.common.loops import BoundedLoop, LoopRange
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir.core import Value
from pyopt.ir.types import INDEX, bit_width

ENDLESS: Final = 2**56  # no loop runs so many times
ANY_INDEX: Final = 2**63  # no `index` is further from zero
_MAX_DEPTH: Final = 64
_RING_OPS: Final[dict[object, Callable[[Linear, Linear], Linear]]] = {
    arith.ADDI: operator.add,
    arith.SUBI: operator.sub,
    arith.MULI: operator.mul,
}


class _Congruent(NamedTuple):
    """`form` equals a value modulo 2^64, and is never further than `magnitude` from zero."""

    form: Linear
    magnitude: int


class MinMax(NamedTuple):
    is_min: bool
    options: list[Linear]


class IndexForms:
    """Results are cached: make a new one after a rewrite."""

    def __init__(self, assumptions: Collection[str] = ()) -> None:
        self.bounds = Bounds(assumptions)
        self._congruent: dict[Value, _Congruent] = {}
        self._magnitudes: dict[Value, int] = {}
        self._depth = 0

    def subscript(self, index: Value) -> Linear:
        """Exact whenever the access that uses it is in bounds."""
        return self._congruent_to(index).form

    def exact(self, value: Value | int) -> Linear:
        if isinstance(value, int):
            return Linear.of(value)
        form, magnitude = self._congruent_to(value)
        return form if magnitude < ANY_INDEX else self.bounds.of(value)

    def magnitude(self, value: Value) -> int:
        """`value` is never further from zero."""
        return min(self._congruent_to(value).magnitude, ANY_INDEX)

    def of_map(self, applied: ValueMap) -> list[Linear]:
        inputs, count = [self.exact(value) for value in applied.operands], applied.map.num_dims
        return [from_affine(expr, inputs[:count], inputs[count:]) for expr in applied.map.results]

    def min_max(self, value: Value) -> MinMax | None:
        """The operands of `value`, if it is a minimum or maximum."""
        op = value.op
        if isinstance(op, (affine.MinOp, affine.MaxOp)):
            return MinMax(op.definition is affine.MIN, self.of_map(op.applied))
        if op is not None and op.definition in (arith.MINSI, arith.MAXSI):
            return MinMax(op.definition is arith.MINSI, [*map(self.exact, op.operands)])
        return None

    def definition_of(self, value: Value) -> Linear | None:
        """`value` in terms of its operands, where `Bounds` treats it as a variable of its own."""
        op = value.op
        if isinstance(op, affine.DelinearizeIndexOp):
            return delinearized(op, value.index, self.exact)
        if isinstance(op, affine.LinearizeIndexOp):
            return linearized(op, self.exact)
        form = self.exact(value)
        return None if value in form.quantities() else form

    def _congruent_to(self, value: Value) -> _Congruent:
        if value not in self._congruent:
            form = self.bounds.of(value)
            plain = self._congruent[value] = _Congruent(form, ANY_INDEX)
            if self._depth < _MAX_DEPTH:
                self._depth += 1
                plain = plain._replace(magnitude=min(self._magnitude(form), ANY_INDEX))
                self._congruent[value] = self._through_arithmetic(value) or plain
                self._depth -= 1
        return self._congruent[value]

    def _through_arithmetic(self, value: Value) -> _Congruent | None:
        op = value.op
        if op is None or value.type is not INDEX or op.definition not in _RING_OPS:
            return None
        if value not in self.bounds.of(value).terms:  # known not to wrap
            return None
        lhs, rhs = map(self._congruent_to, op.operands)
        form = _RING_OPS[op.definition](lhs.form, rhs.form)
        magnitude = (
            lhs.magnitude * rhs.magnitude
            if op.definition is arith.MULI
            else lhs.magnitude + rhs.magnitude
        )
        is_safe = form.is_affine and magnitude < 2 * ANY_INDEX - ENDLESS
        return _Congruent(form, magnitude) if is_safe else None

    def _magnitude(self, form: Linear) -> int:
        terms = [abs(n) * self._magnitude_of_unknown(unknown) for unknown, n in form.terms.items()]
        return sum(terms) + abs(form.constant)

    def _magnitude_of_unknown(self, unknown: Unknown) -> int:
        if isinstance(unknown, Quotient):
            return self._magnitude(unknown.dividend) // unknown.divisor + 1
        if isinstance(unknown, (Nonlinear, Dim)):
            return ANY_INDEX
        if unknown not in self._magnitudes:
            limit = self._magnitudes[unknown] = 1 << max(bit_width(unknown.type) - 1, 0)
            if choice := self.min_max(unknown):
                self._magnitudes[unknown] = min(limit, max(map(self._magnitude, choice.options)))
            elif (range := _range_of(unknown)) and not range.is_unsigned:
                self._magnitudes[unknown] = min(limit, self._magnitude_in(range))
        return self._magnitudes[unknown]

    def _magnitude_in(self, range: LoopRange) -> int:
        start = max(map(self._magnitude, self.of_map(range.lower)))
        end = min(map(self._magnitude, self.of_map(range.upper)))
        return min(max(start, end), start + abs(range.constant_step or ANY_INDEX) * ENDLESS)


def _range_of(value: Value) -> LoopRange | None:
    loop = value.block.parent_op if value.op is None else None
    if isinstance(loop, BoundedLoop) and value in loop.induction_vars:
        return loop.loop_ranges[value.index]
    return None
