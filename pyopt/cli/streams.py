"""How the commands read their input, write their output, and speak to the user."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import TextIO

import click

from pyopt.bytecode import MAGIC
from pyopt.ir.diagnostics import Diagnostic
from pyopt.syntax.lexer import Source

# The text of each file that has been read, for the excerpts in diagnostics.
SOURCES: dict[str, str] = {}


def wants_color() -> bool:
    """For what goes to standard error."""
    context = click.get_current_context(silent=True)
    if context is not None and context.color is not None:
        return context.color
    return sys.stderr.isatty() and not os.environ.get("NO_COLOR")


def log(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def report(diagnostic: Diagnostic, sources: Mapping[str, str] = SOURCES) -> None:
    log(diagnostic.render(sources, wants_color()))


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def decode(data: bytes) -> str:
    """Any bytes, which `encode` gives back."""
    return data.decode("utf-8", "surrogateescape")


def prepare_standard_streams() -> None:
    """Make them UTF-8. Python sets a closed one to None; here, using one is an `OSError`."""
    sys.stdin = sys.stdin or os.fdopen(os.open(os.devnull, os.O_WRONLY))
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")


def read_source(path: str) -> Source:
    """A file of text or bytecode, or standard input for `-`."""
    file, name = (sys.stdin.fileno(), "<stdin>") if path == "-" else (path, path)
    try:
        with open(file, "rb", closefd=path != "-") as stream:
            data = stream.read()
    except OSError as failure:
        failure.filename = name
        raise
    if data.startswith(MAGIC):
        return Source(decode(data), name)
    SOURCES[name] = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "surrogateescape").read()
    return Source(SOURCES[name], name)


def write_output(path: str, data: bytes) -> None:
    """To standard output for `-`. A file that cannot be written whole stays as it was."""
    try:
        if stream := _standard_stream(path):
            stream.flush()
            stream.buffer.write(data)
            stream.flush()
        elif os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:
                device.write(data)
        else:
            _overwrite(path, data)
    except BrokenPipeError:
        raise
    except OSError as failure:
        name = "to standard output" if path == "-" else f"'{path}'"
        raise click.ClickException(f"cannot write {name}: {failure.strerror}") from None


def _standard_stream(path: str) -> TextIO | None:
    """The stream that `/dev/stdout` or the like names. Opened anew, it would lose its position."""
    if path == "-":
        return sys.stdout
    for stream in (sys.stdout, sys.stderr) if os.path.exists(path) else ():
        if os.path.samestat(os.stat(path), os.fstat(stream.fileno())):
            return stream
    return None


def _overwrite(path: str, data: bytes) -> None:
    """In place, so that the file keeps its links, owner and permissions.

    It is cut only once all is written, so there is always room to put the old bytes back.
    """
    existed = os.path.exists(path)
    with open(os.open(path, os.O_WRONLY | os.O_CREAT, 0o666), "wb", buffering=0) as file:
        old = b""
        with suppress(PermissionError), open(path, "rb") as readable:
            old = readable.read()
        try:
            while file.tell() < len(data):
                file.write(memoryview(data)[file.tell() :])
            file.truncate()
        except BaseException:
            damaged = old[: file.tell()]
            file.seek(0)
            file.write(damaged)
            file.truncate(len(old))
            if not existed:
                os.remove(os.path.realpath(path))
            raise
