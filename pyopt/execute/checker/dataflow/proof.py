"""Builds the graphs of both versions, and compares all that they leave behind."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import combinations
from typing import Final, NamedTuple

import islpy as isl

from pyopt.execute.checker.comparison import Comparison
from pyopt.execute.checker.dataflow import vectors
from pyopt.execute.checker.dataflow.domain import CHECKS, Dataflow
from pyopt.execute.checker.dataflow.heap import NeedsChain, array_of, is_whole
from pyopt.execute.checker.dataflow.integer_sets import IntegerSets, Mismatch
from pyopt.execute.checker.dataflow.machine import DataflowMachine
from pyopt.execute.checker.dataflow.matching import Matcher
from pyopt.execute.checker.dataflow.parameters import Parameters, Sizes
from pyopt.execute.interpreter import calling
from pyopt.execute.interpreter.budget import (
    OUT_OF_TIME,
    Budget,
    clock,
    counting_children,
    resume_clock,
)
from pyopt.execute.interpreter.cases import Fork
from pyopt.execute.interpreter.memory import HEAP, View
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.stops import Stop, Unsupported
from pyopt.execute.interpreter.terms import Int, Table, Term
from pyopt.execute.interpreter.values import Datum, scalars_of
from pyopt.execute.native.process import in_child
from pyopt.ir.types import MemRefType, Type
from pyopt.rewrite.context import NotApplicable
from pyopt.syntax.limits import room_to_recurse

_GRACE: Final = 0.1  # seconds in which the proof may notice for itself that its time is up


class DataflowProof(NamedTuple):
    """Unless it `is_complete`, the `candidates` are the least sizes at which the two may differ."""

    is_complete: bool = False
    obstacle: str = ""
    candidates: Sequence[Sizes] = ()


def prove_by_dataflow(
    comparison: Comparison, deadline: float, progress: Callable[[], None]
) -> DataflowProof:
    """In a child process, since nothing else can end one long call of isl."""
    seconds, start = deadline - clock(), clock()

    def work() -> DataflowProof:
        resume_clock(start)
        try:
            return _prove(comparison, deadline, progress)
        except (isl.Error, NotApplicable, RecursionError):
            return DataflowProof(obstacle="its dataflow is too complex")

    try:
        with room_to_recurse(), counting_children():
            return in_child(work, seconds + _GRACE)
    except Stop:
        return DataflowProof(obstacle=OUT_OF_TIME)


def _prove(comparison: Comparison, deadline: float, progress: Callable[[], None]) -> DataflowProof:
    chained: dict[str, str] = {}
    while True:
        attempt = _Attempt(comparison, chained, deadline, progress)
        try:
            attempt.run()
        except NeedsChain as need:
            chained = attempt.parameters.chained_with(chained, need.args[0])
            continue
        except Mismatch as mismatch:
            return DataflowProof(
                False, str(mismatch), attempt.parameters.least(mismatch.parameters)
            )
        except Stop as stop:
            return DataflowProof(obstacle=str(stop))
        except Fork:
            return DataflowProof(obstacle="it has a case that a proof by dataflow does not follow")
        return DataflowProof(is_complete=True)


class _Run(NamedTuple):
    machine: DataflowMachine
    shared: dict[str, View]  # the arguments and globals, by the names of their arrays
    results: list[Datum]


class _Attempt:
    def __init__(
        self,
        comparison: Comparison,
        chained: dict[str, str],
        deadline: float,
        progress: Callable[[], None],
    ) -> None:
        self.comparison = comparison
        self.deadline = deadline
        self.progress = progress
        self.sets = IntegerSets(Table(bool, deadline))
        self.parameters = Parameters(comparison, self.sets)
        self.chained = self.parameters.always_chained() | chained

    def run(self) -> None:
        before = self._run(self.comparison.before)
        if self.sets.defined.is_empty():
            raise Unsupported("a function that is never defined")
        after = self._run(self.comparison.after)
        self._require_apart([before, after])
        after.machine.domain.graph.require_no_race()
        matcher = Matcher(before.machine.domain.graph, after.machine.domain.graph, self.progress)
        for old, new, pairs in self._results(before, after):
            matcher.match(old, new, pairs)
        matcher.finish()

    def _run(self, program: Program) -> _Run:
        domain = Dataflow(program, self.sets, self.deadline)
        self.sets.table.decide = domain.decide
        machine = DataflowMachine(domain, Budget(deadline=self.deadline), self.chained)
        arguments, shared = self.parameters.lay_out(machine)
        results = calling.call_as(program.signature, program.function, arguments, machine)
        pairs = zip(results, program.signature.results, strict=True)
        return _Run(machine, shared, [vectors.as_lanes(machine, *pair) for pair in pairs])

    def _require_apart(self, runs: list[_Run]) -> None:
        """An array that is written is chained with any that is accessed and may overlap it."""
        accessed = {name for run in runs for name in run.machine.heap.accessed}
        written = {
            name for run in runs for name, writes in run.machine.heap.accessed.items() if writes
        }
        for a, b in combinations(sorted(accessed), 2):
            are_chained = a in self.chained and self.chained[a] == self.chained.get(b)
            if {a, b} & written and not are_chained and self.parameters.may_overlap(a, b):
                raise NeedsChain(a)

    def _results(self, before: _Run, after: _Run) -> Iterator[tuple[Int, Int, isl.Map]]:
        """Terms of each version that must be equal, with the pairs of instances."""
        domains, once = (
            [before.machine.domain, after.machine.domain],
            self.sets.universe(0).identity(),
        )
        names = {
            name
            for domain in domains
            for name in domain.chains
            if not name.startswith("allocation")
        }
        if CHECKS not in domains[1].chains:
            names.discard(CHECKS)
        elif before.machine.allows_poison and domains[0].makes_poison:
            # Not all of BEFORE's checks are then sure to hold, so they do not vouch for AFTER's.
            raise Unsupported("an index that may be poison, in a proof by dataflow")
        for name in sorted(names):
            old, new = (domain.read(domain.chain(name), []) for domain in domains)
            yield old, new, once
        for name in sorted(before.shared.keys() & after.shared.keys() - self.chained.keys()):
            views = [before.shared[name], after.shared[name]]
            cells = [
                domain.graph.access(write).range()
                for domain, view in zip(domains, views)
                for write in domain.graph.writes(array_of(view))
            ]
            if cells:
                yield self._contents(
                    [before, after], views, reduce(isl.Set.union, cells).coalesce()
                )
        types = self.comparison.before.signature.results
        for first, second, type in zip(before.results, after.results, types, strict=True):
            if isinstance(first, View) and isinstance(second, View):
                yield from self._shaped_result([before, after], [first, second], type)
                continue
            for a, b in zip(scalars_of(first), scalars_of(second), strict=True):
                yield before.machine.as_term(a), after.machine.as_term(b), once

    def _shaped_result(
        self, runs: list[_Run], views: list[View], type: Type
    ) -> Iterator[tuple[Int, Int, isl.Map]]:
        if isinstance(type, MemRefType):
            if views[0].allocation.store.alignment > views[1].allocation.store.alignment:
                raise Unsupported("a result that is less aligned than it was")
            for run, view in zip(runs, views):
                array, lifetime = array_of(view), view.allocation.lifetime
                is_new = (
                    lifetime.origin == HEAP
                    and not lifetime.is_over
                    and array.name not in self.chained
                )
                count = sum([isinstance(r, View) and array_of(r) is array for r in run.results])
                is_dense = type.has_rank and type.layout is None
                if not (
                    is_new and is_whole(view) and count == 1 and is_dense and array.site.depth == 0
                ):
                    raise Unsupported("such a memref as a result, in a proof by dataflow")
        for a, b in zip(views[0].sizes, views[1].sizes, strict=True):
            yield a, b, self.sets.universe(0).identity()
        yield self._contents(
            runs, views, runs[0].machine.nested([(0, n, 1) for n in views[0].sizes]).domain
        )

    def _contents(
        self, runs: list[_Run], views: list[View], cells: isl.Set
    ) -> tuple[Int, Int, isl.Map]:
        """A read of each of the `cells`, after all else."""
        reads: list[Term] = []
        for run, view in zip(runs, views):
            site = run.machine.nested([(0, 1 << 64, 1)] * len(view.sizes))._replace(domain=cells)
            with run.machine.at(site):
                reads.append(run.machine.domain.read(array_of(view), site.variables))
        return reads[0], reads[1], cells.identity()
