"""Separates real differences from the floating-point rounding differences that BEFORE allows.

MLIR leaves the last bits of some floats unspecified (*open*): under `fastmath`, in a reduction of
no fixed order, and from a C library. A second run of BEFORE marks each value that depends on such a
float. A difference in an unmarked value is real. One in a marked value is real only if it is far
larger than what comes of moving every rounded result, in both versions, by a few units in the last
place.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import inf
from random import Random
from typing import Final, NamedTuple

from pyopt.execute.interpreter.budget import Budget
from pyopt.execute.interpreter.inputs import Concrete, Inputs
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.outcomes import Difference, Outcome, differences
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.rules import Rule
from pyopt.execute.interpreter.terms import Int
from pyopt.execute.interpreter.values import POISON, Datum, Scalar, as_int, floats_in
from pyopt.ir.float_formats import FloatFormat
from pyopt.ir.types import ComplexType, FloatType, Type

_FAR: Final = 8  # times the spread of the nudged runs
_NUDGES: Final = ((1,), (-1,), (8,), (-8,), (-8, 8), (-8, -1, 1, 8), (-4, 0, 4))  # in last places

Place = tuple[str, tuple[int, ...]]
Distance = Fraction | float  # infinite where a scalar is not a finite number


class Open(int):
    """A raw scalar that depends on a result which MLIR leaves open."""


class _Marking(Concrete):
    def __init__(self, program: Program, inputs: Inputs) -> None:
        super().__init__(program, inputs)
        self.has_marked = False
        self.affects_control_flow = (
            False  # whether a branch or an index was open, so that anything may be
        )
        self.is_unbounded = False  # whether an open value can be far off: it overflowed, say

    def apply(self, rule: Rule, operands: Sequence[Int]) -> Int:
        numbers = list(map(as_int, operands))
        is_wide_open = rule.is_open_on is not None and rule.is_open_on(*numbers)
        result = as_int(super().apply(rule, numbers))
        if not (rule.is_inexact or is_wide_open or Open in map(type, numbers)):
            return result
        self.has_marked = True
        self.is_unbounded |= is_wide_open or _is_extreme(result, rule.result)
        return Open(result)

    def select(self, condition: Int, a: Int, b: Int) -> Int:
        chosen = as_int(super().select(condition, a, b))
        return Open(chosen) if isinstance(condition, Open) else chosen


class _MarkingMachine(Machine):
    domain: _Marking

    def defined(self, datum: Datum, role: str) -> Int:
        number = super().defined(datum, role)
        self.domain.affects_control_flow |= isinstance(number, Open)
        return number


class _Nudging(Concrete):
    def __init__(self, program: Program, inputs: Inputs, nudges: Sequence[int]) -> None:
        super().__init__(program, inputs)
        self.nudges = nudges
        self.random = Random(0)

    def apply(self, rule: Rule, operands: Sequence[Int]) -> Int:
        result = as_int(super().apply(rule, operands))
        if not (isinstance(rule.result, FloatType) and rule.is_opaque):
            return result
        return _moved(result, self.random.choice(self.nudges), rule.result.format)


class Rounding(NamedTuple):
    """Two versions, and an input on which BEFORE ends."""

    before: Program
    after: Program
    inputs: Inputs
    budget: Budget

    def real_difference(self, before: Outcome, after: Outcome) -> Difference | None:
        """The first of the two runs' differences that BEFORE does not allow."""
        marking = _Marking(self.before, self.inputs)
        marked = _MarkingMachine(marking, self.budget).run()
        if not marked.has_ended:
            return None  # the time is up
        doubtful: list[Difference] = []
        for found in _all_differences(marked, after):
            is_open = found.scalars is not None and isinstance(found.scalars[0], Open)
            if not (is_open or marking.affects_control_flow):
                return found
            doubtful.append(found)
        if marking.is_unbounded or not doubtful:
            return None
        spreads = self._spreads(before, after)
        if spreads is None:
            return None
        return next((found for found in doubtful if _is_far(found, spreads)), None)

    def _spreads(self, before: Outcome, after: Outcome) -> dict[Place, Distance] | None:
        """How far nudging moves each scalar. None if it changes more than scalars."""
        spreads: dict[Place, Distance] = {}
        for program, plain in ((self.before, before), (self.after, after)):
            for nudges in _NUDGES:
                nudged = Machine(_Nudging(program, self.inputs, nudges), self.budget).run()
                if type(nudged.stop) is not type(plain.stop):
                    return None
                for found in _all_differences(plain, nudged) if plain.has_ended else ():
                    if found.scalars is None:
                        return None
                    spreads[_place(found)] = max(_distance(found), spreads.get(_place(found), 0))
        return spreads


def _all_differences(before: Outcome, after: Outcome) -> Iterator[Difference]:
    return (found for found in differences(before, after) if found.condition)


def _place(found: Difference) -> Place:
    return found.place, tuple(found.position)


def _is_far(found: Difference, spreads: dict[Place, Distance]) -> bool:
    spread = spreads.get(_place(found), 0)
    if found.scalars is None or found.scalars[1] is POISON:
        return spread < inf
    return inf > _distance(found) > _FAR * spread


def _distance(found: Difference) -> Distance:
    assert found.scalars is not None
    return _gap(*found.scalars, found.type)


def _gap(x: Scalar, y: Scalar, type: Type | None) -> Distance:
    if isinstance(type, ComplexType) and isinstance(x, int) and isinstance(y, int):
        parts = zip(floats_in(x, type), floats_in(y, type))
        return max([_gap(old, new, part) for (old, part), (new, _) in parts])
    a, b = _number(x, type), _number(y, type)
    return inf if a is None or b is None else abs(a - b)


def _number(scalar: Scalar, type: Type | None) -> Fraction | None:
    """None for what is not a finite number."""
    if not isinstance(scalar, int):
        return None
    if not isinstance(type, FloatType):
        return Fraction(scalar)
    if not type.format.is_finite(scalar):
        return None
    significand, exponent = type.format.split(scalar)
    return (-significand if type.format.is_negative(scalar) else significand) * Fraction(
        2
    ) ** exponent


def _is_extreme(bits: int, type: Type) -> bool:
    if not isinstance(type, FloatType):
        return False
    is_denormal = 0 < bits & type.format.magnitude_mask < 1 << type.format.fraction_bits
    return is_denormal or not type.format.is_finite(bits)


def _moved(bits: int, places: int, format: FloatFormat) -> int:
    """The float that is `places` ulps greater."""
    if not format.is_finite(bits) or format.stored_one or not format.sign_bit:
        return bits
    magnitude = bits & format.magnitude_mask
    rank = (-magnitude if format.is_negative(bits) else magnitude) + places
    return min(abs(rank), format.largest) | (format.sign_bit if rank < 0 else 0)
