"""`pyopt`: reads MLIR, runs passes on it, and prints it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import click

from pyopt.cli.common import Command, assume_option, encode, read_source, write_output
from pyopt.cli.job import Job
from pyopt.passes import registry
from pyopt.passes.pipeline import ANY, Pipeline, Step, parse_pipeline
from pyopt.passes.registry import PipelineError

F = TypeVar("F", bound=Callable[..., Any])

SPLIT_MARKER = "// -----"


class OptCommand(Command):
    """Any flag that is not an option names a pass. They are kept in order, as `--pass=...`."""

    def unknown_flag(self, ctx: click.Context, name: str, value: str) -> list[str]:
        return [f"--pass={name}={value}"]


def switch(name: str, help: str) -> Callable[[F], F]:
    return click.option(name, is_flag=True, help=help)


@click.command("pyopt", cls=OptCommand, context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("file", default="-", type=click.Path(allow_dash=True))
@click.option("-o", "output", default="-", metavar="FILE", help="Where to write the result.")
@click.option("--pass", "passes", multiple=True, hidden=True)
@click.option(
    "-p", "--pass-pipeline", metavar="TEXT", help="As 'builtin.module(func.func(p{a=1}),q)'."
)
@assume_option
@switch("--remarks", "Say what was done to each loop, or why not.")
@switch("--allow-unregistered-dialect", "Pass unknown ops in generic form through.")
@switch("--no-implicit-module", "Do not wrap the input's one op in a module.")
@click.option(
    "--split-input-file",
    is_flag=False,
    flag_value=SPLIT_MARKER,
    metavar="[=MARKER]",
    help=f"Treat the parts between '{SPLIT_MARKER}' lines as files of their own.",
)
@switch("--verify-diagnostics", "Hold diagnostics to the input's expected-* comments.")
@click.option("--verify-each/--no-verify-each", default=True, help="Verify after each pass.")
@switch("--verify-roundtrip", "Check that the input reads back the same once printed.")
@switch("--mlir-print-op-generic", "Print the generic form.")
@switch("--mlir-print-debuginfo", "Print locations.")
@switch("--mlir-print-local-scope", "Print no aliases.")
@switch("--keep-names", "Keep the input's %names.")
@switch("--mlir-disable-threading", "Accepted for mlir-opt's sake; pyopt has one thread.")
@click.version_option(package_name="pyopt-mlir", prog_name="pyopt")
def main(file: str, output: str, passes: tuple[str, ...], **flags: Any) -> int:
    """Read MLIR from FILE or standard input, run the passes named by flags, and print it."""
    job = Job(_pipeline(passes, flags["pass_pipeline"]), flags)
    text = job.run(read_source(file))
    if job.succeeded or output == "-":
        write_output(output, encode(text))
    return 0 if job.succeeded else 1


def _pipeline(passes: tuple[str, ...], text: str | None) -> Pipeline:
    if passes and text is not None:
        raise click.UsageError("'--pass-pipeline' can't be used with individual pass options")
    try:
        return parse_pipeline(text) if text else Pipeline(ANY, [_step(flag) for flag in passes])
    except PipelineError as problem:
        raise click.UsageError(str(problem)) from None


def _step(flag: str) -> Step:
    name, _, options = flag.partition("=")
    if not registry.has_pass(name):
        flags = [option for param in main.params for option in param.opts]
        known = flags + [f"--{name}" for name in registry.pass_names()]
        raise PipelineError(f"unknown flag '--{name}'{registry.suggestion(f'--{name}', known)}")
    return Step(name, options)
