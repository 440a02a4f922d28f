"""Runs both versions on one input after another, and tallies the findings."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Final

from pyopt.execute.checker.comparison import WITHIN_ROUNDING, Comparison, Finding, Trial
from pyopt.execute.interpreter.budget import Budget, clock
from pyopt.execute.interpreter.inputs import Inputs
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import LoopLike

if TYPE_CHECKING:
    from pyopt.execute.checker.native_runs import NativeRuns

STEPS_OF_A_SHORT_RUN: Final = 5000
_GROWTH: Final = 8  # of the limit on steps. It rises slowly, as some runs would never end.
_STEPS_OF_A_NATIVE_RUN: Final = STEPS_OF_A_SHORT_RUN * _GROWTH**2
_SECONDS_TO_COMPILE: Final = 0.4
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
        self.has_run_natively = False
        self.differ_in_rounding = False
        self.are_exact = (
            True  # whether each agreement holds for any choice that MLIR leaves unspecified
        )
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
            is_open |= trial.after.has_open_result or trial.after.depends_on_order
            self.are_exact &= not (is_open or trial.is_native or self.differ_in_rounding)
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
        if self.agreed < max(enough, 1):
            self.run_groups({0: self.postponed[:_MOST_POSTPONED]}, deadline)

    def _run_within(self, steps: int, inputs: Inputs, deadline: float) -> Finding:
        """The first runs that are longer than is quick to interpret are native ones."""
        if clock() > deadline:
            return Finding.TOO_LONG
        if steps == _STEPS_OF_A_NATIVE_RUN:
            finding = self.run_natively(inputs, deadline)
            if finding is not Finding.TOO_LONG:
                return finding
        return self.run(inputs, Budget(steps, deadline, is_impatient=True))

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
        while pending and steps <= max(
            _GROWTH * budget_until(deadline).steps, _STEPS_OF_A_NATIVE_RUN
        ):
            waiting, pending = pending, []
            for name, inputs in waiting:
                finding = self._run_within(steps, inputs, deadline)
                if finding is Finding.DIFFERENT:
                    return []
                reached |= {name} if finding is Finding.SAME else set()
                pending += [(name, inputs)] * (finding is Finding.TOO_LONG)
            steps *= _GROWTH
        return sorted({name for name, _ in pending} - reached)

    def confirm(self, candidates: list[Inputs], deadline: float) -> None:
        """Inputs on which a proof has failed: a mismatch counts only once a run shows it."""
        wild = [_with_wild_noise(inputs) for inputs in candidates[:1]]
        self.run_groups(dict(enumerate([[inputs] for inputs in candidates + wild])), deadline)

    @cached_property
    def native(self) -> NativeRuns | None:
        from pyopt.execute.checker.native_runs import NativeRuns

        try:
            return NativeRuns(self.comparison)
        except Unsupported:
            return None

    def run_natively(self, inputs: Inputs, deadline: float) -> Finding:
        self.progress()
        has_time = deadline - clock() > _SECONDS_TO_COMPILE
        trial = self.native.try_input(inputs, deadline) if has_time and self.native else None
        if trial is None:
            return Finding.TOO_LONG
        self.has_run_natively = True
        return self.note(trial)

    def loop_that_never_repeated(self) -> Operation | None:
        """Native runs do not tell, but they are the long ones."""
        loops = [op for op in self.comparison.ops if isinstance(op, LoopLike)]
        if self.has_run_natively:
            return None
        return next((loop for loop in loops if loop not in self.repeated), None)


def _with_wild_noise(inputs: Inputs) -> Inputs:
    """Small numbers may hide a fault: the least of many is nearly always zero."""
    stores = enumerate(inputs.buffers.items())
    return inputs._replace(buffers={name: store.as_noise(4 * k + 3) for k, (name, store) in stores})
