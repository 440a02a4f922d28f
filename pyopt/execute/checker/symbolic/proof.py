"""Proves that two versions of a function agree, or finds an input on which they do not.

Each path runs BEFORE and then AFTER, and asks whether they can differ. The bound on BEFORE's loops
rises one iteration at a time, so that a timeout still leaves a bounded proof.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import Final, NamedTuple

from pyopt.execute.checker.comparison import Comparison, Finding, Trial, budget_after
from pyopt.execute.checker.promises import is_parallel_loop
from pyopt.execute.checker.symbolic.domain import Symbolic
from pyopt.execute.checker.symbolic.induction import InductiveMachine, loop_heights
from pyopt.execute.checker.symbolic.paths import Explorer, Postponed
from pyopt.execute.checker.symbolic.solver import Solver, Unsettled
from pyopt.execute.checker.symbolic.unknowns import Unknowns
from pyopt.execute.interpreter.budget import OUT_OF_TIME, Budget, clock
from pyopt.execute.interpreter.inputs import Inputs
from pyopt.execute.interpreter.machine import Machine
from pyopt.execute.interpreter.outcomes import differences
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.stops import OutOfBudget, RuledOut, Stop, Unsupported
from pyopt.execute.interpreter.terms import Int, any_of
from pyopt.ir.types import TensorType

_MOST_OBSTACLES: Final = 6  # after the first there is no proof, but maybe a counterexample
_MOST_INNER_ITERATIONS: Final = 64  # of a loop whose bounds depend on an outer induction variable
_UNINITIALIZED: Final = "BEFORE computes with uninitialized memory"


class Proof(NamedTuple):
    """Unless it `is_complete`, it covers loops of up to `iterations`; 0 if it covers nothing."""

    is_complete: bool = False
    iterations: int = 0
    obstacle: str = ""
    counterexample: Trial | None = None


def prove(
    comparison: Comparison, iterations: int, budget: Budget, progress: Callable[[], None]
) -> Proof:
    return _attempt(comparison, Machine, iterations, budget, progress)


def _attempt(
    comparison: Comparison,
    machine: Callable[[Symbolic, Budget], Machine],
    iterations: int,
    budget: Budget,
    progress: Callable[[], None],
) -> Proof:
    """Models uninitialized memory as poison, or as unknown values if BEFORE computes with it."""
    for is_filled in (False, True):
        with (
            Solver(budget.deadline) as solver,
            closing(_Prover(comparison, machine, solver, budget, progress)) as prover,
        ):
            prover.is_filled = is_filled
            proof = prover.run(iterations)
        if proof.counterexample or _UNINITIALIZED not in prover.obstacles:
            break
    return proof


def prove_by_induction(
    comparison: Comparison, unrolls: bool, budget: Budget, progress: Callable[[], None]
) -> bool:
    """For loops of any length, if both versions have the same ones. Failing shows nothing.

    If it `unrolls`, it tries again with one more level of the inner loops run in full each time.
    """
    inputs = comparison.before.signature.inputs
    if any(isinstance(type, TensorType) and not type.is_static for type in inputs):
        return False  # dynamic tensor sizes are enumerated, so only up to a bound
    heights = loop_heights(comparison.ops)
    for levels in range(max(heights.values(), default=0) + 1 if unrolls else 1):
        machine = partial(InductiveMachine, {op for op in heights if heights[op] < levels})
        iterations = _MOST_INNER_ITERATIONS if levels else 1
        if _attempt(comparison, machine, iterations, budget, progress).is_complete:
            return True
    return False


class _Prover:
    def __init__(
        self,
        comparison: Comparison,
        machine: Callable[[Symbolic, Budget], Machine],
        solver: Solver,
        budget: Budget,
        progress: Callable[[], None],
    ) -> None:
        self.machine = machine
        self.finds_inputs = machine is Machine  # the state at an arbitrary iteration is no input
        # Order may matter without a race: an iteration may free, abort or read a shared output.
        self.tries_both_orders = self.finds_inputs and any(
            map(is_parallel_loop, comparison.after.ops)
        )
        self.comparison = comparison
        self.budget = budget
        self.progress = progress
        self.solver = solver
        self.is_filled = False
        self.explorer = Explorer(self.solver)
        self.obstacles: list[str] = []
        self.counterexample: Trial | None = None
        self.is_ever_defined = False  # a proof about no input at all would mislead

    def close(self) -> None:
        self.explorer.table.terms.clear()  # they all refer to the table

    def run(self, most_iterations: int) -> Proof:
        explorer, covered = self.explorer, 0
        while self._explore():
            if self.is_ever_defined and not self.obstacles:
                if not explorer.beyond:
                    return Proof(is_complete=True)
                covered = explorer.bound
            if not explorer.beyond or explorer.bound == most_iterations:
                break
            explorer.raise_bound()
        obstacle = self.obstacles[0] if self.obstacles else "no short run of BEFORE is defined"
        return Proof(False, covered, obstacle, self.counterexample)

    def _explore(self) -> bool:
        """Follows the pending paths; False if there is no point in going on."""
        while self.explorer.pending:
            if clock() > self.budget.deadline:
                self.obstacles.append(OUT_OF_TIME)
                return False
            self.progress()
            self.explorer.start_next()
            try:
                self._follow_path()
            except Postponed:
                continue
            except Unsettled:
                is_late = clock() > self.budget.deadline
                self.obstacles.append(OUT_OF_TIME if is_late else "the solver gave no answer")
            except Stop as stop:
                self.obstacles.append(str(stop))
            if self.counterexample or _UNINITIALIZED in self.obstacles:
                return False
            if len(self.obstacles) > _MOST_OBSTACLES * self.finds_inputs:
                return False
        return True

    def _follow_path(self) -> None:
        unknowns = Unknowns(self.comparison, self.explorer)
        is_backward = self.tries_both_orders and bool(
            self.explorer.table.variable("backward", 0, 1)
        )
        first = self._run(self.comparison.before, unknowns, self.budget, is_backward)
        before = first.outcome
        if before.may_use_uninitialized:
            self.obstacles.append(_UNINITIALIZED)
            return
        if before.is_undefined:
            return
        second = self._run(
            self.comparison.after, unknowns, budget_after(before, self.budget.deadline), is_backward
        )
        after = second.outcome
        if isinstance(after.stop, RuledOut):
            return
        differ = any_of([found.condition for found in differences(before, after)])
        if isinstance(first, InductiveMachine) and isinstance(second, InductiveMachine):
            differ |= second.footprint.may_add_races_to(first.footprint)
        path = self.explorer.conditions
        if self.solver.solve([*path, differ]) is None:
            self.is_ever_defined = self.is_ever_defined or self.solver.solve(path) is not None
            return
        for inputs in self._candidates(unknowns, [*path, differ]) if self.finds_inputs else ():
            trial = self.comparison.try_input(inputs, self.budget)
            if trial.finding is Finding.DIFFERENT:
                self.counterexample = trial
                return
        self.obstacles.append("it rests on facts about floats or external code")

    def _run(
        self, program: Program, unknowns: Unknowns, budget: Budget, is_backward: bool
    ) -> Machine:
        machine = self.machine(Symbolic(program, unknowns, self.is_filled), budget)
        machine.runs_backward = is_backward
        stop = machine.run().stop
        if isinstance(stop, (OutOfBudget, Unsupported)):
            raise stop
        return machine

    def _candidates(self, unknowns: Unknowns, conditions: list[Int]) -> Iterator[Inputs]:
        """A model knows nothing of floats and cannot script external code, so try noise too."""
        for wishes in (unknowns.wishes, []):
            try:
                model = self.solver.solve([*conditions, *unknowns.needs, *wishes])
            except Unsettled:
                continue
            inputs = model and unknowns.inputs(model)
            if inputs:
                yield inputs
                for seed in (1, 2):
                    buffers = {name: store.as_noise(seed) for name, store in inputs.buffers.items()}
                    yield Inputs(inputs.arguments, buffers, seed)
