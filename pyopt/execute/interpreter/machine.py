"""The evaluator. It runs a function in a `Domain`, and knows nothing of any one op."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from math import inf
from time import monotonic
from typing import Final, NamedTuple, TypeVar

from pyopt.dialects.common.semantics import Poison, Undefined
from pyopt.dialects.common.trip_count import trip_count
from pyopt.execute.interpreter.domain import Domain
from pyopt.execute.interpreter.memory import CONSTANT, HEAP, OUTSIDE, Lifetime, Store, View
from pyopt.execute.interpreter.outcomes import Event, Outcome, observed
from pyopt.execute.interpreter.program import SUCCESSOR
from pyopt.execute.interpreter.rules import Rule
from pyopt.execute.interpreter.stops import (
    OutOfBudget,
    RuledOut,
    Stop,
    UndefinedBehavior,
    Unsupported,
)
from pyopt.execute.interpreter.terms import Int, Term
from pyopt.execute.interpreter.values import POISON, Datum, Grid, Scalar, defined
from pyopt.ir.attributes import format_entries
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.interfaces import BranchLike, CallLike, FunctionLike
from pyopt.ir.types import INDEX
from pyopt.rewrite.context import NO_ALIAS, NO_OVERFLOW, NON_EMPTY
from pyopt.syntax.limits import room_to_recurse

T = TypeVar("T")

_STEPS_BETWEEN_CLOCKS: Final = 2000


class Budget(NamedTuple):
    """A step is one op, or one element of a vector op. `deadline` is by `time.monotonic`.

    An impatient run gives up as soon as a loop's first iteration shows that it will not finish.
    """

    steps: int = 10_000_000
    deadline: float = inf
    is_impatient: bool = False


class Loop(NamedTuple):
    """A nest of (lower, upper, step), none of which may step past `greatest`.

    `body(point, carried)` runs one iteration, and returns what the next one carries.
    """

    op: Operation
    ranges: Sequence[Sequence[Int]]
    body: Callable[[list[Int], list[Datum]], list[Datum]]
    greatest: int = 2**63 - 1
    is_parallel: bool = False


class Machine:
    def __init__(self, domain: Domain, budget: Budget, runs_backward: bool = False) -> None:
        self.domain = domain
        self.program = domain.program
        self.budget = budget
        self.runs_backward = runs_backward  # in parallel loops
        self.values: dict[Value, Datum] = {}
        self.outcome = Outcome(domain.outside)
        self.stack: list[Lifetime] = []  # of the innermost scope's automatic allocations
        self.hidden: set[str] = set()  # exclusive arguments that external code was not given
        self.frees = 0
        self.steps = 0
        self.checkpoint = 0

    def run(self) -> Outcome:
        function, outcome = self.program.function, self.outcome
        try:
            with room_to_recurse():
                arguments = self.domain.arguments()
                views = [arguments[position] for position in self.program.exclusive]
                self.hidden = {v.allocation.store.root.name for v in views if isinstance(v, View)}
                outcome.initial = self.snapshot(self.domain.outside.values())
                results = self.call(function, arguments)
            outcome.results = list(map(observed, results, function.function_type.results))
            self._escape(results)
            views = [(i, datum) for i, datum in enumerate(arguments) if isinstance(datum, View)]
            outcome.freed = {i for i, view in views if view.allocation.lifetime.is_over}
        except Stop as stop:
            outcome.stop = stop.at(function).with_traceback(None)  # which would keep the run alive
        except RecursionError:
            outcome.stop = OutOfBudget("calls nest too deeply").at(function)
        outcome.steps = self.steps
        return outcome

    # Values

    def __getitem__(self, value: Value) -> Datum:
        return self.values[value]

    def all(self, values: Iterable[Value]) -> list[Datum]:
        held = self.values
        return [held[value] for value in values]

    def number(self, value: Value | int, role: str = "an index") -> Int:
        """An integer that must not be poison."""
        return value if isinstance(value, int) else defined(self.values[value], role)

    def numbers(self, values: Iterable[Value | int], role: str = "an index") -> list[Int]:
        return [self.number(value, role) for value in values]

    def require(self, condition: Int, otherwise: str) -> None:
        if condition is not True and not self.domain.holds(condition):
            raise UndefinedBehavior(otherwise)

    def promise(self, assumption: str, condition: Int) -> None:
        """Leaves out the inputs that break an assumption, if the user has made it."""
        if self.assumes(assumption) and not self.domain.assume(condition):
            raise RuledOut(f"the run breaks --assume={assumption}")

    def assumes(self, assumption: str) -> bool:
        return assumption in self.program.assumptions

    def apply(self, rule: Rule, *operands: Scalar) -> Scalar:
        for operand in operands:
            if operand is POISON:
                # Poison may be any number, so dividing by it is as bad as dividing by zero.
                if not rule.is_opaque:
                    self.apply(rule, *[0 if x is POISON else x for x in operands])
                return POISON
        try:
            return self.domain.apply(rule, operands)
        except Poison:
            return POISON
        except Undefined as reason:
            raise UndefinedBehavior(reason) from None

    def map(self, rule: Rule, *operands: Datum) -> Datum:
        """`apply` for scalars, or for each element of grids."""
        first = operands[0]
        if not all(isinstance(operand, Grid) for operand in operands):
            return self.apply(rule, *operands)
        self.require(all(grid.shape == first.shape for grid in operands), "the shapes differ")
        lanes = self.paced(zip(*[grid.items for grid in operands]))
        return Grid(first.shape, [self.apply(rule, *scalars) for scalars in lanes])

    # Control

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > self.checkpoint:
            if self.steps > self.budget.steps:
                raise self._out_of_steps()
            if monotonic() > self.budget.deadline:
                raise OutOfBudget("the time is up")
            self.checkpoint = min(self.steps + _STEPS_BETWEEN_CLOCKS, self.budget.steps)

    def paced(self, items: Iterable[T]) -> Iterator[T]:
        """At a step each, so that even one huge op keeps to the budget."""
        for item in items:
            self.spend(1)
            yield item

    def _out_of_steps(self) -> OutOfBudget:
        return OutOfBudget(f"the run takes more than {self.budget.steps} steps")

    def run_block(self, block: Block, arguments: Sequence[Datum] = ()) -> list[Datum]:
        """Returns the operands of the terminator."""
        values = self.values
        values.update(zip(block.args, arguments))
        plan = self.program.plans.get(block) or self.program.plan(block)
        self.spend(len(plan) + 1)
        try:
            for run, op in plan:
                result = run(op, self)
                if type(result) is list:
                    values.update(zip(op.results, result))
                elif result is not None:
                    values[op.results[0]] = result
        except Stop as stop:
            raise stop.at(op) from None
        return self.all(block.last.operands) if block.last else []

    def run_region(self, region: Region, arguments: Sequence[Datum] = ()) -> list[Datum]:
        """Follows branches to a block that leaves the region."""
        block = region.entry
        visits: dict[Block, int] = {}
        while True:
            results = self.run_block(block, arguments)
            branch = block.terminator
            if not branch.definition.is_registered:
                raise Unsupported(f"the terminator '{branch.name}'").at(branch)
            if not branch.successors:
                return results
            _count_visit(visits, block)
            iterations = visits[block] - 1
            block, arguments = self._follow(branch)
            if len(branch.successors) > 1 and isinstance(results[0], Term):
                self.domain.note_iteration(iterations)

    def _follow(self, branch: Operation) -> tuple[Block, list[Datum]]:
        try:
            choose = SUCCESSOR.of(branch)
            if choose is None or not isinstance(branch, BranchLike):
                raise Unsupported(f"'{branch.name}'")
            position = choose(branch, self)
        except Stop as stop:
            raise stop.at(branch) from None
        return branch.successors[position], self.all(branch.operands_to(position))

    def call(self, function: FunctionLike, arguments: Sequence[Datum]) -> list[Datum]:
        caller, self.values = self.values, {}
        with self.allocation_scope():
            results = self.run_region(function.body, arguments)
        self.values = caller
        return results

    @contextmanager
    def allocation_scope(self) -> Iterator[None]:
        outer, self.stack = self.stack, []
        yield
        for lifetime in self.stack:
            lifetime.is_over = True
        self.stack = outer

    def free(self, lifetime: Lifetime) -> None:
        self.require(lifetime.origin in (HEAP, OUTSIDE), "the memory is not on the heap")
        self.require(not lifetime.is_over, "the memory is freed twice")
        lifetime.is_over = True
        self.frees += 1

    def count(self, lower: Int, upper: Int, step: Int = 1) -> Iterator[Int]:
        """Like `range`, at the cost of the budget."""
        start, iteration = self.steps, 1
        while goes_on := lower < upper:
            if isinstance(goes_on, Term):
                self.domain.note_iteration(iteration)
            elif iteration == 2 and self.budget.is_impatient:
                self._foresee(lower, upper, step, self.steps - start)
            self.spend(1)
            yield lower
            lower, iteration = lower + step, iteration + 1

    def _foresee(self, lower: Int, upper: Int, step: Int, cost: int) -> None:
        if isinstance(lower, int) and isinstance(upper, int) and isinstance(step, int):
            # The first iteration of a triangular nest costs a few times the average.
            expected = trip_count(lower, upper, step) * max(cost // 3, 1)
            if self.steps + expected > self.budget.steps:
                raise self._out_of_steps()

    def run_loop(self, loop: Loop, carried: list[Datum]) -> list[Datum]:
        """Returns the values that the last iteration carries."""
        for lower, upper, step in loop.ranges:
            self.require(step > 0, "the step of the loop is not positive")
            self.promise(NON_EMPTY, lower < upper)
        points: Iterable[list[Int]] = self._points(loop, loop.ranges)
        if loop.is_parallel:
            self.outcome.depends_on_order = True
            points = reversed(list(points)) if self.runs_backward else points
        for point in points:
            carried = loop.body(point, carried)
        return carried

    def _points(self, loop: Loop, ranges: Sequence[Sequence[Int]]) -> Iterator[list[Int]]:
        if not ranges:
            yield []
            return
        (lower, upper, step), *inner = ranges
        end = lower
        for value in self.count(lower, upper, step):
            for rest in self._points(loop, inner) if inner else ([],):
                yield [value, *rest]
            end = value + step
        if loop.op.regions[0].entry.args[0].type is INDEX:
            self.promise(NO_OVERFLOW, end <= loop.greatest)
        self.require(end <= loop.greatest, "the induction variable overflows")

    # The outside world

    def record(self, op: Operation, what: str, operands: Sequence[Value] = ()) -> Event:
        """Add to the trace something that the outside sees."""
        event = Event(op, what, [observed(self[operand], operand.type) for operand in operands], {})
        self.outcome.trace.append(event)
        return event

    def call_outside(self, op: Operation, name: str, operands: Sequence[Value]) -> list[Datum]:
        """External code reads all the memory that it can reach, and then writes to all of it."""
        is_call = isinstance(op, CallLike)
        attrs = "" if is_call or not op.attrs else format_entries(sorted(op.attrs.items()), str)
        given = self._escape(self.all(operands))
        is_confined = not is_call and self.assumes(NO_ALIAS)
        reachable = [s for name, s in self.domain.outside.items() if name not in self.hidden]
        stores = given if is_confined else reachable
        self.record(op, name + attrs, operands).memory.update(self.snapshot(stores))
        event = len(self.outcome.trace)
        for store in stores:
            self.domain.scramble(store, event)
        return [self.domain.external_result(r.type, event, r.index) for r in op.results]

    def _escape(self, data: Sequence[Datum]) -> list[Store]:
        """The outside now knows these values. Returns the stores that it may write through them."""
        allocations = [datum.allocation for datum in data if isinstance(datum, View)]
        stores = [a.store.root for a in allocations if a.lifetime.origin != CONSTANT]
        for store in stores:
            self.hidden.discard(store.name)
            if not store.name:
                self.domain.expose(store, f"%new{self.outcome.escapes}")
                self.outcome.escapes += 1
        return stores

    def snapshot(self, stores: Iterable[Store]) -> dict[str, Store]:
        copies = {store.name: store.copy() for store in stores}
        self.spend(sum([len(store.cells) for store in copies.values()]) // 32)
        return copies


def _count_visit(visits: dict[Block, int], block: Block) -> None:
    """Coming back to a block starts a new iteration, so the loops inside it count afresh."""
    while block in visits and next(reversed(visits)) is not block:
        visits.popitem()
    visits[block] = visits.get(block, 0) + 1
