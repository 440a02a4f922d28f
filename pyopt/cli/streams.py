"""How the commands read their input, write their output, and speak to the user."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping

import click

from pyopt.ir.diagnostics import Diagnostic
from pyopt.syntax.lexer import Source

# The text of each file that has been read, for the excerpts in diagnostics.
SOURCES: dict[str, str] = {}


def wants_color() -> bool:
    """For what goes to standard error."""
    return sys.stderr.isatty() and not os.environ.get("NO_COLOR")


def log(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def report(diagnostic: Diagnostic, sources: Mapping[str, str] = SOURCES) -> None:
    log(diagnostic.render(sources, wants_color()))


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def read_source(path: str) -> Source:
    """A text file, or standard input for `-`."""
    file: str | int = sys.stdin.fileno() if path == "-" else path
    with open(file, encoding="utf-8-sig", errors="surrogateescape", closefd=path != "-") as stream:
        source = Source(stream.read(), "<stdin>" if path == "-" else path)
    SOURCES[source.file] = source.text
    return source


def write_output(path: str, data: bytes) -> None:
    """To standard output for `-`. A file is replaced whole or not at all."""
    is_file = path != "-" and (os.path.isfile(path) or not os.path.exists(path))
    if not is_file:
        with click.open_file(path, "wb") as stream:
            stream.write(data)
        return
    target = os.path.realpath(path)
    draft = f"{target}.{os.getpid()}.tmp"
    try:
        with open(draft, "xb") as stream:
            stream.write(data)
        if os.path.exists(target):
            os.chmod(draft, os.stat(target).st_mode)
        os.replace(draft, target)
    except OSError as failure:
        raise click.ClickException(f"cannot write '{path}': {failure.strerror}") from None
    finally:
        if os.path.exists(draft):
            os.remove(draft)
