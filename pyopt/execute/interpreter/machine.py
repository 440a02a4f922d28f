"""The evaluator. It runs a function in a `Domain`, and knows nothing of any one op."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from math import prod
from typing import Final, NamedTuple, TypeVar

from pyopt.dialects.common.semantics import Poison, Undefined
from pyopt.dialects.common.trip_count import trip_count
from pyopt.execute.interpreter import access, calling
from pyopt.execute.interpreter.budget import Budget, keep_to
from pyopt.execute.interpreter.conflicts import RaceWatcher
from pyopt.execute.interpreter.domain import Domain
from pyopt.execute.interpreter.heap import Heap
from pyopt.execute.interpreter.memory import View
from pyopt.execute.interpreter.outcomes import Outcome, observed
from pyopt.execute.interpreter.outside import Outside
from pyopt.execute.interpreter.program import SUCCESSOR, Results
from pyopt.execute.interpreter.ranges import ARGUMENTS, RESULTS, within_ranges
from pyopt.execute.interpreter.rules import Rule
from pyopt.execute.interpreter.stops import (
    OutOfBudget,
    PoisonUsed,
    RuledOut,
    Stop,
    UndefinedBehavior,
    Unsupported,
)
from pyopt.execute.interpreter.terms import Int, Term, all_of
from pyopt.execute.interpreter.values import (
    POISON,
    Datum,
    Grid,
    Scalar,
    as_grid,
    as_scalar,
    defined,
)
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.interfaces import BranchLike, FunctionLike
from pyopt.ir.types import MemRefType, Type
from pyopt.rewrite.context import NO_OVERFLOW, NON_EMPTY
from pyopt.syntax.limits import room_to_recurse

__all__ = ["Budget", "Loop", "Machine"]

T = TypeVar("T")

_STEPS_BETWEEN_CLOCKS: Final = 2000


class Loop(NamedTuple):
    """A nest of (lower, upper, step), none of which may step past `greatest`.

    `body(point, carried)` runs one iteration, and returns what the next one carries.
    """

    op: Operation
    ranges: Sequence[Sequence[Int]]
    body: Callable[[list[Int], list[Datum]], list[Datum]]
    greatest: int = 2**63 - 1
    is_parallel: bool = False
    is_index: bool = True  # whether the induction variables are
    carried_types: Sequence[Type] | None = None  # unless they are those of the op's results

    @property
    def types(self) -> Sequence[Type]:
        return self.op.result_types if self.carried_types is None else self.carried_types


class Machine:
    def __init__(self, domain: Domain, budget: Budget, runs_backward: bool = False) -> None:
        self.domain = domain
        self.program = domain.program
        self.budget = budget
        self.runs_backward = runs_backward  # in parallel loops
        self.values: dict[Value, Datum] = {}
        self.outcome = Outcome(domain.outside)
        self.outcome.shows_races = self.program.is_rewritten
        self.heap = Heap(self)
        self.outside = Outside(self)
        self.is_reducing = False  # in a parallel loop, which leaves the order open
        self.steps = 0
        self.checkpoint = 0
        self.elements = 0  # in the grids among the values

    def run(self) -> Outcome:
        function, outcome = self.program.function, self.outcome
        try:
            with room_to_recurse():
                self._run_function()
        except Stop as stop:
            outcome.stop = stop.at(function).with_traceback(None)  # which would keep the run alive
            stop.__context__ = None
        except RecursionError:
            outcome.stop = OutOfBudget("calls nest too deeply").at(function)
        outcome.steps = self.steps
        outcome.uses_poison |= isinstance(outcome.stop, PoisonUsed)
        outcome.has_uninitialized = self.domain.has_uninitialized
        outcome.has_open_result = self.domain.has_open_result
        del self.heap, self.outside  # cycles, and the commands run without a collector
        return outcome

    def _run_function(self) -> None:
        program, outcome, arguments = self.program, self.outcome, self.domain.arguments()
        views = {i: datum for i, datum in enumerate(arguments) if isinstance(datum, View)}
        self.outside.hidden = {
            views[i].allocation.store.root.name for i in program.exclusive if i in views
        }
        outcome.initial = self.outside.snapshot(self.domain.outside.values())
        results = calling.call_as(program.signature, program.function, arguments, self)
        outcome.results = list(map(observed, results, program.signature.results))
        self.outside.escape(results)
        outcome.freed = {i for i, view in views.items() if view.allocation.lifetime.is_over}

    # Values

    def __getitem__(self, value: Value) -> Datum:
        return self.values[value]

    def all(self, values: Iterable[Value]) -> list[Datum]:
        held = self.values
        return [held[value] for value in values]

    def scalar(self, value: Value) -> Scalar:
        return as_scalar(self.values[value])

    def scalars(self, values: Iterable[Value]) -> list[Scalar]:
        held = self.values
        return [as_scalar(held[value]) for value in values]

    def grid(self, value: Value) -> Grid:
        """A vector, or a tensor that must not be poison as a whole."""
        return as_grid(self.values[value])

    def changeable(self, tensor: Value, op: Operation) -> Grid | View:
        """A copy of one of the op's operands, to write its result into."""
        return access.copy_of(self, tensor)

    def to_buffer(self, tensor: Datum, type: MemRefType, origin: str) -> View:
        return access.buffer_with(self, as_grid(tensor), type, origin)

    def to_tensor(self, memref: Datum) -> Datum:
        return access.contents_of(self, access.as_view(memref))

    def number(self, value: Value | int, role: str = "an index") -> Int:
        """An integer that must not be poison."""
        return value if isinstance(value, int) else self.defined(self.values[value], role)

    def defined(self, datum: Datum, role: str) -> Int:
        return defined(datum, role)

    def is_poison(self, value: Value) -> bool:
        """For an op that gives poison, and is not undefined, if its operand is poison."""
        return self.values[value] is POISON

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
        numbers = [operand for operand in operands if operand is not POISON]
        if len(numbers) < len(operands):
            self.outcome.uses_poison = True
            # Poison may be any number, so dividing by it is as bad as dividing by zero.
            if not rule.is_opaque:
                self.apply(rule, *[0 if x is POISON else x for x in operands])
            return POISON
        try:
            return self.domain.apply(rule.in_any_order() if self.is_reducing else rule, numbers)
        except Poison:
            return POISON
        except Undefined as reason:
            raise UndefinedBehavior(reason) from None

    def map(self, rule: Rule, *operands: Datum) -> Datum:
        """`apply` for scalars, or for each element of grids."""
        grids = [operand for operand in operands if isinstance(operand, Grid)]
        if len(grids) < len(operands) or not grids:  # a tensor may be poison as a whole
            return POISON if grids else self.apply(rule, *map(as_scalar, operands))
        self.require(all(grid.shape == grids[0].shape for grid in grids), "the shapes differ")
        lanes = self.paced(zip(*[grid.items for grid in grids]))
        return Grid(grids[0].shape, [self.apply(rule, *scalars) for scalars in lanes])

    @property
    def is_in_parallel(self) -> bool:
        return any(isinstance(watcher, RaceWatcher) for watcher in self.heap.watchers)

    @contextmanager
    def reducing(self) -> Iterator[None]:
        outer, self.is_reducing = self.is_reducing, True
        yield
        self.is_reducing = outer

    # Control

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > self.checkpoint:
            if self.steps > self.budget.steps:
                raise self._out_of_steps()
            keep_to(self.budget.deadline)
            self.checkpoint = min(self.steps + _STEPS_BETWEEN_CLOCKS, self.budget.steps)

    def paced(self, items: Iterable[T]) -> Iterator[T]:
        """Charges a step for each item, so that even one huge op keeps to the budget."""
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
                if type(result) is int:
                    values[op.results[0]] = result
                elif result is not None:
                    self.bind(op, result)
        except Stop as stop:
            raise stop.at(op) from None
        return self.all(block.last.operands) if block.last else []

    def bind(self, op: Operation, results: Results) -> None:
        if results is None:
            return
        for value, datum in zip(
            op.results, results if isinstance(results, Sequence) else [results]
        ):
            if isinstance(datum, Grid):
                old = self.values.get(value)
                self.elements += prod(datum.shape) - (
                    prod(old.shape) if isinstance(old, Grid) else 0
                )
                if self.elements > self.budget.elements:
                    raise OutOfBudget("the run's tensors take too much memory")
            self.values[value] = datum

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
            successor, arguments = self.follow(branch)
            is_unknown = len(branch.successors) > 1 and isinstance(results[0], Term)
            if is_unknown and self.program.flow(region).is_loop_test(block):
                self.domain.note_iteration(visits[block] - 1)
            block = successor

    def follow(self, branch: Operation) -> tuple[Block, list[Datum]]:
        try:
            choose = SUCCESSOR.of(branch)
            if choose is None or not isinstance(branch, BranchLike):
                raise Unsupported(f"'{branch.name}'")
            position = choose(branch, self)
        except Stop as stop:
            raise stop.at(branch) from None
        return branch.successors[position], self.all(branch.operands_to(position))

    def call(self, function: FunctionLike, arguments: Sequence[Datum]) -> list[Datum]:
        type = function.function_type
        arguments = within_ranges(function, ARGUMENTS, arguments, type.inputs, self)
        arguments, watchers = calling.with_promises(function, arguments, self)
        caller, elements, self.values = self.values, self.elements, {}
        with self.heap.allocation_scope(), self.heap.watched_by(watchers):
            results = self.run_region(function.body, arguments)
        self.values, self.elements = caller, elements
        return within_ranges(function, RESULTS, results, type.results, self)

    def count(self, lower: Int, upper: Int, step: Int = 1) -> Iterator[Int]:
        """Like `range`, at the cost of the budget."""
        start, iteration = self.steps, 1
        while goes_on := lower < upper:
            if isinstance(goes_on, Term):
                self.domain.note_iteration(iteration)
            elif iteration == 2 and self.budget.is_impatient:
                self._give_up_if_too_long(lower, upper, step, self.steps - start)
            self.spend(1)
            yield lower
            lower, iteration = lower + step, iteration + 1

    def _give_up_if_too_long(self, lower: Int, upper: Int, step: Int, cost: int) -> None:
        if isinstance(lower, int) and isinstance(upper, int) and isinstance(step, int):
            # The first iteration of a triangular nest costs a few times the average.
            expected = trip_count(lower, upper, step) * max(cost // 3, 1)
            if self.steps + expected > self.budget.steps:
                raise self._out_of_steps()

    def for_each(
        self, op: Operation, sizes: Sequence[Int], body: Callable[[list[Int]], None]
    ) -> None:
        """Every index of a shape, in order. On tensors, `body` may change the results in place."""

        def iterate(point: list[Int], carried: list[Datum]) -> list[Datum]:
            body(point)
            return carried

        if not all_of([size > 0 for size in sizes]):
            return
        if op.results:
            for point in access.points(self, sizes):
                body(point)
        else:
            self.run_loop(Loop(op, [(0, size, 1) for size in sizes], iterate), [])

    def run_loop(self, loop: Loop, carried: list[Datum]) -> list[Datum]:
        """Returns the values that the last iteration carries."""
        for lower, upper, step in loop.ranges:
            self.require(step > 0, "the step of the loop is not positive")
            self.promise(NON_EMPTY, lower < upper)
        points: Iterable[list[Int]] = self._points(loop, loop.ranges)
        watcher = RaceWatcher(loop.op)
        if loop.is_parallel:
            self.outcome.depends_on_order = True
            points = reversed(list(points)) if self.runs_backward else points
        with self.heap.watched_by([watcher] * loop.is_parallel):
            for iteration, point in enumerate(points):
                if loop.is_parallel:
                    watcher.iterations.append(point)
                if iteration == 1:
                    self.outcome.repeated.add(loop.op)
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
        if loop.is_index:
            self.promise(NO_OVERFLOW, end <= loop.greatest)
        self.require(end <= loop.greatest, "the induction variable overflows")


def _count_visit(visits: dict[Block, int], block: Block) -> None:
    """Coming back to a block starts a new iteration, so the loops inside it count afresh."""
    while block in visits and next(reversed(visits)) is not block:
        visits.popitem()
    visits[block] = visits.get(block, 0) + 1
