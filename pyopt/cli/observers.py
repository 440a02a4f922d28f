"""What the command can show of each pass: IR dumps, statistics and times."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from pyopt.cli.streams import log
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.verifier import verify
from pyopt.passes.pipeline import Step
from pyopt.passes.upstream import upstream_names
from pyopt.syntax.output import Style, print_op


class Dumps:
    """`before` and `after` say whether to dump around a pass."""

    def __init__(
        self,
        style: Style,
        before: Callable[[Step], bool],
        after: Callable[[Step], bool],
        only_changes: bool,
        after_failure: bool,
    ) -> None:
        self.style = style
        self.before = before
        self.after = after
        self.only_changes = only_changes
        self.after_failure = after_failure

    @contextmanager
    def __call__(self, step: Step, op: Operation) -> Iterator[None]:
        before = print_op(op, self.style) if self.before(step) or self.only_changes else ""
        if self.before(step):
            _dump("Before {}", step, op, before)
        try:
            yield
        except DiagnosticError:
            if self.after_failure or self.after(step):
                style = self.style._replace(generic=self.style.generic or not _is_valid(op))
                _dump("After {} Failed", step, op, print_op(op, style))
            raise
        if self.after(step):
            after = print_op(op, self.style)
            if not self.only_changes or after != before:
                _dump("After {}", step, op, after)


def _dump(when: str, step: Step, op: Operation, text: str) -> None:
    """mlir-opt gives a pass the name of its C++ class, which a pass of pyopt's own imitates."""
    title = upstream_names("pass").get(step.name) or step.name.title().replace("-", "")
    end = "" if op.parent else "\n"
    log(f"// -----// IR Dump {when.format(title)} ({step.name}) //----- //\n{text}{end}")


def _is_valid(op: Operation) -> bool:
    try:
        verify(op)
    except DiagnosticError:
        return False
    return True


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
