"""`pyopt-run`: runs one function, in the interpreter or as machine code."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

import click
from click.core import ParameterSource

from pyopt.cli.command import Command, assume_option
from pyopt.cli.streams import encode, log, read_source, report, write_output
from pyopt.execute.interpreter import printing
from pyopt.execute.interpreter.inputs import Inputs, execute
from pyopt.execute.interpreter.machine import Budget
from pyopt.execute.interpreter.outcomes import Outcome
from pyopt.execute.interpreter.program import Program
from pyopt.execute.interpreter.reading import read_inputs
from pyopt.execute.interpreter.scopes import find_entry
from pyopt.execute.interpreter.stops import InputError
from pyopt.execute.payload import load_payload
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.types import FunctionType
from pyopt.rewrite.context import Context
from pyopt.syntax.lexer import Source
from pyopt.syntax.parser import Parser

if TYPE_CHECKING:
    from pyopt.execute.native.library import Options

_NATIVE_ONLY: Final = (
    "time",
    "optimize",
    "runner_entry",
    "entry_point_result",
    "level",
    "shared_libs",
)


class RunCommand(Command):
    reads_response_files = False  # `@table` is a global

    def unknown_flag(self, ctx: click.Context, name: str, value: str) -> list[str]:
        is_level = re.fullmatch(r"O\d+", name)
        return ["-O", name[1:]] if is_level else super().unknown_flag(ctx, name, value)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A leading space keeps a negative number from being read as a flag."""
        return super().parse_args(ctx, [f" {a}" if re.match(r"-\d", a) else a for a in args])


def _read_signature(
    ctx: click.Context, option: click.Parameter, text: str | None
) -> FunctionType | None:
    if text is None:
        return None
    try:
        p = Parser(Source(text), allow_unregistered=True)
        type = p.type()
    except DiagnosticError as problem:
        raise click.BadParameter(problem.diagnostics[0].message) from None
    if p.peek() or not isinstance(type, FunctionType):
        raise click.BadParameter("expected a function type, such as '(memref<?xf32>) -> f32'")
    return type


@click.command(
    "pyopt-run", cls=RunCommand, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.argument("file", type=click.Path(allow_dash=True), required=False)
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
@click.option(
    "--signature",
    metavar="TYPE",
    callback=_read_signature,
    help="The function's type before it was bufferized or lowered to the llvm dialect.",
)
@click.option("--native", is_flag=True, help="Compile the function, and run it as machine code.")
@click.option("--time", is_flag=True, help="Report the time of the native call over repeated runs.")
@click.option("--optimize", is_flag=True, help="Run --optimize-loops before compiling.")
@click.option("-O", "level", type=click.IntRange(0, 3), help="LLVM's level, -O0 to -O3 (default).")
@click.option(
    "--shared-libs",
    multiple=True,
    metavar="LIST",
    help="Libraries in which native code finds the functions that FILE only declares.",
)
@click.option("-e", "runner_entry", metavar="NAME", help="The entry point, as in mlir-runner.")
@click.option(
    "--entry-point-result",
    type=click.Choice(["f32", "i32", "i64", "void"]),
    help="What the entry point returns, as in mlir-runner.",
)
@assume_option
@click.version_option(package_name="pyopt-mlir", prog_name="pyopt-run")
@click.pass_context
def main(
    ctx: click.Context,
    file: str | None,
    arguments: tuple[str, ...],
    entry: str | None,
    buffers: tuple[str, ...],
    seed: int,
    max_steps: int,
    rewritten: bool,
    signature: FunctionType | None,
    native: bool,
    time: bool,
    optimize: bool,
    level: int | None,
    shared_libs: tuple[str, ...],
    runner_entry: str | None,
    entry_point_result: str | None,
    assume: list[str],
) -> int | None:
    """Run a function of FILE, and print its external calls, results and changed buffers.

    \b
    An ARG is an MLIR literal, whose type may be left out if the signature gives it:
      7    -2.5    true    'dense<[1, 2]>'    'dense<0> : tensor<3x4xf32>'
    A memref may also be noise, or the buffer of another argument or of a global:
      'random<1>'    %arg0    @table    '%arg0[OFFSET][SIZES][STRIDES]'

    With --native and one of mlir-runner's flags, it prints what mlir-runner prints.
    """
    for option in ctx.command.params:
        given = ctx.get_parameter_source(option.name or "") is not ParameterSource.DEFAULT
        if given and option.name in _NATIVE_ONLY and not native:
            raise click.UsageError(f"{option.opts[0]} needs --native")
    has_runner_flag = bool(runner_entry or entry_point_result or shared_libs or level is not None)
    if file is None and not has_runner_flag:
        raise click.UsageError("Missing argument 'FILE'.")
    module = load_payload(read_source(file or "-"), report)
    try:
        program = Program(
            find_entry(module, entry or runner_entry), assume, rewritten, None, signature
        )
        if not native:
            inputs = read_inputs(program, arguments, buffers, seed)
            return _show(execute(program, inputs, Budget(max_steps)))
        from pyopt.execute.native import runner
        from pyopt.execute.native.library import Options

        libraries = [path for paths in shared_libs for path in paths.split(",") if path]
        options = Options(3 if level is None else level, libraries, optimize, Context(assume))
        if entry_point_result:
            runner.require_entry_point(program.function, entry_point_result)
        is_entry_point = runner.result_type(program.function) and not (arguments or buffers)
        if has_runner_flag and is_entry_point and (entry is None or entry_point_result):
            return _run_entry_point(program.function, options, time)
        return _run_natively(program, read_inputs(program, arguments, buffers, seed), options, time)
    except InputError as problem:
        raise click.UsageError(str(problem)) from None


def _show(outcome: Outcome) -> int:
    write_output("-", encode(printing.outcome(outcome)))
    if outcome.stop is not None:
        raise outcome.stop.as_error()
    return 0


def _run_natively(program: Program, inputs: Inputs, options: Options, is_timed: bool) -> int:
    from pyopt.execute.native.programs import NativeProgram

    native = NativeProgram(program, options)
    _show(native.run(inputs, is_timed=is_timed))
    return _show_times(native.times)


def _run_entry_point(function: FunctionLike, options: Options, is_timed: bool) -> int:
    from pyopt.execute.native.process import Exit
    from pyopt.execute.native.runner import run_entry_point

    try:
        text, times = run_entry_point(function, options, is_timed)
    except Exit as exit:
        return exit.status
    write_output("-", encode(text))
    return _show_times(times)


def _show_times(times: list[float]) -> int:
    from pyopt.execute.native.timing import summary

    if times:
        log(summary(times))
    return 0
