"""Finds loops that visit the integer points of a polyhedron, with its variables in a given order.

    0 <= i < n, 0 <= j <= i      ->      for j = 0 to n { for i = j to n }

A polyhedron is a list of facts, which are forms that are not negative.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from pyopt.analysis.bounds import Linear, solver
from pyopt.analysis.bounds.linear import Unknown, to_affine, value_of
from pyopt.dialects.common.loops import LoopRange
from pyopt.dialects.common.value_map import ValueMap
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Block, Value
from pyopt.ir.types import INDEX
from pyopt.rewrite.context import NotApplicable
from pyopt.transforms.loops.ranges import RangeBuilder


class Level(NamedTuple):
    """`variable` runs from the greatest of `lower` up to, but without, the least of `upper`."""

    variable: Value
    lower: list[Linear]
    upper: list[Linear]

    @staticmethod
    def of(variable: Value, facts: Iterable[Linear]) -> Level:
        level = Level(variable, [], [])
        for fact in facts:
            factor = fact.terms.get(variable, 0)
            rest = fact - Linear.of(variable) * factor
            if factor > 0:
                level.lower.append((rest * -1).ceildiv(Linear.of(factor)))
            elif factor < 0:
                level.upper.append(rest // -factor + 1)
        return level


def new_variables(count: int) -> list[Value]:
    """Stand-ins for induction variables that are yet to be made."""
    return Block([INDEX] * count).args


def scan(
    facts: Sequence[Linear], variables: Sequence[Value], given: Sequence[Linear] = ()
) -> list[Level]:
    """The loops, outermost first. Facts without any of the variables are left to the caller."""
    known, levels = list(given), []
    for depth, variable in enumerate(variables):
        projected, _ = project(facts, variables[depth + 1 :])
        own = [fact for fact in projected if variable in fact.terms]
        for fact in sorted(own, key=lambda fact: -len(fact.terms)):
            others = [other for other in own if other is not fact]
            has_peer = any(other.terms[variable] * fact.terms[variable] > 0 for other in others)
            if has_peer and implies([*known, *others], fact):
                own = others
        known += own
        levels.append(Level.of(variable, own))
    if not all(level.lower and level.upper for level in levels):
        raise NotApplicable("its bounds are too complex to put in another order")
    return levels


def project(facts: Sequence[Linear], variables: Sequence[Value]) -> tuple[list[Linear], bool]:
    """The facts that follow and have none of the variables, and whether nothing was lost."""
    unknowns, rows = _rows(facts)
    columns = [column for column, unknown in enumerate(unknowns) if unknown in variables]
    remaining, is_exact = solver.eliminate(rows, columns)
    forms = [Linear({u: n for u, n in zip(unknowns, row) if n}, row[-1]) for row in remaining]
    return forms, is_exact


def implies(facts: Sequence[Linear], claim: Linear) -> bool:
    return not solver.is_feasible(_rows([*facts, claim < 0])[1])


def _rows(facts: Sequence[Linear]) -> tuple[list[Unknown], tuple[solver.Row, ...]]:
    unknowns = list({unknown: None for fact in facts for unknown in fact.terms})
    rows = [(*[fact.terms.get(u, 0) for u in unknowns], fact.constant) for fact in facts]
    return unknowns, tuple(rows)


def as_map(forms: Sequence[Linear], values: Mapping[Value, Value]) -> ValueMap:
    """With `values` in place of the variables."""
    used = list({value_of(quantity): None for form in forms for quantity in form.quantities()})
    map = AffineMap.get(0, len(used), [to_affine(form, used) for form in forms])
    return ValueMap(map, [values.get(value, value) for value in used])


def create_loops(
    levels: Sequence[Level], ranges: RangeBuilder[Any], known: Mapping[Value, Value]
) -> dict[Value, Value]:
    """`known`, and the value of each variable. The insertion point ends in the innermost body."""
    values = dict(known)
    for variable, lower, upper in levels:
        loop = ranges.create(LoopRange(as_map(lower, values), as_map(upper, values), 1))
        values[variable] = loop.induction_var
        ranges.rewriter.before(loop.body.terminator)
    return values
