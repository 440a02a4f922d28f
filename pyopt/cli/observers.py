"""What the command can show of each pass: IR dumps, statistics and times."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from pyopt.cli.streams import log
from pyopt.ir.core import Operation
from pyopt.passes.pipeline import Step
from pyopt.syntax.output import Style, print_op


class Dumps:
    """`before` and `after` say whether to dump around a pass."""

    def __init__(
        self,
        style: Style,
        before: Callable[[Step], bool],
        after: Callable[[Step], bool],
        only_changes: bool,
    ) -> None:
        self.style = style
        self.before = before
        self.after = after
        self.only_changes = only_changes

    @contextmanager
    def __call__(self, step: Step, op: Operation) -> Iterator[None]:
        before = print_op(op, self.style) if self.before(step) or self.only_changes else ""
        if self.before(step):
            log(f"// -----// IR Dump Before {step.name} //----- //\n{before}")
        yield
        if self.after(step):
            after = print_op(op, self.style)
            if not self.only_changes or after != before:
                log(f"// -----// IR Dump After {step.name} //----- //\n{after}")


class Statistics:
    """How many ops of each kind each pass added or removed."""

    def __init__(self) -> None:
        self.changes: dict[Step, Counter[str]] = {}

    @contextmanager
    def __call__(self, step: Step, op: Operation) -> Iterator[None]:
        change = self.changes.setdefault(step, Counter())
        change.subtract(inner.name for inner in op.walk())
        yield
        change.update(inner.name for inner in op.walk())

    def report(self) -> None:
        lines: list[str] = []
        for step, change in self.changes.items():
            counts = [f"  {n:+7} {name}" for name, n in sorted(change.items()) if n]
            lines += [f"{step.name}: {change.total():+} ops", *counts]
        log(_titled("Pass statistics report", lines))


class Timing:
    """The time that each phase and pass took. A pass's includes the verification after it."""

    def __init__(self) -> None:
        self.started = time.perf_counter()
        self.seconds: dict[Step | str, float] = {}

    @contextmanager
    def __call__(self, phase: Step | str, op: Operation | None = None) -> Iterator[None]:
        start = time.perf_counter()
        try:
            yield
        finally:
            self.seconds[phase] = self.seconds.get(phase, 0.0) + time.perf_counter() - start

    def report(self) -> None:
        total = time.perf_counter() - self.started
        rows = [
            *self.seconds.items(),
            ("Rest", total - sum(self.seconds.values())),
            ("Total", total),
        ]
        lines = [f"  {seconds:8.4f} ({seconds / total:6.1%})  {phase}" for phase, seconds in rows]
        header = [
            f"  Total Execution Time: {total:.4f} seconds",
            "",
            "  ----Wall Time----  ----Name----",
        ]
        log(_titled("Execution time report", header + lines))


def _titled(title: str, lines: Sequence[str]) -> str:
    rule = f"==={'-' * 73}==="
    return "\n".join([rule, f"... {title} ...".center(len(rule)).rstrip(), rule, *lines])
