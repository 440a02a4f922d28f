"""Shows that two versions compute each result with the same ops from the same inputs.

It works back from the results. A goal is an op of each version, and the pairs of their instances
that must give equal values; it leads to a goal for each operand. A recurrence comes back to a goal
with further instances, which are then widened to all that satisfy the same equalities. Every value
comes from earlier ones, so once no goal has new instances, all of them hold by induction.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import reduce
from typing import Final

import islpy as isl

from pyopt.execute.checker.dataflow.domain import POISON_LABEL, UNINITIALIZED_LABEL
from pyopt.execute.checker.dataflow.graph import Computation, Graph, Input, Origin
from pyopt.execute.checker.dataflow.integer_sets import Dependence, Mismatch
from pyopt.execute.interpreter import terms as t
from pyopt.execute.interpreter.budget import keep_to
from pyopt.execute.interpreter.cases import all_cases
from pyopt.execute.interpreter.terms import Int, Term
from pyopt.execute.interpreter.values import scalar_range

_DEEPEST_EVALUATION: Final = 8

Goal = tuple[Term, Term]


class Matcher:
    def __init__(self, before: Graph, after: Graph, progress: Callable[[], None]) -> None:
        self.graphs = before, after
        self.sets = before.sets
        self.progress = progress
        self.instances: dict[tuple[object, object], isl.Map] = {}
        self.pending: dict[tuple[object, object], Goal] = {}
        self.widened: dict[tuple[object, object], Goal] = {}
        self.origins: dict[tuple[object, int, int], list[Origin]] = {}

    def match(self, old: Int, new: Int, pairs: isl.Map) -> None:
        """Raises a `Mismatch` unless the result `new` refines `old` in all the `pairs`."""
        self._compare(old, new, pairs, is_result=True)

    def finish(self) -> None:
        """Widened goals go last, since a mismatch in the others gives more precise parameters."""
        while goals := self.pending or self.widened:
            key = next(iter(goals))
            old, new = goals.pop(key)
            keep_to(self.graphs[0].deadline)
            self.progress()
            self._compare_operands(old, new, self.instances[key])

    def _origins(self, x: Int, side: int, depth: int) -> list[Origin]:
        key = x.key if isinstance(x, Term) else x, side, depth
        if key not in self.origins:
            self.origins[key] = self.graphs[side].origins(x, self.sets.universe(depth))
        return self.origins[key]

    def _compare(self, old: Int, new: Int, pairs: isl.Map, is_result: bool = False) -> None:
        news = self._origins(new, 1, pairs.dim(isl.dim_type.out))
        for first in self._origins(old, 0, pairs.dim(isl.dim_type.in_)):
            label = first.source.label if isinstance(first.source, Term) else None
            if label == POISON_LABEL or (label == UNINITIALIZED_LABEL and is_result):
                continue
            moved = pairs.apply_domain(first.relation)
            for second in () if moved.is_empty() else news:
                sources = moved.apply_range(second.relation)
                if not sources.is_empty():
                    was_read = first.source is not old or second.source is not new
                    self._compare_sources(first.source, second.source, sources, was_read)

    def _compare_sources(
        self, old: Input | Int, new: Input | Int, pairs: isl.Map, was_read: bool
    ) -> None:
        if isinstance(old, Input) or isinstance(new, Input):
            is_same = isinstance(old, Input) and isinstance(new, Input) and old == new
            self._fail(_unequal(pairs) if is_same else pairs, "a value comes from another element")
        elif isinstance(old, Term) and isinstance(new, Term) and self._are_alike(old, new):
            if isinstance(old.label, Computation):
                self._add(old, new, pairs, was_read)
            else:
                self._compare_operands(old, new, pairs)
        elif self.sets.dependence(old) is not Dependence.PARAMETERS or (old == new) is not True:
            self._compare_numbers(old, new, pairs)

    def _are_alike(self, old: Term, new: Term) -> bool:
        if (
            self.sets.is_affine(old)
            or self.sets.is_affine(new)
            or len(old.operands) != len(new.operands)
        ):
            return False
        if isinstance(old.label, Computation) and isinstance(new.label, Computation):
            return old.label.function == new.label.function
        return old.kind == new.kind != t.CALL

    def _add(self, old: Term, new: Term, pairs: isl.Map, widens: bool) -> None:
        key = old.key, new.key
        known = self.instances.get(key)
        if known is not None:
            if pairs.is_subset(known):
                return
            pairs = self._widened(old, new, known, pairs) if widens else known.union(pairs)
        self.instances[key] = pairs.coalesce()
        (self.widened if widens and known is not None else self.pending)[key] = old, new

    def _widened(self, old: Term, new: Term, known: isl.Map, more: isl.Map) -> isl.Map:
        hull = isl.Map.from_basic_map(known.union(more).affine_hull())
        assert isinstance(old.label, Computation) and isinstance(new.label, Computation)
        first, second = self.graphs[0].sites[old.label.site], self.graphs[1].sites[new.label.site]
        widened = hull.intersect_domain(first.domain).intersect_range(second.domain)
        # An op may be reached with instances that never run, and the goal must hold those too.
        return widened if more.is_subset(widened) else widened.union(more).union(known)

    def _compare_operands(self, old: Term, new: Term, pairs: isl.Map) -> None:
        operands = new.operands
        commutes = (
            old.label.commutes
            if isinstance(old.label, Computation)
            else old.kind in (t.ADD, t.MUL, t.EQUAL)
        )
        if commutes:
            depths = pairs.dim(isl.dim_type.in_), pairs.dim(isl.dim_type.out)
            olds, news = (
                [self._kinds(x, side, depths[side]) for x in term.operands]
                for side, term in enumerate((old, new))
            )
            straight, crossed = (
                sum([bool(a & b) for a, b in zip(olds, order)]) for order in (news, news[::-1])
            )
            operands = operands[::-1] if crossed > straight else operands
        for a, b in zip(old.operands, operands):
            self._compare(a, b, pairs)

    def _kinds(self, x: Int, side: int, depth: int) -> set[Hashable]:
        """A rough idea of what an operand is, to pair up those of a commutative op."""

        def kind(source: Input | Int) -> Hashable:
            if isinstance(source, Input):
                return source
            if isinstance(source, Term) and isinstance(source.label, Computation):
                return source.label.function
            is_given = (
                isinstance(source, Term) and self.sets.dependence(source) is Dependence.PARAMETERS
            )
            return source.key if is_given and isinstance(source, Term) else "an index"

        return {kind(origin.source) for origin in self._origins(x, side, depth)}

    # Integers

    def _compare_numbers(self, old: Int, new: Int, pairs: isl.Map) -> None:
        """An op on data is affine too where its operands are, as in a loop's first iteration."""
        both = pairs.wrap().intersect_params(self.sets.defined).unwrap()
        if both.is_empty():
            return
        values = [
            self._evaluate(x, side, relation, _DEEPEST_EVALUATION)
            for side, (x, relation) in enumerate(
                [(old, both.domain_map()), (new, both.range_map())]
            )
        ]
        if values[0] is None or values[1] is None:
            self._fail(pairs, "a value is computed in another way")
        else:
            self._fail(
                _unequal(values[0].reverse().apply_range(values[1])), "an integer may differ"
            )

    def _evaluate(self, x: Int, side: int, points: isl.Map, depth: int) -> isl.Map | None:
        """Extends `points`, a map to iterations, to the value of `x` there, if that is affine."""
        parts: list[isl.Map] = []
        for source, relation in self._origins(x, side, points.dim(isl.dim_type.out)):
            reached = points.apply_range(relation)
            if reached.is_empty():
                continue
            if isinstance(source, Input):
                return None
            if self.sets.is_affine(source):
                universe = self.sets.universe(reached.dim(isl.dim_type.out))
                value: isl.Map | None = reached.apply_range(self.sets.relation([source], universe))
            else:
                value = self._evaluate_op(source, side, reached, depth) if depth else None
            if value is None:
                return None
            parts.append(value)
        return reduce(isl.Map.union, parts).coalesce() if parts else None

    def _evaluate_op(self, x: Int, side: int, points: isl.Map, depth: int) -> isl.Map | None:
        label = x.label if isinstance(x, Term) else None
        rule = (
            self.graphs[side].rules.get(label.function) if isinstance(label, Computation) else None
        )
        if rule is None or rule.is_opaque or not isinstance(x, Term) or not rule.sources:
            return None
        unknowns = [
            self.sets.variable("operand", k, *scalar_range(type))
            if isinstance(operand, Term)
            else operand
            for k, (operand, type) in enumerate(zip(x.operands, rule.sources))
        ]
        try:
            cases = all_cases(self.sets.table, lambda: rule.function(*unknowns), {})
        except (TypeError, AttributeError):
            return None
        is_total = not isinstance(fails := cases.is_poison | cases.is_undefined, Term) and not fails
        if cases.value is None or not is_total or not self.sets.is_affine(cases.value):
            return None
        operands = isl.Map.from_domain(points.domain())
        for operand in x.operands:
            value = self._evaluate(operand, side, points, depth - 1)
            if value is None:
                return None
            operands = operands.flat_range_product(value)
        return operands.apply_range(
            self.sets.relation([cases.value], self.sets.universe(len(unknowns)))
        )

    def _fail(self, pairs: isl.Map, reason: str) -> None:
        parameters = self.sets.reachable(pairs.wrap())
        if parameters is not None:
            raise Mismatch(reason, parameters)


def _unequal(pairs: isl.Map) -> isl.Map:
    return pairs.subtract(isl.Map.identity(pairs.get_space()))
