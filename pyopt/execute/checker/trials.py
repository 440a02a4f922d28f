"""Runs both versions on one input after another, and keeps count of how that went."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Final

from pyopt.execute.checker.comparison import WITHIN_ROUNDING, Comparison, Finding, Trial
from pyopt.execute.interpreter.budget import Budget, clock
from pyopt.execute.interpreter.inputs import Inputs
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import LoopLike

STEPS_OF_A_SHORT_RUN: Final = 5000
_GROWTH: Final = 8  # of the limit on steps. It rises slowly, as some runs would never end.
_MOST_POSTPONED: Final = 16  # before short runs are given up, if none has ended
_STEPS_PER_SECOND: Final = 400_000  # generous: it only decides which runs are not even started


def budget_until(deadline: float) -> Budget:
    return Budget(int((deadline - clock()) * _STEPS_PER_SECOND), deadline, is_impatient=True)


class Trials:
    def __init__(self, comparison: Comparison, progress: Callable[[], None]) -> None:
        self.comparison = comparison
        self.progress = progress
        self.first: dict[Finding, Trial] = {}
        self.postponed: list[Inputs] = []  # too long for a short run
        self.agreed = 0
        self.differ_in_rounding = False
        self.are_exact = True  # whether each agreement holds however MLIR's open choices are made
        self.repeated: set[Operation] = set()  # the loops that ran twice

    @property
    def counterexample(self) -> Trial | None:
        return self.first.get(Finding.DIFFERENT)

    def note(self, trial: Trial) -> Finding:
        self.first.setdefault(trial.finding, trial)
        if trial.finding is Finding.SAME and trial.after is not None:
            self.agreed += 1
            self.differ_in_rounding |= trial.detail == WITHIN_ROUNDING
            is_open = trial.before.may_use_uninitialized or trial.after.may_use_uninitialized
            self.are_exact &= not (is_open or self.differ_in_rounding)
            self.repeated |= trial.before.repeated | trial.after.repeated
        return trial.finding

    def run(self, inputs: Inputs, budget: Budget) -> Finding:
        self.progress()
        return self.note(self.comparison.try_input(inputs, budget))

    def sample(self, samples: Iterable[Inputs], budget: Budget) -> None:
        for inputs in samples:
            if clock() > budget.deadline:
                return
            finding = self.run(inputs, budget)
            if finding is Finding.TOO_LONG:
                self.postponed.append(inputs)
            is_hopeless = not self.agreed and len(self.postponed) == _MOST_POSTPONED
            if finding is Finding.DIFFERENT or (is_hopeless and finding is Finding.TOO_LONG):
                return

    def run_postponed(self, enough: int, deadline: float) -> None:
        """Unless `enough` short runs have agreed."""
        steps = STEPS_OF_A_SHORT_RUN
        while self.agreed < max(enough, 1) and self.counterexample is None:
            if not self.postponed or steps >= budget_until(deadline).steps:
                return
            steps, postponed, self.postponed = steps * _GROWTH, self.postponed, []
            self.sample(postponed[:_MOST_POSTPONED], Budget(steps, deadline, is_impatient=True))

    def run_groups(self, groups: Mapping[int, list[Inputs]], deadline: float) -> list[int]:
        """Runs the shortest inputs first. Returns the groups in which too long ones are left, and
        none has agreed.
        """
        distinct = {
            inputs.key(): (name, inputs)
            for name in sorted(groups, reverse=True)
            for inputs in groups[name]
        }
        pending = sorted(distinct.values(), key=lambda named: named[0])
        reached: set[int] = set()
        steps = STEPS_OF_A_SHORT_RUN
        while pending and steps < _GROWTH * budget_until(deadline).steps:
            waiting, pending = pending, []
            for name, inputs in waiting:
                is_late = clock() > deadline
                finding = (
                    Finding.TOO_LONG if is_late else self.run(inputs, Budget(steps, deadline, True))
                )
                if finding is Finding.DIFFERENT:
                    return []
                reached |= {name} if finding is Finding.SAME else set()
                pending += [(name, inputs)] * (finding is Finding.TOO_LONG)
            steps *= _GROWTH
        return sorted({name for name, _ in pending} - reached)

    def confirm(self, candidates: list[Inputs], deadline: float) -> None:
        self.run_groups(dict(enumerate([[inputs] for inputs in candidates])), deadline)

    def loop_that_never_repeated(self) -> Operation | None:
        loops = [op for op in self.comparison.ops if isinstance(op, LoopLike)]
        return next((loop for loop in loops if loop not in self.repeated), None)
