"""`pyopt-run`: interprets one function."""

from __future__ import annotations

import re

import click

from pyopt.cli.command import Command, assume_option
from pyopt.cli.streams import encode, read_source, write_output
from pyopt.dialects.common.loading import load
from pyopt.execute.interpreter import printing
from pyopt.execute.interpreter.inputs import execute
from pyopt.execute.interpreter.machine import Budget
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.reading import read_inputs
from pyopt.execute.interpreter.scopes import find_entry
from pyopt.execute.interpreter.stops import InputError


class RunCommand(Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A leading space keeps a negative number from being read as a flag."""
        return super().parse_args(ctx, [f" {a}" if re.match(r"-\d", a) else a for a in args])


@click.command(
    "pyopt-run", cls=RunCommand, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.argument("file", type=click.Path(allow_dash=True))
@click.argument("arguments", nargs=-1, metavar="[ARG]...")
@click.option("--entry", metavar="NAME", help="The function to run: main, or the only one.")
@click.option(
    "--buffer",
    "buffers",
    multiple=True,
    metavar="NAME=LITERAL",
    help="Define a buffer %NAME for arguments to share, or fill the global @NAME.",
)
@click.option(
    "--seed",
    default=0,
    type=click.IntRange(0),
    help="Make external calls return noise and overwrite the memory that they can reach.",
)
@click.option(
    "--max-steps",
    default=Budget().steps,
    show_default=True,
    type=click.IntRange(1),
    help="Stop after so many ops.",
)
@click.option(
    "--rewritten",
    is_flag=True,
    help="Run as the checker runs a pass's output: affine expressions wrap on overflow.",
)
@assume_option
@click.version_option(package_name="pyopt-mlir", prog_name="pyopt-run")
def main(
    file: str,
    arguments: tuple[str, ...],
    entry: str | None,
    buffers: tuple[str, ...],
    seed: int,
    max_steps: int,
    rewritten: bool,
    assume: list[str],
) -> None:
    """Run a function of FILE, and print its external calls, results and changed buffers.

    \b
    An ARG is an MLIR literal, whose type may be left out if the signature gives it:
      7    -2.5    true    'dense<[1, 2]>'    'dense<0> : tensor<3x4xf32>'
    A memref may also be noise, or the buffer of another argument or of a global:
      'random<1>'    %arg0    @table    '%arg0[OFFSET][SIZES][STRIDES]'
    """
    module = load(read_source(file), allow_unregistered=True).op
    try:
        program = Program(find_entry(module, entry), assume, rewritten)
        inputs = read_inputs(program, arguments, buffers, seed)
    except InputError as problem:
        raise click.UsageError(str(problem)) from None
    outcome = execute(program, inputs, Budget(max_steps))
    write_output("-", encode(printing.outcome(outcome)))
    if outcome.stop is not None:
        raise outcome.stop.as_error()
