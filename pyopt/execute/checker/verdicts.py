"""What a check has shown about one function, as text and as JSON."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from itertools import chain, islice
from math import prod
from textwrap import shorten
from typing import Any, Final, NamedTuple

from pyopt.execute.checker.comparison import Comparison, Trial
from pyopt.execute.interpreter import printing
from pyopt.execute.interpreter.descriptors import is_lowered
from pyopt.execute.interpreter.memory import Store
from pyopt.execute.interpreter.outcomes import RACE, Difference, Outcome, differences
from pyopt.execute.interpreter.values import Grid
from pyopt.ir.attributes import format_symbol

PROVED: Final = "proved"
BOUNDED: Final = "bounded"
SAMPLED: Final = "sampled"
UNDECIDED: Final = "undecided"
COUNTEREXAMPLE: Final = "counterexample"

# From the strongest down. `--require` takes any of them.
STRENGTHS: Final = (PROVED, BOUNDED, SAMPLED)

_MOST_ELEMENTS: Final = 64  # of a value or buffer that is shown whole
_MOST_DIFFERENCES: Final = 8
_LONGEST_LINE: Final = 400
_MOST_LINES: Final = 12


class Counterexample:
    """An input on which both versions have been run, and seen to differ.

    `before` and `after` are what `pyopt-run` prints or, if that is long, the elements that differ.
    """

    def __init__(self, comparison: Comparison, trial: Trial) -> None:
        assert trial.after is not None
        self.inputs = trial.inputs
        self.place = trial.detail
        self.how = ["--native"] if trial.is_native else [f"--max-steps={10**12}"] * trial.is_long
        self.signatures = [
            [f"--signature={program.signature}"] * is_lowered(program.function)
            for program in (comparison.before, comparison.after)
        ]
        self.before, self.after = _sides(trial.before, trial.after, trial.is_long)
        self.options, self.arguments = printing.inputs(trial.inputs, comparison.before)
        self.assumptions = sorted(comparison.before.assumptions)

    def command(self, file: str, function: str, is_after: bool) -> str:
        """The `pyopt-run` command line that gives one of the two outcomes."""
        flags = [f"--assume={','.join(self.assumptions)}"] if self.assumptions else []
        flags += ["--rewritten"] if is_after else []
        flags += self.how + self.signatures[is_after]
        words = [file, f"--entry={function}", *flags, *self.options, *self.arguments]
        return shlex.join(["pyopt-run", *words])


class Verdict(NamedTuple):
    """`inputs` counts those on which BEFORE was defined and AFTER agreed. `reason` says why the
    verdict is not stronger, and `caveats` what the inputs did not reach.
    """

    function: str
    kind: str
    inputs: int = 0
    iterations: int = 0
    reason: str = ""
    counterexample: Counterexample | None = None
    caveats: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return "::".join(map(format_symbol, self.function.split("::")))

    @property
    def summary(self) -> str:
        return "; ".join([self._claim(), *self.caveats])

    def falls_short_of(self, required: str | None) -> bool:
        """Whether it has found no difference, but is weaker than what is required."""
        if required is None or self.kind not in STRENGTHS:
            return False
        return STRENGTHS.index(self.kind) > STRENGTHS.index(required)

    def _claim(self) -> str:
        sampled = f"no difference on {_count(self.inputs, 'input')}"
        if self.kind == BOUNDED:
            bounded = f"proved for up to {_count(self.iterations, 'iteration')}"
            return f"{bounded}; {sampled}" if self.inputs else bounded
        if self.kind == UNDECIDED:
            return f"undecided: {self.reason}"
        claim = sampled if self.kind == SAMPLED else self.kind
        return f"{claim} ({self.reason})" if self.reason else claim

    def details(self, files: Sequence[str] = ()) -> list[str]:
        """Of a counterexample. With the two `files`, also the commands that reproduce it."""
        found = self.counterexample
        if found is None:
            return []
        rows = [
            ("arguments", [", ".join(found.arguments) or "none", *found.options]),
            ("difference", [found.place]),
            ("before", _abridged(found.before)),
            ("after", _abridged(found.after)),
            ("reproduce", self._commands(files)),
        ]
        return [
            f"{label + ':' if number == 0 else '':<12}{line}"
            for label, lines in rows
            for number, line in enumerate(lines)
        ]

    def report(self, files: Sequence[str] = ()) -> str:
        return "\n  ".join([f"{self.title}: {self.summary}", *self.details(files)])

    def as_json(self, files: Sequence[str] = ()) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "function": self.function,
            "verdict": self.kind,
            "summary": self.summary,
            "inputs": self.inputs,
            "iterations": self.iterations if self.kind == BOUNDED else None,
            "reason": self.reason or None,
            "caveats": list(self.caveats),
        }
        if found := self.counterexample:
            fields["counterexample"] = {
                "arguments": found.arguments,
                "options": found.options,
                "difference": found.place,
                "before": found.before,
                "after": found.after,
                "commands": self._commands(files),
            }
        return fields

    def _commands(self, files: Sequence[str]) -> list[str]:
        found = self.counterexample
        assert found is not None
        return [found.command(file, self.function, bool(i)) for i, file in enumerate(files)]


def exit_status(verdicts: Sequence[Verdict], required: str | None = None) -> int:
    if any(verdict.kind == COUNTEREXAMPLE for verdict in verdicts):
        return 1
    return 2 if any(v.kind == UNDECIDED or v.falls_short_of(required) for v in verdicts) else 0


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _sides(before: Outcome, after: Outcome, is_long: bool) -> tuple[list[str], list[str]]:
    if not (is_long or _is_long(before) or _is_long(after)):
        return _lines(before), _lines(after)
    found = list(
        islice(
            (d for d in differences(before, after) if d.condition and d.place != RACE),
            _MOST_DIFFERENCES + 1,
        )
    )
    more = ["..."] * (len(found) > _MOST_DIFFERENCES)

    def side(run: Outcome, which: int) -> list[str]:
        if run.races and run.shows_races:
            return [f"race: {printing.race(run.races[0])}"]
        elements = [_element(each, which) for each in found[:_MOST_DIFFERENCES] if each.scalars]
        ending = [run.stop.located()] if run.stop else [] if elements else ["returns"]
        return elements + more + ending

    return side(before, 0), side(after, 1)


def _element(found: Difference, which: int) -> str:
    assert found.scalars is not None and found.type is not None
    index = list(found.position) if found.position else ""
    return f"{found.place}{index} = {printing.scalar(found.scalars[which], found.type)}"


def _is_long(run: Outcome) -> bool:
    values = [typed.datum for typed in chain(run.results, *[event.operands for event in run.trace])]
    seen = chain(run.memory.values(), *[event.memory.values() for event in run.trace])
    stores = [store for store in seen if _has_changed(store, run.initial.get(store.name))]
    sizes = [prod(datum.shape) for datum in values if isinstance(datum, Grid)]
    return max([*sizes, *[store.size for store in stores], len(run.trace)]) > _MOST_ELEMENTS


def _has_changed(store: Store, initial: Store | None) -> bool:
    return initial is None or any(condition for _, condition in initial.differences(store))


def _lines(outcome: Outcome) -> list[str]:
    lines = printing.outcome(outcome).splitlines()
    return [*lines, outcome.stop.located()] if outcome.stop else lines


def _abridged(lines: list[str]) -> list[str]:
    shown = [shorten(line, _LONGEST_LINE, placeholder=" ...") for line in lines[-_MOST_LINES:]]
    return ["..."] * (len(lines) > _MOST_LINES) + shown or ["no results, and no change to memory"]
