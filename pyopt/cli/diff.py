"""`--diff`: what each pass changed. A value that survives a pass keeps its name in the diff."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from difflib import unified_diff
from itertools import count

import click

from pyopt.cli.streams import log, wants_color
from pyopt.ir.core import Operation
from pyopt.passes.pipeline import Step
from pyopt.syntax.aliases import Formatter
from pyopt.syntax.names import Names
from pyopt.syntax.printer import Printer

_COLORS = {"+": "green", "-": "red", "@": "cyan"}


@contextmanager
def show_diff(step: Step, op: Operation, keep_names: bool = False) -> Iterator[None]:
    old_names = Names(op, generic=False, keep=keep_names)
    before = _lines(op, old_names)
    yield
    after = _lines(op, _carried_over(old_names, Names(op, generic=False, keep=keep_names)))
    lines = list(
        unified_diff(before, after, f"before {step.name}", f"after {step.name}", lineterm="")
    )
    if wants_color():
        lines = [
            click.style(line, fg=_COLORS[line[0]]) if line[0] in _COLORS else line for line in lines
        ]
    log("\n".join(lines) or f"{step.name}: no change")


def _lines(op: Operation, names: Names) -> list[str]:
    # Without aliases, since their numbers shift as those of values do.
    return Printer(names, Formatter({}), debug_info=False).operation(op).split("\n")


def _carried_over(old: Names, new: Names) -> Names:
    """Old values get their old names, and new ones `%new0`, `%new1` ..."""
    fresh = (f"%new{number}" for number in count())
    for value in new.values:
        op = value.op
        if op is None or len(op.results) == 1:
            new.values[value] = old.values.get(value) or next(fresh)
        elif op in old.groups and all(result in old.values for result in op.results):
            new.values[value], new.groups[op] = old.values[value], old.groups[op]
        else:
            if value.index == 0:
                new.groups[op] = f"{next(fresh)}:{len(op.results)}"
            new.values[value] = f"{new.groups[op].partition(':')[0]}#{value.index}"
    return new
