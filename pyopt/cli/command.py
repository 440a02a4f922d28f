"""What the commands share: LLVM-style flags, and how a run ends."""

from __future__ import annotations

import errno
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NoReturn

import click

from pyopt.cli.response_files import expand_response_files
from pyopt.cli.streams import log, prepare_standard_streams, report
from pyopt.ir.diagnostics import DiagnosticError, printable
from pyopt.rewrite.context import ASSUMPTIONS
from pyopt.syntax.limits import room_to_recurse

TRACEBACK_VARIABLE = "PYOPT_TRACEBACK"
_WRITE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EBADF, errno.EIO)


class Command(click.Command):
    """Reads flags as LLVM's tools do, and turns every failure into a message and a status.

    A long flag takes one dash or two, a switch takes `=true` or `=false`, and `@file` stands for
    the arguments in that file. The callback returns the exit status, or None for 0.
    """

    failure_status = 1
    reads_response_files = True  # if not, only the first argument may name one

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = {
            name.lstrip("-"): option
            for option in self.get_params(ctx)
            if isinstance(option, click.Option)
            for name in option.opts + option.secondary_opts
        }
        normal: list[str] = []
        remaining = iter(expand_response_files(args, only_first=not self.reads_response_files))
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
                normal += _for_click(flag, option, value if equals else None, remaining)
        return super().parse_args(ctx, normal)

    def unknown_flag(self, ctx: click.Context, name: str, value: str) -> list[str]:
        """The arguments that a flag without an option stands for."""
        return [f"--{name}"]  # click refuses it, with suggestions

    def main(self, *args: Any, **extra: Any) -> NoReturn:
        prepare_standard_streams()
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
        except (Exception, KeyboardInterrupt) as failure:
            status = self.failure_status
            with suppress(OSError):  # standard error may be what failed
                _explain(failure, self.name or "pyopt")
        with suppress(OSError):
            sys.stderr.flush()
        os._exit(status)  # freeing the IR object by object would add a fifth


def _for_click(flag: str, option: click.Option, value: str | None, remaining: Any) -> list[str]:
    """One option as click wants it. A value that may be left out is taken only after `=`."""
    if option.is_flag:
        if value is None or click.BOOL.convert(value, option, None):
            return [flag]
        return (option.opts if flag in option.secondary_opts else option.secondary_opts)[:1]
    if value is None:
        implied = option.flag_value if isinstance(option.flag_value, str) else None
        value = next(remaining, None) if implied is None else implied
    if value is None:
        return [flag]
    return [f"{flag}={value}"] if flag.startswith("--") else [flag, value]


def _explain(failure: BaseException, command: str) -> None:
    if isinstance(failure, DiagnosticError):
        for diagnostic in failure.diagnostics:
            report(diagnostic)
    elif isinstance(failure, (click.Abort, KeyboardInterrupt)):
        log(f"{command}: interrupted")
    elif message := _plain_message(failure):
        log(printable(f"{command}: error: {message}"))
    elif os.environ.get(TRACEBACK_VARIABLE):
        sys.excepthook(type(failure), failure, failure.__traceback__)
    else:
        where = "".join([f" {note}" for note in getattr(failure, "__notes__", [])[:1]])
        log(printable(f"{command}: internal error{where}: {type(failure).__name__}: {failure}"))
        log(f"Set {TRACEBACK_VARIABLE}=1 to see the traceback.")


def _plain_message(failure: BaseException) -> str:
    """Empty if the failure is a fault of pyopt's."""
    if isinstance(failure, click.ClickException):
        return failure.format_message()
    if isinstance(failure, OSError) and failure.filename is not None:
        return f"cannot open '{failure.filename}': {failure.strerror}"
    if isinstance(failure, OSError) and failure.errno in _WRITE_ERRORS:
        return f"cannot write the output: {failure.strerror}"
    return "out of memory" if isinstance(failure, MemoryError) else ""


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
