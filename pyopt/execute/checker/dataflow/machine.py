"""Runs each op once for all of its instances, and records the graph of what it reads and writes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Final

import islpy as isl

from pyopt.execute.checker.dataflow import branches, tensors, vectors
from pyopt.execute.checker.dataflow.carried import Carried, CarriedLanes, CarriedTensor
from pyopt.execute.checker.dataflow.domain import CHECKS, Dataflow
from pyopt.execute.checker.dataflow.heap import LARGEST, ArrayHeap
from pyopt.execute.checker.dataflow.integer_sets import Site, is_linear
from pyopt.execute.checker.dataflow.views import OVERRIDES, ChainedOutside
from pyopt.execute.interpreter import terms as t
from pyopt.execute.interpreter.access import as_view
from pyopt.execute.interpreter.budget import Budget, keep_to
from pyopt.execute.interpreter.cases import Fork
from pyopt.execute.interpreter.machine import Loop, Machine
from pyopt.execute.interpreter.memory import View
from pyopt.execute.interpreter.program import RUN, Results, lane_rules
from pyopt.execute.interpreter.rules import Rule
from pyopt.execute.interpreter.stops import Stop, Unsupported
from pyopt.execute.interpreter.terms import Int, Term, negation
from pyopt.execute.interpreter.values import (
    POISON,
    Datum,
    Grid,
    as_grid,
)
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.types import INDEX, MemRefType, TensorType, Type, VectorType, element_type
from pyopt.rewrite.context import NO_OVERFLOW, NON_EMPTY

_MOST_CASES: Final = 80  # of one op
_MOST_CALLS: Final = 16  # within one another
_MOST_COUNTED: Final = 256


class DataflowMachine(Machine):
    domain: Dataflow
    heap: ArrayHeap

    def __init__(self, domain: Dataflow, budget: Budget, chained: Mapping[str, str]) -> None:
        super().__init__(domain, budget)
        self.sets = domain.sets
        self.heap = ArrayHeap(self, chained)
        self.outside = ChainedOutside(self)
        self.calls = 0
        self.allows_poison = False  # whether an op has taken data for a number, yet allows poison
        self.indices: dict[Term, Int] = {}  # the induction variable for each dimension

    @contextmanager
    def at(self, site: Site) -> Iterator[None]:
        outer, self.domain.site = self.domain.site, site
        try:
            yield
        finally:
            self.domain.site = outer

    # Values

    def as_term(self, datum: Datum) -> Int:
        if datum is POISON:
            self.domain.makes_poison = True
            return self.domain.poison
        if not isinstance(datum, (int, Term)):
            raise Unsupported("a memref or a pointer as data, in a proof by dataflow")
        return datum

    def bind(self, op: Operation, results: Results) -> None:
        for value, datum in zip(op.results, _listed(results)):
            if isinstance(value.type, TensorType):
                datum = tensors.bound(self, datum, value)
            elif isinstance(datum, Grid):
                datum = Grid(datum.shape, list(map(self.as_term, datum.items)))
            elif datum is POISON and tensors.is_number(value.type):
                datum = self.as_term(datum)
            self.values[value] = datum

    def defined(self, datum: Datum, role: str) -> Int:
        number = super().defined(datum, role)
        if not self.sets.is_affine(number):
            self.domain.extend(CHECKS, f"{role} is not poison", [number])
        return number

    def is_poison(self, value: Value) -> bool:
        datum = self[value]
        self.allows_poison |= isinstance(datum, Term) and not self.sets.is_affine(datum)
        return super().is_poison(value)

    def map(self, rule: Rule, *operands: Datum) -> Datum:
        if any(isinstance(operand, View) for operand in operands):
            pairs = zip(operands, rule.sources, strict=True)
            return tensors.elementwise(
                self, rule, [vectors.as_array(self, *pair) for pair in pairs]
            )
        return super().map(rule, *operands)

    def grid(self, value: Value) -> Grid:
        return as_grid(vectors.as_lanes(self, self[value], value.type))

    def changeable(self, tensor: Value, op: Operation) -> View:
        return tensors.changeable(self, tensor, op)

    def to_buffer(self, tensor: Datum, type: MemRefType, origin: str) -> View:
        return tensors.to_buffer(self, tensor, type, origin)

    def to_tensor(self, memref: Datum) -> Datum:
        return tensors.copied(self, memref)

    # Branches

    def run_block(self, block: Block, arguments: Sequence[Datum] = ()) -> list[Datum]:
        self.values.update(zip(block.args, arguments))
        keep_to(self.budget.deadline)
        for run, op in self.program.plans.get(block) or self.program.plan(block):
            override = OVERRIDES.get(op.definition) or tensors.OVERRIDES.get(op.definition)
            try:
                action = partial(override, op, self, run) if override else partial(run, op, self)
                takes_arrays = override or op.regions or self._is_lanewise(op)
                with nullcontext() if takes_arrays else vectors.lanes_for(self, op):
                    results = self.in_all_cases(action, may_test_data=bool(op.regions))
                self.bind(op, results)
            except Stop as stop:
                raise stop.at(op) from None
        return self.all(block.last.operands) if block.last else []

    def _is_lanewise(self, op: Operation) -> bool:
        has_vectors = any(isinstance(type, VectorType) for type in op.operand_types)
        return not has_vectors or (
            RUN.of(op) is None
            and bool(lane_rules(op))
            and element_type(op.operand_types[0]) is not INDEX
        )

    def run_region(self, region: Region, arguments: Sequence[Datum] = ()) -> list[Datum]:
        return branches.run_region(self, region, arguments)

    def call(self, function: FunctionLike, arguments: Sequence[Datum]) -> list[Datum]:
        if self.calls > _MOST_CALLS or (self.calls and "llvm.noalias" in str(function.arg_attrs)):
            raise Unsupported("such a call in a proof by dataflow")
        self.calls += 1
        results = super().call(function, arguments)
        self.calls -= 1
        return results

    def in_all_cases(self, action: Callable[[], Results], may_test_data: bool) -> list[Datum]:
        """Where `action` asks for the truth of a term, runs it again for each answer."""
        statements, cases = self.domain.graph.statements, 0

        def attempt() -> list[Datum]:
            nonlocal cases
            recorded, values, calls = len(statements), self.values, self.calls
            try:
                return _listed(action())
            except Fork as fork:
                del statements[recorded:]
                condition, cases = fork.condition, cases + 1
            if cases > _MOST_CASES or values is not self.values or calls != self.calls:
                raise Unsupported("an op with so many cases, in a proof by dataflow")
            if not (may_test_data or self.sets.is_affine(condition)):
                raise Unsupported(
                    "a mask or a position that depends on data, in a proof by dataflow"
                )
            sites, sides = [self._where(condition, truth) for truth in (True, False)], []
            for site in sites:
                with self.at(site):
                    sides.append(attempt())
            return [self._merged(condition, sites, a, b) for a, b in zip(*sides, strict=True)]

        return attempt()

    def _where(self, condition: Term, truth: bool) -> Site:
        site = self.domain.site
        if not self.sets.is_affine(condition):
            return site._replace(guards=(*site.guards, (condition, truth)))
        if not self.sets.is_in_scope(condition, site):
            raise Unsupported("a condition that is used outside its loop")
        domain = site.domain.intersect(self.sets.where(condition, truth, site.depth))
        return site._replace(domain=domain.coalesce())

    def _merged(self, condition: Term, sites: list[Site], a: Datum, b: Datum) -> Datum:
        if a is b:
            return a
        if isinstance(a, Grid) and isinstance(b, Grid) and a.shape == b.shape:
            lanes = zip(a.items, b.items)
            return Grid(
                a.shape, [self.as_term(self._merged(condition, sites, *pair)) for pair in lanes]
            )
        if isinstance(view := a if isinstance(a, View) else b, View):
            arrays = []
            for site, datum in zip(sites, (a, b)):
                with self.at(site):
                    arrays.append(as_view(vectors.as_array(self, datum, view.element)))
            return tensors.merged(self, condition, sites, *arrays)
        return self.domain.select(condition, self.as_term(a), self.as_term(b))

    # Loops

    def count(self, lower: Int, upper: Int, step: Int = 1) -> Iterator[Int]:
        if not isinstance(span := upper - lower, int) or span > _MOST_COUNTED:
            raise Unsupported("this op on a large or dynamic shape, in a proof by dataflow")
        return super().count(lower, upper, step)

    def for_each(
        self, op: Operation | None, sizes: Sequence[Int], body: Callable[[list[Int]], None]
    ) -> None:
        site = self.nested([(0, size, 1) for size in sizes])
        if not site.domain.is_empty():
            with self.at(site):
                body(list(site.variables[site.depth - len(sizes) :]))

    def nested(self, ranges: Sequence[Sequence[Int]]) -> Site:
        """The site within more loops."""
        site = self.domain.site
        for lower, upper, step in ranges:
            if isinstance(step, Term) or step < 1:
                raise Unsupported("a loop whose step is not a positive constant")
            site, index = self._inside(site, lower, upper, step)
            self.indices[site.variables[-1]] = index
        return site

    def _inside(self, site: Site, lower: Int, upper: Int, step: int) -> tuple[Site, Int]:
        """Where it can, the new dimension counts iterations: isl is quicker without strides."""
        sets, (low, high) = self.sets, (t.bounds(lower)[0], t.bounds(upper)[1])
        first: Int
        is_on_step: Int
        if step > 1 and is_linear(lower):
            variable = sets.variable("k", site.depth, 0, max((high - 1 - low) // step, 1))
            first, index, is_on_step = 0, lower + variable * step, True
        else:
            variable = sets.variable("i", site.depth, low, max(high - 1, low + 1))
            first, index, is_on_step = lower, variable, (variable - lower) % step == 0
        domain = site.domain.add_dims(isl.dim_type.set, 1)
        for condition in (
            negation(sets.less(variable, first)),
            sets.less(index, upper),
            is_on_step,
        ):
            domain = domain.intersect(sets.where(condition, True, site.depth + 1))
        variables, positions = (
            (*site.variables, variable),
            (*site.positions, self.domain.graph.tick()),
        )
        return site._replace(
            domain=domain.coalesce(), variables=variables, positions=positions
        ), index

    def run_loop(self, loop: Loop, carried: list[Datum], may_wrap: bool = False) -> list[Datum]:
        """If the induction variable `may_wrap`, BEFORE is not undefined where it would."""
        for lower, upper, _ in loop.ranges if not may_wrap else ():
            self.promise(NON_EMPTY, lower < upper)
        holders = [
            self._hold(datum, type, loop.op)
            for datum, type in zip(carried, loop.types, strict=True)
        ]
        self._check_ranges(loop, may_wrap)
        outer = self.domain.site
        site = self.nested(loop.ranges)
        if site.domain.is_empty():
            return [holder.get() for holder in holders]
        if loop.is_parallel:
            site = site._replace(parallel=(*site.parallel, range(outer.depth, site.depth)))
        with self.at(site):
            state = [holder.get() for holder in holders]
            tensors.hand_to_body(loop, state)
            results = loop.body([self.indices[k] for k in site.variables[outer.depth :]], state)
            for holder, datum in [
                (h, h.kept(datum)) for h, datum in zip(holders, results, strict=True)
            ]:
                holder.set(datum)
        return [holder.get() for holder in holders]

    def _check_ranges(self, loop: Loop, may_wrap: bool) -> None:
        for count, (lower, upper, step) in enumerate(loop.ranges):
            span, end = t.bounds(upper - lower)[1], t.bounds(upper + step)[1]
            if span <= LARGEST and end <= loop.greatest and isinstance(step, int):
                continue
            with self.at(self.nested(loop.ranges[:count])):
                if not self.program.is_rewritten:
                    self.domain.assume(upper - lower <= LARGEST * step)
            site = self.nested(loop.ranges[: count + 1])
            with self.at(site):
                fits = self.indices[site.variables[-1]] + step <= loop.greatest
                if may_wrap:
                    self.domain.prove(fits, "an induction variable may wrap")
                    continue
                if loop.is_index:
                    self.promise(NO_OVERFLOW, fits)
                self.require(fits, "the induction variable overflows")

    def _hold(self, datum: Datum, type: Type, op: Operation) -> Carried:
        if isinstance(type, TensorType):
            return CarriedTensor(self, tensors.taken_by(self, datum, op))
        if isinstance(type, VectorType) and isinstance(datum, View):
            return CarriedTensor(self, tensors.copied(self, datum))
        if isinstance(datum, (int, Term, Grid)):
            return CarriedLanes(self, datum, type)
        return Carried(datum)


def _listed(results: Results) -> list[Datum]:
    return list(results) if isinstance(results, Sequence) else [] if results is None else [results]
