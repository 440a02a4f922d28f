"""Decides whether a rewrite kept the meaning of each function, within a time limit.

Short runs on chosen inputs come first, since they find most faults at once. Then the proof looks
at all inputs. If it fails, the rest of the time goes to longer runs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from time import monotonic
from typing import TYPE_CHECKING, Final, NamedTuple

from pyopt.execute.checker.comparison import Comparison, Finding, Trial
from pyopt.execute.checker.sampling import Sampler
from pyopt.execute.checker.shrinking import shrink
from pyopt.execute.checker.verdicts import (
    BOUNDED,
    COUNTEREXAMPLE,
    PROVED,
    SAMPLED,
    UNDECIDED,
    Counterexample,
    Verdict,
)
from pyopt.execute.interpreter.inputs import Inputs
from pyopt.execute.interpreter.machine import Budget
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.scopes import Scopes, functions_in
from pyopt.execute.interpreter.stops import Unsupported
from pyopt.execute.interpreter.values import VSCALE
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import FunctionLike, LoopLike
from pyopt.ir.symbols import visibility
from pyopt.syntax.output import Style, print_op

if TYPE_CHECKING:
    from pyopt.execute.checker.symbolic.proof import Proof

_STEPS_OF_A_SHORT_RUN: Final = 5000
_MOST_POSTPONED: Final = 16  # before short runs are given up, if none has ended
_STEPS_PER_SECOND: Final = 400_000  # generous: it only decides which runs are not even started
_SECONDS_TO_SHRINK: Final = 2.0


class Effort(NamedTuple):
    """`timeout` is in seconds, for all functions together. With no `iterations`, no proof."""

    timeout: float = 10.0
    samples: int = 500
    iterations: int = 8
    seed: int = 0


def check(
    before: Operation,
    after: Operation,
    assumptions: Iterable[str] = (),
    effort: Effort | None = None,
    progress: Callable[[], None] = lambda: None,
) -> Iterator[Verdict]:
    """A verdict for each function of `before`, as soon as it is reached.

    `progress` is called often. A function that is not public may be gone from `after`.
    """
    pairs = Pairs(before, after, assumptions, Scopes())
    changed = [name for name in pairs.comparisons if pairs.has_changed(name, with_callees=True)]
    verdicts = check_each({name: pairs.comparisons[name] for name in changed}, effort, progress)
    unchanged = pairs.comparisons.keys() - changed
    for name, function in functions_in(before).items():
        if name in unchanged:
            yield Verdict(name, PROVED, reason="unchanged")
        elif name in pairs.comparisons:
            yield next(verdicts)
        elif visibility(function) == "public":
            yield Verdict(name, UNDECIDED, reason="AFTER does not define it")


def check_each(
    comparisons: Mapping[str, Comparison],
    effort: Effort | None = None,
    progress: Callable[[], None] = lambda: None,
) -> Iterator[Verdict]:
    effort = effort or Effort()
    deadline = monotonic() + effort.timeout
    for done, (name, comparison) in enumerate(comparisons.items()):
        # Most functions need less than their share of the time, so each may take almost two.
        share = min(2 / (len(comparisons) - done + 1), 1)
        yield _Check(name, comparison, effort, progress).run((deadline - monotonic()) * share)


class Pairs:
    """The functions that two ops have in common, by name."""

    def __init__(
        self, before: Operation, after: Operation, assumptions: Iterable[str], scopes: Scopes
    ) -> None:
        new, assumptions = functions_in(after), frozenset(assumptions)
        self.comparisons = {
            name: Comparison(function, new[name], assumptions, scopes)
            for name, function in functions_in(before).items()
            if name in new
        }
        self.printed: dict[Operation, str] = {}

    def has_changed(self, name: str, with_callees: bool) -> bool:
        """Whether the function or a global that it reaches prints differently."""
        pair = self.comparisons[name]
        return self._texts(pair.before, with_callees) != self._texts(pair.after, with_callees)

    def _texts(self, program: Program, with_callees: bool) -> list[str]:
        function, *others = program.reached
        symbols = [op for op in others if with_callees or not isinstance(op, FunctionLike)]
        return [self._text(symbol) for symbol in [function, *symbols]]

    def _text(self, symbol: Operation) -> str:
        if symbol not in self.printed:
            self.printed[symbol] = print_op(symbol, Style(generic=True))
        return self.printed[symbol]


class _Check:
    def __init__(
        self, name: str, comparison: Comparison, effort: Effort, progress: Callable[[], None]
    ) -> None:
        self.name = name
        self.comparison = comparison
        self.effort = effort
        self.progress = progress
        self.postponed: list[Inputs] = []  # too long for a short run
        self.agreed = 0
        self.first: dict[Finding, Trial] = {}

    def run(self, seconds: float) -> Verdict:
        before, after = self.comparison.before.function, self.comparison.after.function
        if before.function_type is not after.function_type:
            return self._verdict(UNDECIDED, "its type has changed")
        try:
            return self._search(seconds)
        except Unsupported as reason:
            return self._verdict(UNDECIDED, str(reason))

    def _search(self, seconds: float) -> Verdict:
        deadline = monotonic() + seconds
        samples = islice(Sampler(self.comparison, self.effort.seed), self.effort.samples)
        self._sample(
            samples, Budget(_STEPS_OF_A_SHORT_RUN, deadline - 0.75 * seconds, is_impatient=True)
        )
        if Finding.DIFFERENT in self.first:
            return self._counterexample(self.first[Finding.DIFFERENT])
        if self.agreed and not _has_inputs(self.comparison):
            return self._verdict(PROVED)

        iterations, reason = 0, ""
        if self.effort.iterations:
            proof = self._prove(deadline if self.agreed else deadline - 0.3 * seconds)
            if proof.counterexample is not None:
                return self._counterexample(proof.counterexample)
            if proof.is_complete:
                return self._verdict(PROVED)
            iterations, reason = proof.iterations, f"not proved: {proof.obstacle}"

        if not iterations:
            if self.agreed:
                self._sample(samples, Budget(_STEPS_OF_A_SHORT_RUN, deadline, is_impatient=True))
            self._sample_longer_runs(deadline)
        return self._conclude(iterations, reason)

    def _prove(self, deadline: float) -> Proof:
        from pyopt.execute.checker.symbolic.proof import Proof, prove, prove_by_induction

        if self.comparison.is_scalable:
            return Proof(obstacle=f"scalable vectors run only with a vscale of {VSCALE}")
        # Induction cannot tell whether BEFORE is defined on any input at all.
        has_loops = any(isinstance(op, LoopLike) for op in self.comparison.before.ops)
        if has_loops and self.first.keys() != {Finding.UNDEFINED}:
            # Where no run ends soon, induction is nearly the only hope.
            is_long = not self.agreed
            budget = _budget_until(deadline - (deadline - monotonic()) * (0.1 if is_long else 0.5))
            if prove_by_induction(self.comparison, is_long, budget, self.progress):
                return Proof(is_complete=True)
        budget = _budget_until(deadline)
        return prove(self.comparison, self.effort.iterations, budget, self.progress)

    def _sample(self, samples: Iterable[Inputs], budget: Budget) -> None:
        for inputs in samples:
            if monotonic() > budget.deadline:
                return
            self.progress()
            trial = self.comparison.try_input(inputs, budget)
            self.first.setdefault(trial.finding, trial)
            self.agreed += trial.finding is Finding.SAME
            if trial.finding is Finding.TOO_LONG:
                self.postponed.append(inputs)
            is_hopeless = not self.agreed and len(self.postponed) == _MOST_POSTPONED
            if trial.finding is Finding.DIFFERENT or (
                is_hopeless and trial.finding is Finding.TOO_LONG
            ):
                return

    def _sample_longer_runs(self, deadline: float) -> None:
        """Unless short runs were enough. The limit rises slowly, as some runs would never end."""
        steps = _STEPS_OF_A_SHORT_RUN
        while self.agreed < self.effort.samples / 8 and Finding.DIFFERENT not in self.first:
            if not self.postponed or steps >= _budget_until(deadline).steps:
                return
            steps, postponed, self.postponed = steps * 8, self.postponed, []
            self._sample(postponed[:_MOST_POSTPONED], Budget(steps, deadline, is_impatient=True))

    def _conclude(self, iterations: int, reason: str) -> Verdict:
        if Finding.DIFFERENT in self.first:
            return self._counterexample(self.first[Finding.DIFFERENT])
        if Finding.UNCLEAR in self.first:
            return self._verdict(UNDECIDED, self.first[Finding.UNCLEAR].detail)
        if iterations:
            return Verdict(self.name, BOUNDED, self.agreed, iterations)
        if self.agreed:
            return self._verdict(SAMPLED, reason)
        if Finding.TOO_LONG in self.first:
            return self._verdict(UNDECIDED, "BEFORE takes too long on every input that was tried")
        if Finding.UNDEFINED in self.first:
            example = self.first[Finding.UNDEFINED].detail
            return self._verdict(UNDECIDED, f"BEFORE is undefined on every input tried; {example}")
        return self._verdict(UNDECIDED, "the time is up")

    def _verdict(self, kind: str, reason: str = "") -> Verdict:
        return Verdict(self.name, kind, self.agreed, reason=reason)

    def _counterexample(self, trial: Trial) -> Verdict:
        seconds = min(_SECONDS_TO_SHRINK, self.effort.timeout / 4)
        found = Counterexample(
            self.comparison, shrink(self.comparison, trial, monotonic() + seconds)
        )
        return Verdict(self.name, COUNTEREXAMPLE, self.agreed, counterexample=found)


def _budget_until(deadline: float) -> Budget:
    return Budget(int((deadline - monotonic()) * _STEPS_PER_SECOND), deadline, is_impatient=True)


def _has_inputs(comparison: Comparison) -> bool:
    has_state = comparison.before.scope.variables or comparison.after.scope.variables
    has_arguments = comparison.before.function.function_type.inputs
    return bool(has_arguments or has_state or comparison.calls_outside or comparison.is_scalable)
