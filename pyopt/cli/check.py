"""`pyopt-check`: looks for an input on which two versions of a program differ."""

from __future__ import annotations

import json
import sys

import click

from pyopt.cli.command import Command, Seconds, assume_option
from pyopt.cli.streams import encode, read_source, report, write_output
from pyopt.execute import Effort, Verdict, check
from pyopt.execute.checker.verdicts import STRENGTHS, exit_status
from pyopt.execute.interpreter.budget import clock
from pyopt.execute.interpreter.scopes import functions_in
from pyopt.execute.payload import load_payload

_DEFAULT = Effort()


class CheckCommand(Command):
    failure_status = 2  # 1 means a counterexample


class ProgressBar:
    """How much of the time limit is used. It appears after a second, and only on a terminal."""

    WIDTH = 30

    def __init__(self, timeout: float, total: int) -> None:
        self.timeout = timeout
        self.total = total
        self.done = 0
        self.start = clock()
        self.next_draw = self.start + 1 if sys.stderr.isatty() else float("inf")
        self.is_drawn = False

    def update(self) -> None:
        now = clock()
        if now >= self.next_draw:
            self.next_draw, self.is_drawn, elapsed = now + 0.1, True, now - self.start
            bar = "#" * int(self.WIDTH * min(elapsed / self.timeout, 1))
            label = f"function {self.done + 1} of {self.total}, {elapsed:.0f} s of {self.timeout:g}"
            click.echo(f"\r[{bar:-<{self.WIDTH}}] {label}", nl=False, err=True)

    def advance(self) -> None:
        """Leaves the line free for a verdict."""
        self.done += 1
        if self.is_drawn:
            self.is_drawn = False
            click.echo("\r\033[K", nl=False, err=True)


@click.command(
    "pyopt-check", cls=CheckCommand, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.argument("before", type=click.Path(allow_dash=True))
@click.argument("after", type=click.Path(allow_dash=True))
@assume_option
@click.option(
    "--timeout",
    default=_DEFAULT.timeout,
    show_default=True,
    metavar="SECONDS",
    type=Seconds(),
    help="CPU time, for all functions together.",
)
@click.option(
    "--samples",
    default=_DEFAULT.samples,
    show_default=True,
    type=click.IntRange(0),
    help="How many inputs to run each function on.",
)
@click.option(
    "--iterations",
    default=_DEFAULT.iterations,
    show_default=True,
    type=click.IntRange(0),
    help="How far a proof unrolls loops; 0 for no proof.",
)
@click.option(
    "--require",
    type=click.Choice(STRENGTHS),
    help="Exit with 2 if a function has only a weaker verdict than this.",
)
@click.option("--seed", default=_DEFAULT.seed, help="Choose other inputs.")
@click.option("--json", "as_json", is_flag=True, help="Print the verdicts as JSON.")
@click.version_option(package_name="pyopt-mlir", prog_name="pyopt-check")
def main(
    before: str,
    after: str,
    assume: list[str],
    timeout: float,
    samples: int,
    iterations: int,
    require: str | None,
    seed: int,
    as_json: bool,
) -> int:
    """Check that each function of AFTER does what the one of that name in BEFORE does.

    The exit status is 0 for no difference, 1 for a counterexample, and 2 if a function is
    undecided, falls short of --require, or there is an error.
    """
    files = [before, after]
    if files == ["-", "-"]:
        raise click.UsageError("only one of the files can be standard input")
    old, new = (load_payload(read_source(file), report) for file in files)
    functions = functions_in(old)
    if not functions.keys() & functions_in(new).keys():
        raise click.UsageError("the files have no function with a body in common")
    bar = ProgressBar(timeout, len(functions))
    verdicts: list[Verdict] = []
    for verdict in check(old, new, assume, Effort(timeout, samples, iterations, seed), bar.update):
        bar.advance()
        verdicts.append(verdict)
        if not as_json:
            write_output("-", encode(verdict.report(files) + "\n"))
    if as_json:
        summary = {"functions": [verdict.as_json(files) for verdict in verdicts]}
        write_output("-", encode(json.dumps(summary, indent=2) + "\n"))
    return exit_status(verdicts, require)
