"""What a check has shown about one function, as text and as JSON."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Sequence
from textwrap import shorten
from typing import Any, Final, NamedTuple

from pyopt.execute.checker.comparison import Comparison, Trial
from pyopt.execute.interpreter import printing
from pyopt.execute.interpreter.outcomes import Outcome
from pyopt.ir.attributes import format_symbol

PROVED: Final = "proved"
BOUNDED: Final = "bounded"
SAMPLED: Final = "sampled"
UNDECIDED: Final = "undecided"
COUNTEREXAMPLE: Final = "counterexample"

_LONGEST_LINE: Final = 400
_MOST_LINES: Final = 12


class Counterexample:
    """An input on which the interpreter has run both versions, and seen them differ."""

    def __init__(self, comparison: Comparison, trial: Trial) -> None:
        assert trial.after is not None
        self.inputs = trial.inputs
        self.place = trial.detail
        self.before = _lines(trial.before)
        self.after = _lines(trial.after)
        self.options, self.arguments = printing.inputs(trial.inputs, comparison.before)
        self.assumptions = sorted(comparison.before.assumptions)

    def command(self, file: str, function: str, is_after: bool) -> str:
        """The `pyopt-run` command line that gives one of the two outcomes."""
        flags = [f"--assume={','.join(self.assumptions)}"] if self.assumptions else []
        flags += ["--rewritten"] if is_after else []
        words = [file, f"--entry={function}", *flags, *self.options, *self.arguments]
        return shlex.join(["pyopt-run", *words])


class Verdict(NamedTuple):
    """`inputs` counts those on which BEFORE was defined and AFTER agreed. `reason` says why the
    verdict is not stronger.
    """

    function: str
    kind: str
    inputs: int = 0
    iterations: int = 0
    reason: str = ""
    counterexample: Counterexample | None = None

    @property
    def title(self) -> str:
        return "::".join(map(format_symbol, self.function.split("::")))

    @property
    def summary(self) -> str:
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


def exit_status(verdicts: Iterable[Verdict]) -> int:
    kinds = {verdict.kind for verdict in verdicts}
    return 1 if COUNTEREXAMPLE in kinds else 2 if UNDECIDED in kinds else 0


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _lines(outcome: Outcome) -> list[str]:
    lines = printing.outcome(outcome).splitlines()
    return [*lines, outcome.stop.located()] if outcome.stop else lines


def _abridged(lines: list[str]) -> list[str]:
    shown = [shorten(line, _LONGEST_LINE, placeholder=" ...") for line in lines[-_MOST_LINES:]]
    return ["..."] * (len(lines) > _MOST_LINES) + shown or ["no results, and no change to memory"]
