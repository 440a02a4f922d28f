"""Compares integer values and dimensions, and bounds them.

    bounds = Bounds(context.assumptions)
    bounds.proves(bounds.of(loop.lower_bound) < bounds.of(loop.upper_bound))

The counterpart of MLIR's `ValueBoundsConstraintSet`. Its terms:

    quantity    an integer value, or the size of one dimension of a shaped value
    form        a linear expression (`Linear`) over unknowns
    unknown     a variable of a form: a quantity that has no form of its own, or a nonlinear term
    fact        a constraint `form >= 0`, which an op states about an unknown that it defines
    leaf        a quantity at which the analysis stops, like MLIR's stop condition

`of` looks through every op that computes a linear function exactly. A fact holds wherever its value
is in scope, so ask only about values that are in scope together. Results are cached: make a new
`Bounds` after a rewrite.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from mypy_extensions import mypyc_attr

from pyopt.analysis.bounds import solver
from pyopt.analysis.bounds.linear import (
    Dim,
    Linear,
    Nonlinear,
    Quantity,
    Quotient,
    Unknown,
    from_affine,
    is_affine,
    quantities_in,
    value_of,
)
from pyopt.analysis.bounds.roles import facts_by_role
from pyopt.ir.affine_expr import MOD, MUL
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Operation, Value
from pyopt.ir.dialects import Interface
from pyopt.ir.types import (
    DYNAMIC,
    INDEX,
    IntegerType,
    IntegralType,
    ShapedType,
    Type,
    VectorType,
    bit_width,
)
from pyopt.rewrite.context import NO_OVERFLOW

# What an op knows of a quantity that it defines: its exact form, some facts, or nothing.
Knowledge = Linear | list[Linear] | None
# `(op, quantity, bounds)`, for the op's results and the arguments of its blocks.
FACTS: Interface[Callable[[Any, Any, Bounds], Knowledge]]
FACTS = Interface("pyopt.analysis.bounds.facts.{}")

# Past these, a value is an unknown without facts; they keep every question's cost constant.
_DEEPEST = 16
_MOST_FACTS = 48
_MOST_TERMS = 24
_MOST_NESTED_QUOTIENTS = 6
# Facts about a type's limits prove that nothing wraps, but make no useful bounds.
_HUGE = 2**62


@mypyc_attr(allow_interpreted_subclasses=True)
class Bounds:
    """`is_leaf` picks quantities to take as unknowns, whatever their ops know."""

    def __init__(
        self, assumptions: Collection[str] = (), is_leaf: Callable[[Quantity], bool] | None = None
    ) -> None:
        self.assumptions = assumptions
        self.is_leaf = is_leaf or (lambda _: False)
        self._forms: dict[Quantity, Linear] = {}
        self._facts: dict[Unknown, list[Linear]] = {}
        self._depth = 0
        self._met: dict[tuple[int, Quantity], None] = {}  # in order, each with its depth
        self._iterations: dict[Operation, Bounds] = {}

    # Forms

    def of(self, quantity: Quantity | int) -> Linear:
        if isinstance(quantity, int):
            return Linear.of(quantity)
        self._met[self._depth, quantity] = None
        form = self._forms.get(quantity)
        if form is None:
            self._forms[quantity] = Linear.of(quantity)  # in a graph region it may depend on itself
            form = self._forms[quantity] = self._find_form(quantity)
        return form

    def dim(self, value: Value, position: int) -> Linear:
        return self.of(Dim(value, position))

    def of_map(self, map: AffineMap, operands: Sequence[Value]) -> list[Linear]:
        inputs = [self.of(operand) for operand in operands]
        dims, symbols = inputs[: map.num_dims], inputs[map.num_dims :]
        return [from_affine(result, dims, symbols) for result in map.results]

    def unwrapped(self, exact: Linear, type: Type) -> Linear | None:
        """`exact`, if an op that computes it in `type` cannot wrap."""
        is_promised = NO_OVERFLOW in self.assumptions and not isinstance(type, IntegerType)
        return exact if is_promised or self.fits(exact, type) else None

    def in_iteration(self, loop: Operation, carried: Sequence[Value]) -> Bounds:
        """For one iteration of `loop`, whose leaves are the values that come into it."""
        if loop not in self._iterations:
            incoming = set(carried)
            self._iterations[loop] = Bounds(
                self.assumptions, lambda q: value_of(q) in incoming or not loop.defines(value_of(q))
            )
        body = self._iterations[loop]
        body._depth, body._iterations = self._depth, self._iterations
        return body

    def nearest_first(self, quantities: Collection[Quantity]) -> list[Quantity]:
        """In the order in which a breadth-first search from the questions would meet them."""
        met = sorted(self._met, key=lambda entry: entry[0])
        return list({quantity: None for _, quantity in met if quantity in quantities})

    def _find_form(self, quantity: Quantity) -> Linear:
        known = _static_value(quantity)
        if known is not None:
            return Linear.of(known)
        value = value_of(quantity)
        op = value.op or value.block.parent_op
        is_scalar = isinstance(quantity, Dim) or isinstance(value.type, IntegralType)
        knowledge: Knowledge = None
        if op is not None and is_scalar and self._depth < _DEEPEST and not self.is_leaf(quantity):
            self._depth += 1
            knowledge = (FACTS.of(op) or facts_by_role)(op, quantity, self)
            self._depth -= 1
        if isinstance(knowledge, Linear) and _is_small(knowledge):
            return knowledge
        unknown = Linear.of(quantity)
        facts = knowledge if isinstance(knowledge, list) else []
        self._facts[quantity] = [*facts, unknown >= 0] if isinstance(quantity, Dim) else facts
        return unknown

    # Questions

    def proves(self, claim: Linear, given: Sequence[Linear] = ()) -> bool:
        """Whether the fact `claim` follows from what is known and the facts `given`."""
        if claim.value is not None:
            return claim.value >= 0
        if any(claim.terms == fact.terms and claim.constant >= fact.constant for fact in given):
            return True
        return self._refutes(self._closure([claim < 0, *given]))

    def is_unreachable(self, forms: Sequence[Linear], given: Iterable[Linear] = ()) -> bool:
        """Whether the facts about `forms` contradict each other, so that anything follows."""
        system = self._closure([*forms, *given])[len(forms) :]
        return bool(system) and self._refutes(system)

    def fits(self, exact: Linear, type: Type) -> bool:
        """Whether `exact` is in the signed range of `type`."""
        least, greatest = signed_range(type)
        for claim in (exact >= least, exact <= greatest):
            system = self._closure([claim < 0])
            values = {u: None for fact in system for u in fact.terms if not _is_compound(u)}
            if not self._refutes(system + [fact for u in values for fact in _type_limits(u)]):
                return False
        return True

    def lower_bounds(self, form: Linear) -> list[Linear]:
        """Affine forms in the leaves that are never above `form`; constants come first."""
        return self._lower_bounds_in(form, self.is_leaf)

    def _lower_bounds_in(self, form: Linear, may_stay: Callable[[Quantity], bool]) -> list[Linear]:
        system = self._closure([form])[1:]
        unknowns = list({unknown: None for fact in [form, *system] for unknown in fact.terms})
        # With one more unknown, which is at least `form`.
        rows = [(0, *row) for row in _rows(system, unknowns)]
        rows.append((1, *_rows([form * -1], unknowns)[0]))
        hidden = [
            column
            for column, unknown in enumerate(unknowns, 1)
            if not (is_affine(unknown) and all(map(may_stay, quantities_in(unknown))))
        ]
        found = [
            Linear({u: -n for u, n in zip(unknowns, row[1:]) if n}, -row[-1]).ceildiv(
                Linear.of(row[0])
            )
            for row in solver.eliminate(rows, hidden)[0]
            if row[0] > 0 and abs(row[-1]) < _HUGE
        ]
        return sorted(found, key=lambda bound: (len(bound.terms), -bound.constant))

    def upper_bounds(self, form: Linear) -> list[Linear]:
        """Affine forms in the leaves that are never below `form`; constants come first."""
        return [bound * -1 for bound in self.lower_bounds(form * -1)]

    def exact_form(self, form: Linear) -> Linear | None:
        """`form` as an affine form in the leaves."""
        if form.is_affine and all(map(self.is_leaf, form.quantities())):
            return form
        upper = self.upper_bounds(form)
        return next((bound for bound in self.lower_bounds(form) if bound in upper), None)

    def least(self, form: Linear) -> int | None:
        """A constant lower bound."""
        if not form.terms:
            return form.constant
        return next((bound.value for bound in self._lower_bounds_in(form, lambda _: False)), None)

    def greatest(self, form: Linear) -> int | None:
        least = self.least(form * -1)
        return None if least is None else -least

    def _closure(self, system: list[Linear]) -> list[Linear]:
        """Add the facts about the unknowns in `system`, nearest first."""
        seen: set[Unknown] = set()
        for fact in system:
            for unknown in fact.terms:
                if unknown not in seen and len(system) < _MOST_FACTS:
                    seen.add(unknown)
                    system += self._facts_about(unknown)
        return system

    def _facts_about(self, unknown: Unknown) -> list[Linear]:
        if unknown not in self._facts:
            self._facts[unknown] = self._structural_facts(unknown)
        return self._facts[unknown]

    def _structural_facts(self, unknown: Unknown) -> list[Linear]:
        x = Linear.of(unknown)
        if isinstance(unknown, Quotient):
            rest = unknown.dividend - x * unknown.divisor
            return [rest >= 0, rest < unknown.divisor]
        if not isinstance(unknown, Nonlinear) or unknown.kind == MUL:
            return []
        lhs, rhs = unknown.lhs, unknown.rhs
        if unknown.kind == MOD:
            return [x >= 0, x < rhs]
        is_natural = self.proves(lhs >= 0) and self.proves(rhs > 0, [lhs >= 0])
        return [x >= 0, x <= lhs] if is_natural else []

    def _refutes(self, system: list[Linear]) -> bool:
        unknowns = list({unknown: None for fact in system for unknown in fact.terms})
        return not solver.is_feasible(tuple(_rows(system, unknowns)))


def signed_range(type: Type) -> tuple[int, int]:
    half = (1 << bit_width(type)) >> 1
    return -half, half - 1


def _static_value(quantity: Quantity) -> int | None:
    if isinstance(quantity, Value):
        return constant_int(quantity)
    type = quantity.value.type
    assert isinstance(type, ShapedType)
    if not type.has_rank or (isinstance(type, VectorType) and type.scalable[quantity.position]):
        return None
    return None if type.shape[quantity.position] == DYNAMIC else type.shape[quantity.position]


def _is_compound(unknown: Unknown) -> bool:
    return isinstance(unknown, (Quotient, Nonlinear))


def _is_small(form: Linear) -> bool:
    return len(form.terms) <= _MOST_TERMS and _nesting(form) <= _MOST_NESTED_QUOTIENTS


def _nesting(form: Linear) -> int:
    inner = [part for u in form.terms if isinstance(u, (Quotient, Nonlinear)) for part in u]
    return max([_nesting(part) + 1 for part in inner if isinstance(part, Linear)], default=0)


def _type_limits(unknown: Unknown) -> list[Linear]:
    least, greatest = signed_range(unknown.type if isinstance(unknown, Value) else INDEX)
    return [Linear.of(unknown) >= least, Linear.of(unknown) <= greatest]


def _rows(system: Iterable[Linear], unknowns: Sequence[Unknown]) -> list[solver.Row]:
    return [
        (*[fact.terms.get(unknown, 0) for unknown in unknowns], fact.constant) for fact in system
    ]
