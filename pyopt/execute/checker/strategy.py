"""Decides whether a rewrite kept the meaning of one function, within a time limit.

Short runs on chosen inputs come first, since they find most faults at once. Then come the proofs
that hold for every size. If they fail, longer runs go past every constant bound, and the rest of
the time goes to a proof for short loops.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from typing import Final, NamedTuple

from pyopt.execute.checker.comparison import WITHIN_ROUNDING, Comparison, Finding, Trial
from pyopt.execute.checker.promises import (
    hides_its_order,
    obstacle_to_comparing,
    obstacle_to_proving,
)
from pyopt.execute.checker.sampling import Sampler
from pyopt.execute.checker.shrinking import shrink
from pyopt.execute.checker.thresholds import inputs_past, thresholds
from pyopt.execute.checker.trials import STEPS_OF_A_SHORT_RUN, Trials, budget_until
from pyopt.execute.checker.verdicts import (
    BOUNDED,
    COUNTEREXAMPLE,
    PROVED,
    SAMPLED,
    UNDECIDED,
    Counterexample,
    Verdict,
)
from pyopt.execute.interpreter.budget import OUT_OF_TIME, Budget, clock
from pyopt.execute.interpreter.stops import OutOfBudget, Unsupported
from pyopt.ir.core import Operation
from pyopt.ir.interfaces import BranchLike, DestinationStyle, LoopLike
from pyopt.ir.types import MemRefType, TensorType

_SECONDS_TO_SHRINK: Final = 1.0


class Effort(NamedTuple):
    """`timeout` is in seconds of CPU time, for all functions together. With no `iterations`, no
    proof.
    """

    timeout: float = 10.0
    samples: int = 500
    iterations: int = 8
    seed: int = 0


def decide(
    name: str, comparison: Comparison, effort: Effort, seconds: float, progress: Callable[[], None]
) -> Verdict:
    if obstacle := obstacle_to_comparing(comparison):
        return Verdict(name, UNDECIDED, reason=obstacle)
    try:
        return _Search(name, comparison, effort, seconds, progress).run()
    except (Unsupported, OutOfBudget) as reason:
        return Verdict(name, UNDECIDED, reason=str(reason))


class _Search:
    def __init__(
        self,
        name: str,
        comparison: Comparison,
        effort: Effort,
        seconds: float,
        progress: Callable[[], None],
    ) -> None:
        self.name = name
        self.comparison = comparison
        self.effort = effort
        self.progress = progress
        self.deadline = clock() + seconds
        self.sampler = Sampler(comparison, effort.seed)
        self.trials = Trials(comparison, progress)
        self.has_loops = any(map(_iterates, comparison.ops))
        self.obstacle = obstacle_to_proving(comparison)
        self.may_prove = effort.iterations > 0 and not self.obstacle
        self.iterations = 0  # that a proof covers
        self.unreached: list[int] = []  # thresholds that no run went past

    def run(self) -> Verdict:
        trials, samples = self.trials, islice(self.sampler, self.effort.samples)
        trials.sample(samples, Budget(STEPS_OF_A_SHORT_RUN, self._after(0.15), is_impatient=True))
        stages = [
            self._has_one_run,
            self._prove_by_dataflow,
            self._prove_by_induction,
            self._run_past_thresholds,
            self._run_long_inputs,
            self._prove_by_unrolling,
        ]
        for stage in stages:
            if trials.counterexample is None and stage():
                return self._verdict(PROVED)
        wants_more = trials.agreed and not (self.iterations or trials.differ_in_rounding)
        if trials.counterexample is None and wants_more:
            trials.sample(
                samples, Budget(STEPS_OF_A_SHORT_RUN, self._after(0.3), is_impatient=True)
            )
        return self._conclude()

    def _after(self, share: float) -> float:
        """The deadline for something that may take this share of the time that is left."""
        return clock() + (self.deadline - clock()) * share

    # Each stage says whether it has proved the two versions equal.

    def _has_one_run(self) -> bool:
        comparison, trials = self.comparison, self.trials
        has_state = comparison.before.scope.inputs or comparison.after.scope.inputs
        has_inputs = comparison.before.signature.inputs or has_state or comparison.calls_outside
        return bool(trials.agreed) and trials.are_exact and not (has_inputs or self.obstacle)

    def _prove_by_dataflow(self) -> bool:
        if not self._may_prove_for_all_sizes():
            return False
        from pyopt.execute.checker.dataflow.proof import prove_by_dataflow

        proof = prove_by_dataflow(
            self.comparison, self._after(0.6 if self.trials.agreed else 0.9), self.progress
        )
        self.obstacle = proof.obstacle
        candidates = [self.sampler.with_sizes(*sizes) for sizes in proof.candidates]
        self.trials.confirm(candidates, self._after(0.5 if self.trials.agreed else 0.9))
        return proof.is_complete

    def _may_prove_for_all_sizes(self) -> bool:
        """These proofs cannot tell whether BEFORE is defined on any input at all, and they run a
        parallel loop in one order.
        """
        if any(map(hides_its_order, self.comparison.after.ops)):
            return False
        return self.may_prove and self.has_loops and self.trials.first.keys() != {Finding.UNDEFINED}

    def _prove_by_induction(self) -> bool:
        is_structured = any(
            isinstance(op, (LoopLike, DestinationStyle)) for op in self.comparison.ops
        )
        if not (is_structured and self._may_prove_for_all_sizes()):
            return False
        from pyopt.execute.checker.symbolic.proof import prove_by_induction

        is_long = not self.trials.agreed
        return prove_by_induction(
            self.comparison, is_long, budget_until(self._after(0.4)), self.progress
        )

    def _run_past_thresholds(self) -> bool:
        if self.effort.samples:
            groups = {n: list(inputs_past(n, self.sampler)) for n in thresholds(self.comparison)}
            self.unreached = self.trials.run_groups(
                groups, self._after(0.6 if self.may_prove else 1)
            )
        return False

    def _run_long_inputs(self) -> bool:
        """A fault may lie on a path that is always long, which a proof for short loops omits."""
        self.trials.run_postponed(
            self.effort.samples // 8, self._after(0.3 if self.trials.agreed else 0.8)
        )
        return False

    def _prove_by_unrolling(self) -> bool:
        if not self.may_prove or self.trials.differ_in_rounding:
            return False
        from pyopt.execute.checker.symbolic.proof import prove

        budget = budget_until(self._after(1 if self.trials.agreed else 0.6))
        proof = prove(self.comparison, self.effort.iterations, budget, self.progress)
        if proof.counterexample is not None:
            self.trials.note(proof.counterexample)
        self.iterations, self.obstacle = proof.iterations, proof.obstacle
        return proof.is_complete

    def _conclude(self) -> Verdict:
        trials = self.trials
        if trials.counterexample is not None:
            return self._refuted(trials.counterexample)
        if Finding.UNCLEAR in trials.first:
            return self._verdict(UNDECIDED, trials.first[Finding.UNCLEAR].detail)
        if self.iterations:
            return Verdict(
                self.name, BOUNDED, trials.agreed, self.iterations, caveats=self._caveats()
            )
        if trials.agreed:
            reason = (
                f"not proved: {self.obstacle}" if self.obstacle and self.effort.iterations else ""
            )
            reason = WITHIN_ROUNDING if trials.differ_in_rounding else reason
            return Verdict(
                self.name, SAMPLED, trials.agreed, reason=reason, caveats=self._caveats()
            )
        if Finding.TOO_LONG in trials.first:
            return self._verdict(UNDECIDED, "BEFORE takes too long on every input that was tried")
        if Finding.UNDEFINED in trials.first:
            example = trials.first[Finding.UNDEFINED].detail
            return self._verdict(UNDECIDED, f"BEFORE is undefined on every input tried; {example}")
        return self._verdict(UNDECIDED, OUT_OF_TIME)

    def _caveats(self) -> tuple[str, ...]:
        caveats = [f"no input reached past {self.unreached[0]}"] if self.unreached else []
        loop = self.trials.loop_that_never_repeated() if self.trials.agreed else None
        if loop is not None:
            at = loop.loc.position()
            where = f"at {at.file}:{at.line}:{at.column}" if at else f"'{loop.name}'"
            caveats.append(f"the loop {where} never ran twice")
        return tuple(caveats)

    def _verdict(self, kind: str, reason: str = "") -> Verdict:
        return Verdict(self.name, kind, self.trials.agreed, reason=reason)

    def _refuted(self, trial: Trial) -> Verdict:
        if not trial.is_long:
            seconds = min(_SECONDS_TO_SHRINK, self.effort.timeout / 4)
            trial = shrink(self.comparison, trial, clock() + seconds)
        found = Counterexample(self.comparison, trial)
        return Verdict(self.name, COUNTEREXAMPLE, self.trials.agreed, counterexample=found)


def _iterates(op: Operation) -> bool:
    """Whether the time that the op takes may depend on sizes or bounds."""
    is_shaped = any(isinstance(type, (TensorType, MemRefType)) for type in op.operand_types)
    return isinstance(op, (LoopLike, BranchLike, DestinationStyle)) or (
        is_shaped and any(isinstance(t, TensorType) for t in op.result_types)
    )
