"""Errors, warnings and remarks, each with a location and any number of notes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Final

from pyopt.ir.attributes import Attribute, quote
from pyopt.ir.locations import CallSiteLocation, Location

if TYPE_CHECKING:
    from pyopt.ir.core import Operation

_LONGEST_LINE: Final = 240  # of source that is quoted whole
_MOST_CALLERS: Final = 10
# Control characters but for tab and newline, also as bytes that are not UTF-8.
_CONTROL: Final = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\udc80-\udc9f]")
_COLORS: Final = {"error": 31, "warning": 35, "remark": 34, "note": 36}


class Diagnostic:
    def __init__(self, severity: str, loc: Location, message: str) -> None:
        self.severity = severity  # "error", "warning", "remark" or "note"
        self.loc = loc
        self.message = message
        self.notes: list[Diagnostic] = []
        self.op: Operation | None = None  # what it is about, where that is known

    def render(self, sources: Mapping[str, str] | None = None, color: bool = False) -> str:
        """`file:line:col: error: ...`, with the line and a caret if `sources` has the file."""
        label = f"{self.severity}:"
        if color:
            label = f"\033[1;{_COLORS[self.severity]}m{label}\033[0m"
        at = self.loc.position()
        if at is None:
            lines = [self.loc.without_position(label) + printable(self.message)]
        else:
            lines = [
                f"{printable(at.file)}:{at.line}:{at.column}: {label} {printable(self.message)}"
            ]
            if sources and at.file in sources:
                lines += _excerpt(sources[at.file], at.line, at.column)
        notes = self._call_stack() + self.notes
        return "\n".join(lines + [note.render(sources, color) for note in notes])

    def _call_stack(self) -> list[Diagnostic]:
        notes: list[Diagnostic] = []
        site = self.loc.resolve()
        while isinstance(site, CallSiteLocation) and len(notes) < _MOST_CALLERS:
            site = site.caller
            at = site.position()
            if at is None:
                break
            notes.append(Diagnostic("note", at, "called from"))
        return notes

    def __repr__(self) -> str:
        return self.render()


class DiagnosticError(Exception):
    """Bad input or a failed pass. `diagnostics` says what and where."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = list(diagnostics)

    def note(self, loc: Location, message: str) -> DiagnosticError:
        """Attach a note to the last diagnostic: `raise op.error(...).note(loc, ...)`."""
        self.diagnostics[-1].notes.append(Diagnostic("note", loc, message))
        return self

    def then(self, other: DiagnosticError) -> DiagnosticError:
        """Both errors, as MLIR reports a failure again in what contains it."""
        return DiagnosticError(*self.diagnostics, *other.diagnostics)

    def __str__(self) -> str:
        return "\n".join([diagnostic.render() for diagnostic in self.diagnostics])


def error(loc: Location, message: str) -> DiagnosticError:
    return DiagnosticError(Diagnostic("error", loc, message))


def quoted(types: Iterable[Attribute]) -> str:
    """`'i32', 'f32'`, as MLIR's messages list types."""
    return ", ".join([f"'{type}'" for type in types])


def printable(text: str) -> str:
    """`text` with `\\1B` in place of each control character, which a terminal would obey."""
    # Under an ASCII locale, a file's name holds the bytes of its other characters one by one.
    text = text.encode("utf-8", "surrogateescape").decode("utf-8", "surrogateescape")
    return _CONTROL.sub(lambda match: quote(match[0])[1:-1], text)


_split_sources: Final[dict[str, list[str]]] = {}


def _excerpt(source: str, line: int, column: int) -> list[str]:
    if source not in _split_sources:
        _split_sources.clear()
        _split_sources[source] = source.split("\n")
    lines = _split_sources[source]
    if not 0 < line <= len(lines):
        return []
    # Columns count bytes, as MLIR's do.
    encoded = lines[line - 1].encode("utf-8", "surrogateescape")
    offset = max(column - 1, 0)
    before, after = encoded[:offset], encoded[offset:]
    if len(encoded) > _LONGEST_LINE:
        half = _LONGEST_LINE // 2
        before = b"..." + before[-half:] if len(before) > half else before
        after = after[:half] + b"..." if len(after) > half else after
    return [_readable(before + after), " " * len(_readable(before)) + "^"]


def _readable(data: bytes) -> str:
    """Without the control characters of a binary file, which a terminal would obey."""
    text = data.decode("utf-8", "replace").removesuffix("\r").expandtabs()
    return "".join([char if char.isprintable() else "\ufffd" for char in text])
