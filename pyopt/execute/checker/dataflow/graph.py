"""The reads and writes of one version, and for each read where its value was computed.

Memory, values that loops carry, and tensors are all arrays here. Following a read to its last
write, and on through every plain copy, leaves only the ops that compute.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import islpy as isl

from pyopt.execute.checker.dataflow.integer_sets import IntegerSets, Mismatch, Site
from pyopt.execute.checker.dataflow.last_writes import LastWrites
from pyopt.execute.checker.dataflow.order import IN, OUT, common_depth
from pyopt.execute.interpreter import terms as t
from pyopt.execute.interpreter.budget import keep_to
from pyopt.execute.interpreter.rules import Rule
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.terms import Int, Term
from pyopt.ir.core import Value
from pyopt.ir.types import Type


class Input(NamedTuple):
    """What an array holds at first. It is the same in both versions if the name is."""

    name: Hashable


class Computation(NamedTuple):
    """The label of a term that applies an op to data. Equal `function`s give equal results."""

    function: Hashable
    site: int  # among the graph's `sites`
    commutes: bool
    is_rewritten: bool  # the two versions share a table of terms


class Array:
    """One that is made in a loop has other cells in each iteration."""

    def __init__(
        self, name: str, element: Type, sizes: Sequence[Int], site: Site, initial: Input | Int
    ) -> None:
        self.name = name
        self.element = element
        self.sizes = list(sizes)
        self.site = site
        self.initial = initial
        self.is_memory = True  # and not a value that a loop carries
        self.is_tensor = False
        self.is_generated = False  # whether a first statement writes each cell once
        self.is_carried = False
        self.owner: Value | None = None  # the only tensor that it stands for, if there is one


class Statement:
    """A write of `value`, or else a read."""

    def __init__(
        self, number: int, site: Site, array: Array, cell: Sequence[Int], value: Int | None
    ) -> None:
        self.name = f"S{number}"
        self.site = site
        self.positions = (*site.positions, number)
        self.array = array
        self.cell = [*array.site.variables, *cell]
        self.value = value


class Origin(NamedTuple):
    """`relation` takes iterations of a reader to those in which `source` is evaluated, or for an
    input to its cells.
    """

    source: Input | Int
    relation: isl.Map


class Graph:
    def __init__(self, sets: IntegerSets, deadline: float) -> None:
        self.sets = sets
        self.deadline = deadline
        self.statements: list[Statement] = []
        self.sites: list[Site] = []
        self.rules: dict[Hashable, Rule] = {}
        self.clock = 0
        self._writes: dict[Array, list[Statement]] = {}
        self._last_writes = LastWrites(self.access)
        self._accesses: dict[Statement, isl.Map] = {}
        self._flows: dict[Statement, list[tuple[Statement | None, isl.Map]]] = {}
        self._origins: dict[Statement, list[Origin]] = {}

    def tick(self) -> int:
        self.clock += 1
        return self.clock

    def add(
        self, site: Site, array: Array, cell: Sequence[Int], value: Int | None = None
    ) -> Statement:
        self.statements.append(Statement(self.tick(), site, array, cell, value))
        return self.statements[-1]

    def access(self, statement: Statement) -> isl.Map:
        if statement not in self._accesses:
            relation = self.sets.relation(statement.cell, statement.site.domain)
            self._accesses[statement] = relation.coalesce()
        return self._accesses[statement]

    def writes(self, array: Array) -> list[Statement]:
        """Once the graph is complete."""
        if not self._writes:
            for statement in self.statements:
                if statement.value is not None:
                    self._writes.setdefault(statement.array, []).append(statement)
        return self._writes.get(array, [])

    # The last write before each read

    def flow(self, read: Statement) -> list[tuple[Statement | None, isl.Map]]:
        """The writes that the read sees. None stands for the cells that nothing has written."""
        if read not in self._flows:
            keep_to(self.deadline)
            self._flows[read] = self._find_flow(read)
        return self._flows[read]

    def _find_flow(self, read: Statement) -> list[tuple[Statement | None, isl.Map]]:
        access, all_writes = self.access(read), self.writes(read.array)
        if read.array.is_generated and len(all_writes) == 1:
            return [(all_writes[0], access.apply_range(self.access(all_writes[0]).reverse()))]
        return self._last_writes.of(read, all_writes)

    # Through copies

    def origins(self, x: Int, domain: isl.Set) -> list[Origin]:
        """Where the value of a term comes from, at each point of `domain`."""
        return self._trace(x, domain.identity(), [])

    def _trace(self, x: Int, relation: isl.Map, pending: list[Statement]) -> list[Origin]:
        """Reads among the `pending` are left as they are."""
        depth = relation.dim(OUT)
        if not isinstance(x, Term) or self.sets.is_affine(x):
            return [Origin(x, relation)]
        if x.kind == t.CHOICE and self.sets.is_affine(x.operands[0]):
            sides = [
                relation.intersect_range(self.sets.where(x.operands[0], truth, depth))
                for truth in (True, False)
            ]
            pairs = [pair for pair in zip(x.operands[1:], sides) if not pair[1].is_empty()]
            return [
                origin for option, side in pairs for origin in self._trace(option, side, pending)
            ]
        if isinstance(x.label, Computation):
            return [Origin(x, _outermost(relation, self.sites[x.label.site].depth))]
        if not isinstance(x.label, Statement):
            return [Origin(x, relation)]
        relation = _outermost(relation, x.label.site.depth)
        if x.label in pending:
            return [Origin(x, relation)]
        found = [
            Origin(o.source, relation.apply_range(o.relation)) for o in self._of_read(x, pending)
        ]
        return [origin for origin in found if not origin.relation.is_empty()]

    def _of_read(self, x: Term, pending: list[Statement]) -> list[Origin]:
        read = x.label
        assert isinstance(read, Statement)
        if read in self._origins:
            return self._origins[read]
        found: list[Origin] = []
        for write, relation in self.flow(read):
            if write is not None and write.value is not None:
                found += self._trace(write.value, relation, [*pending, read])
            elif isinstance(read.array.initial, Input):
                made_in = read.array.site.depth
                found.append(Origin(read.array.initial, relation.project_out(OUT, 0, made_in)))
            else:
                found.append(
                    Origin(read.array.initial, _outermost(relation, read.array.site.depth))
                )
        found = _merged(found)
        cycle = next((origin.relation for origin in found if origin.source is x), None)
        if cycle is not None:
            closure, is_exact = cycle.transitive_closure()
            if not is_exact:
                raise Unsupported("a value that is copied round a loop")
            closure = closure.union(read.site.domain.identity())
            found = [Origin(s, closure.apply_range(r).coalesce()) for s, r in found if s is not x]
        if not any(isinstance(s, Term) and s.label in pending for s, _ in found):
            self._origins[read] = found
        return found

    # Races

    def require_no_race(self) -> None:
        shared = [s for s in self.statements if s.site.parallel and s.array.is_memory]
        for a, b in combinations_with_replacement(shared, 2):
            if a.array is b.array and not (a.value is None and b.value is None):
                keep_to(self.deadline)
                for conflicts in self._conflicts(a, b):
                    parameters = self.sets.reachable(conflicts.wrap())
                    if parameters is not None:
                        raise Mismatch("a parallel loop may have a race", parameters)

    def _conflicts(self, a: Statement, b: Statement) -> Iterator[isl.Map]:
        common = common_depth(a, b)
        for dimensions in [loop for loop in a.site.parallel if loop.stop <= common]:
            same = self.access(a).apply_range(self.access(b).reverse())
            for k in range(dimensions.stop):
                if k in dimensions:
                    yield same.order_lt(IN, k, OUT, k).union(same.order_gt(IN, k, OUT, k))
                same = same.equate(IN, k, OUT, k)


def _outermost(relation: isl.Map, depth: int) -> isl.Map:
    inner = relation.dim(OUT) - depth
    if inner < 0:
        raise Unsupported("a value that is used outside its loop")
    return relation.project_out(OUT, depth, inner) if inner else relation


def _merged(origins: list[Origin]) -> list[Origin]:
    """With one for each source."""
    merged: dict[object, Origin] = {}
    for source, relation in origins:
        key = source.key if isinstance(source, Term) else source, relation.dim(OUT)
        whole = merged[key].relation.union(relation).coalesce() if key in merged else relation
        merged[key] = Origin(source, whole)
    return list(merged.values())
