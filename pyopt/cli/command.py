"""What the commands share: LLVM-style flags, and how a run ends."""

from __future__ import annotations

import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

import click

from pyopt.cli.streams import read_source, report
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.rewrite.context import ASSUMPTIONS
from pyopt.syntax.limits import room_to_recurse

TRACEBACK_VARIABLE = "PYOPT_TRACEBACK"


class Command(click.Command):
    """Reads flags as LLVM's tools do, and turns every failure into a message and a status.

    A long flag takes one dash or two, a switch takes `=true` or `=false`, and `@file` stands for
    the arguments in that file. The callback returns the exit status, or None for 0.
    """

    failure_status = 1

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = {
            name.lstrip("-"): option
            for option in self.get_params(ctx)
            if isinstance(option, click.Option)
            for name in option.opts
        }
        normal: list[str] = []
        remaining = iter(_expand_files(args))
        for arg in remaining:
            name, equals, value = arg.lstrip("-").partition("=")
            option = options.get(name)
            if arg == "--":
                normal += [arg, *remaining]
            elif not (arg.startswith("-") and name[:1].isalpha()):
                normal.append(arg)
            elif option is None:
                normal += self.unknown_flag(ctx, name, value)
            else:
                flag = f"-{name}" if len(name) == 1 else f"--{name}"
                normal += _spell(flag, option, value if equals else None, remaining)
        return super().parse_args(ctx, normal)

    def unknown_flag(self, ctx: click.Context, name: str, value: str) -> list[str]:
        """The arguments that a flag without an option stands for."""
        return [f"--{name}"]  # click refuses it, with suggestions

    def main(self, *args: Any, **extra: Any) -> NoReturn:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="surrogateescape")
        gc.disable()  # the IR is one big live cycle; scanning it would double the run time
        extra["standalone_mode"] = False  # so that failures reach the handlers below
        try:
            with room_to_recurse():
                status = super().main(*args, **extra) or 0
            sys.stdout.flush()
        except SystemExit as exit:  # click's answer to a closed pipe, and to shell completion
            status = self.failure_status if exit.code else 0
        except BrokenPipeError:
            status = self.failure_status
        except Exception as failure:
            _explain(failure, self.name or "pyopt")
            status = self.failure_status
        sys.stderr.flush()
        os._exit(status)  # freeing the IR object by object would add a fifth


def _spell(flag: str, option: click.Option, value: str | None, remaining: Any) -> list[str]:
    """One option as click wants it. A value that may be left out is taken only after `=`."""
    if option.is_flag:
        if value is None or click.BOOL.convert(value, option, None):
            return [flag]
        return option.secondary_opts[:1]
    if value is None:
        implied = option.flag_value if isinstance(option.flag_value, str) else None
        value = next(remaining, None) if implied is None else implied
    if value is None:
        return [flag]
    return [f"{flag}={value}"] if flag.startswith("--") else [flag, value]


def _expand_files(args: Sequence[str]) -> list[str]:
    expanded: list[str] = []
    for arg in args:
        if arg.startswith("@") and os.path.isfile(arg[1:]):
            import shlex

            expanded += shlex.split(read_source(arg[1:]).text, comments=True)
        else:
            expanded.append(arg)
    return expanded


def _explain(failure: Exception, command: str) -> None:
    if isinstance(failure, DiagnosticError):
        for diagnostic in failure.diagnostics:
            report(diagnostic)
    elif isinstance(failure, click.ClickException):
        click.echo(f"{command}: error: {failure.format_message()}", err=True)
    elif isinstance(failure, click.Abort):
        click.echo(f"{command}: interrupted", err=True)
    elif isinstance(failure, OSError) and failure.filename:
        click.echo(
            f"{command}: error: cannot open '{failure.filename}': {failure.strerror}", err=True
        )
    elif os.environ.get(TRACEBACK_VARIABLE):
        sys.excepthook(type(failure), failure, failure.__traceback__)
    else:
        where = "".join([f" {note}" for note in getattr(failure, "__notes__", [])[:1]])
        click.echo(
            f"{command}: internal error{where}: {type(failure).__name__}: {failure}\n"
            f"Set {TRACEBACK_VARIABLE}=1 to see the traceback.",
            err=True,
        )


class Seconds(click.FloatRange):
    def __init__(self) -> None:
        super().__init__(0, 1e9, min_open=True)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        seconds = super().convert(value, param, ctx)
        return seconds if seconds > 0 else self.fail(f"{value} is not a time.", param, ctx)


def _read_assumptions(
    ctx: click.Context, option: click.Parameter, given: Sequence[str]
) -> list[str]:
    choice = click.Choice(ASSUMPTIONS)
    return [choice.convert(word, option, ctx) for words in given for word in words.split(",")]


assume_option = click.option(
    "--assume",
    multiple=True,
    metavar="LIST",
    callback=_read_assumptions,
    help=f"Promises about the input, from: {', '.join(ASSUMPTIONS)}.",
)
