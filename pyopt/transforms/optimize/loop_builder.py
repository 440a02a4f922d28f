"""Plans loops one at a time, from the outside in, over the instances that are still to run."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from math import inf
from typing import NamedTuple

import islpy as isl

from pyopt.analysis.bounds import Linear
from pyopt.analysis.polyhedral import Model
from pyopt.ir.core import Value
from pyopt.rewrite.context import NotApplicable
from pyopt.transforms.optimize.isl_forms import (
    PARAM,
    SET,
    IslNames,
    constant_range,
    for_any_parameters,
    map_of,
    set_of,
)
from pyopt.transforms.optimize.plan import Branch, Loop, Node, extremum
from pyopt.transforms.optimize.statements import Direction, ScopStatement, dependences_between

# A band member, or schedule dimension: for each statement, an affine function in isl's notation.
Member = Mapping[ScopStatement, str]


class Piece(NamedTuple):
    """Some instances of a statement. `fixed` holds the equations of the loops around them."""

    statement: ScopStatement
    domain: isl.Set
    fixed: isl.Set

    @staticmethod
    def whole(statement: ScopStatement) -> Piece:
        return Piece(statement, statement.domain, set_of(statement.space))

    def map_to(self, members: Sequence[Member]) -> isl.Map:
        results = ", ".join(member[self.statement] for member in members)
        return map_of(f"{self.statement.space} -> [{results}]")

    def image(self, *members: Member) -> isl.Set:
        return self.domain.apply(self.map_to(members))

    def where(self, member: Member, values: isl.Set) -> Piece:
        allowed = values.apply(self.map_to([member]).reverse())
        return self._replace(domain=self.domain.intersect(allowed).coalesce())

    def at(self, member: Member, variable: str) -> Piece:
        equation = set_of(f"{self.statement.space} : {member[self.statement]} = {variable}")
        return Piece(
            self.statement, self.domain.intersect(equation), self.fixed.intersect(equation)
        )

    @property
    def remaining_dims(self) -> int:
        """How many more loops it needs."""
        equations = self.fixed.affine_hull().get_constraints()
        dimensions = self.fixed.dim(SET)
        return int(dimensions - sum(c.involves_dims(SET, 0, dimensions) for c in equations))

    def after(self, members: Iterable[Member]) -> Piece:
        """With these members fixed as loops would fix them, each to an unnamed parameter."""
        fixed = self.fixed
        for member in members:
            unused = f"q{fixed.dim(PARAM)}"
            fixed &= set_of(f"{self.statement.space} : {member[self.statement]} = {unused}")
        return self._replace(fixed=fixed)

    def direction(self, member: Member, band: Sequence[Member]) -> Direction | None:
        """One step along `member` with the rest of the band fixed, if that is one vector."""
        others = self.after(other for other in band if other is not member).fixed
        pairs = isl.Map.from_domain_and_range(others, others)
        place = self.map_to([member])
        pairs &= place.apply_range(map_of("[x] -> [x + 1]")).apply_range(place.reverse())
        steps = for_any_parameters(pairs.deltas())
        if steps.is_empty() or not steps.is_singleton():
            return None
        point, variables = steps.sample_point(), self.statement.induction_vars
        return {v: point.get_coordinate_val(SET, k).to_python() for k, v in enumerate(variables)}


class Group(NamedTuple):
    """Pieces that run at one place of the plan, and what is known of the variables there."""

    pieces: list[Piece]
    context: isl.Set
    is_in_parallel_loop: bool = False

    def of(self, pieces: Iterable[Piece]) -> Group:
        kept = [p for p in pieces if not p.domain.intersect_params(self.context).is_empty()]
        return self._replace(pieces=kept)

    def given(self, condition: isl.Set) -> Group:
        return self._replace(context=self.context.intersect(condition).coalesce()).of(self.pieces)

    def where(self, member: Member, values: isl.Set) -> Group:
        return self.of(piece.where(member, values) for piece in self.pieces)

    def image(self, *members: Member) -> isl.Set:
        images = [piece.image(*members) for piece in self.pieces]
        return reduce(isl.Set.union, images).intersect_params(self.context).coalesce()

    def extent(self, member: Member) -> float:
        """How many values it spans; infinite if that is not known."""
        values = constant_range(self.image(member))
        return inf if values is None else values.stop - values.start

    @property
    def deepest(self) -> list[Piece]:
        counts = [piece.remaining_dims for piece in self.pieces]
        return [piece for piece, n in zip(self.pieces, counts) if n == max(counts)]


Body = Callable[[Group, str], list[Node]]


class LoopBuilder:
    def __init__(self, model: Model, statements: list[ScopStatement], marks_parallel: bool) -> None:
        self.names = IslNames(model)
        self.marks_parallel = marks_parallel
        self.has_marked_parallel = False
        self._dependences = dependences_between(statements)

    def dependences(self, group: Group) -> dict[tuple[int, int], isl.Map]:
        """Within one iteration of the loops so far, by the positions of source and sink."""
        found = {}
        for i, source in enumerate(group.pieces):
            for j, sink in enumerate(group.pieces):
                relation = self._dependences.get((source.statement, sink.statement))
                if relation is not None:
                    relation = relation.intersect_domain(source.domain).intersect_range(sink.domain)
                    if not (relation := relation.intersect_params(group.context)).is_empty():
                        found[i, j] = relation
        return found

    def has_distance(self, group: Group, members: Sequence[Member], condition: str) -> bool:
        """Whether a dependence meets `condition`, where `d0` is its distance along `members[0]`."""
        distances = ", ".join(f"d{k}" for k in range(len(members)))
        wanted = set_of(f"[{distances}] : {condition}")
        maps = [piece.map_to(members) for piece in group.pieces]
        return any(
            not relation.apply_domain(maps[i]).apply_range(maps[j]).deltas().is_disjoint(wanted)
            for (i, j), relation in self.dependences(group).items()
        )

    def loop(self, group: Group, member: Member, body: Body, size: int = 1) -> list[Node]:
        """A loop over each value of `member`, or over tiles of `size` values."""
        name = self.names.new_variable()
        values = group.image(member).remove_divs().coalesce()
        # The context may make a tile's bound redundant in one case, and a hull then drops it.
        anywhere = reduce(isl.Set.union, [piece.image(member) for piece in group.pieces])
        hull = isl.Set.from_basic_set(values.simple_hull() & anywhere.remove_divs().simple_hull())
        entered = hull.params().gist(group.context)
        inner = group.given(entered)
        lower, upper = self._bounds(hull, values, inner.context)

        is_parallel = self.marks_parallel and not group.is_in_parallel_loop
        is_parallel = is_parallel and not self.has_distance(group, [member], "d0 != 0")
        self.has_marked_parallel |= is_parallel
        if size == 1:
            pieces = [piece.at(member, name) for piece in group.pieces]
        else:
            tile = set_of(f"[x] : {name} <= x < {name} + {size}")
            pieces = [piece.where(member, tile) for piece in group.pieces]
        known = inner.context.intersect(hull.intersect(set_of(f"[{name}]")).params())
        nested = Group(pieces, known, group.is_in_parallel_loop or is_parallel).of(pieces)
        variable = self.names.variables[name]
        loop = Loop(variable, lower, upper, size, body(nested, name), is_parallel)
        return self.branch(entered, [loop])

    def loops(
        self,
        group: Group,
        members: Sequence[tuple[Member, int]],
        body: Callable[[Group, list[str]], list[Node]],
        names: Sequence[str] = (),
    ) -> list[Node]:
        """A nest, from each member with its tile size. `body` gets the variables' names."""
        if not members:
            return body(group, list(names))
        (member, size), *rest = members
        return self.loop(group, member, lambda g, t: self.loops(g, rest, body, [*names, t]), size)

    def branch(
        self, condition: isl.Set, then: list[Node], otherwise: Sequence[Node] = ()
    ) -> list[Node]:
        if condition.plain_is_universe() or not (then or otherwise):
            return then
        return [Branch(self.names.condition(condition), then, list(otherwise))]

    def guard_of(self, piece: Piece, context: isl.Set) -> isl.Set:
        """When a piece that needs no more loops has its instance."""
        return piece.domain.params().gist(context).coalesce()

    def point(self, piece: Piece) -> dict[Value, Linear]:
        """The original induction variables of a piece that needs no more loops."""
        function = piece.fixed.lexmin_pw_multi_aff()
        variables = piece.statement.induction_vars
        affs = [function.get_pw_aff(k).get_pieces()[0][1] for k in range(len(variables))]
        return dict(zip(variables, map(self.names.of_aff, affs)))

    def _bounds(self, hull: isl.Set, values: isl.Set, context: isl.Set) -> tuple[Linear, Linear]:
        """The hull's. Where it has none, as for `n` or `m` values, the extreme of the parts'."""
        (whole,) = hull.gist_params(context).get_basic_sets()
        sides = self.names.bounds(whole)
        for side, is_upper in zip(sides, (False, True)):
            if not side:
                options = [self.names.bounds(part)[is_upper] for part in values.get_basic_sets()]
                if not all(options):
                    raise NotApplicable("a loop of its schedule has no bound")
                side.append(extremum([extremum(o, is_upper) for o in options], not is_upper))
        return extremum(sides[0], is_min=False), extremum(sides[1], is_min=True)
