"""Cuts text into tokens with one regex. A token is a plain string, and "" ends the input.

A one-line `memref<...>`, `affine_map<...>`, `#dialect.attr<...>` and the like is a single
*compound* token, by which the parser remembers what it means; it is cut further only when it is
first seen. Offsets, lines and columns are worked out only if someone asks.
"""

from __future__ import annotations

import re
import sys
from bisect import bisect_right
from typing import Final

from pyopt.ir.attributes import Show
from pyopt.ir.locations import FileLocation, Location

_SPACE: Final = r"\s*+(?:(?!/)|(?://[^\n]*\s*)*)"
_STRING: Final = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
_SUFFIX: Final = r"(?:\d+|[A-Za-z$._-][\w$.-]*)"
_INNER: Final = r'<[^<>"/\n-]*(?:(?:->|-(?!>))[^<>"/\n-]*)*>(?!=)'
_ANGLED: Final = rf'<[^<>"/\n-]*(?:(?:->|-(?!>)|{_INNER})[^<>"/\n-]*)*>(?!=)'
_COMPOUND: Final = rf"(?:memref|vector|tensor|affine_map|[#!][\w$.]+){_ANGLED}"
# A stray `\"` is a token, or each one in an unclosed string would start a search for its end.
_SIMPLE: Final = (
    rf"[A-Za-z_][\w$.]*|0x\w+|\d+(?:\.\d*(?:[eE][-+]?\d+)?)?|{_STRING}|->|\{{-#|#-\}}"
    rf"|[\^#!]{_SUFFIX}|@(?:[A-Za-z_][\w$.]*|{_STRING})|\.\.\.|\\\x22|\S|\Z"
)
_COMMON: Final = rf"%{_SUFFIX}(?:#\d+|)|,|=|:|[A-Za-z_][\w$.]*+(?!<)|[()\[\]}}]"
_TOKEN: Final = re.compile(rf"{_SPACE}({_COMMON}|{_COMPOUND}|{_SIMPLE})", re.ASCII)
_BATCH: Final = 1 << 14  # characters

_MALFORMED: Final = {
    ".": "expected three consecutive dots for an ellipsis",
    "@": "@ identifier expected to start with letter or '_'",
    '"': "expected '\"' in string literal",
    "%": "invalid SSA name",
    "^": "invalid block name",
    "#": "invalid attribute name",
    "!": "invalid type identifier",
}


def _add_tokens(tokens: list[str], text: str, start: int) -> None:
    """Equal tokens share one string. Cutting some lines at a time keeps the copies few."""
    while start < len(text):
        end = text.find("\n", start + _BATCH) + 1 or len(text)  # no token spans lines
        tokens += map(sys.intern, filter(None, _TOKEN.findall(text, start, end)))
        start = end


def malformation(token: str) -> str | None:
    """Why `token` is no token at all, if that is so."""
    if len(token) != 1 or (token.isascii() and token.isalnum()) or token in "_,:=()[]{}<>+-*?|/":
        return None
    return _MALFORMED.get(token, "unexpected character")


def is_compound(token: str) -> bool:
    return len(token) > 2 and token[-1] == ">"


class Source:
    """A file, or a chunk of one that starts on `first_line`, at `first_column`."""

    def __init__(
        self, text: str, file: str = "<string>", first_line: int = 1, first_column: int = 1
    ) -> None:
        self.text = text
        self.file = file
        self.first_line = first_line
        self.first_column = first_column
        self._line_starts: list[int] = []

    def origin(self) -> FileLocation:
        """The location of the whole: line 0 for a file, as in MLIR."""
        start = self.first_line, self.first_column
        return FileLocation.get(self.file, 0, 0) if start == (1, 1) else self.location(0)

    def location(self, offset: int) -> FileLocation:
        if not self._line_starts:
            self._line_starts = [0, *[match.end() for match in re.finditer("\n", self.text)]]
        line = bisect_right(self._line_starts, offset) - 1
        before = self.text[self._line_starts[line] : offset].encode("utf-8", "surrogateescape")
        column = len(before) + (1 if line else self.first_column)
        return FileLocation.get(self.file, self.first_line + line, column)


class Tokens:
    """The tokens of a source, or of the compound token at `index` of `parent`."""

    def __init__(self, source: Source, parent: Tokens | None = None, index: int = 0) -> None:
        self.source = source
        self.parent = parent
        self.index = index
        self.text: str = source.text if parent is None else parent.items[index]
        self._start = 0 if parent is None else self.text.index("<")
        self._ends: list[int] = []
        self.items: list[str] = []  # a location outlives them, and may need them again
        self._cut()

    def _cut(self) -> None:
        self.items = [] if self.parent is None else [self.text[: self._start]]
        _add_tokens(self.items, self.text, self._start)
        self.items += ["", "", ""]  # so that looking ahead is always safe

    def end(self, index: int) -> int:
        """The offset in `text` just past a token."""
        if not self._ends:
            self._ends = [] if self.parent is None else [self._start]
            self._ends += [match.end() for match in _TOKEN.finditer(self.text, self._start)]
        return self._ends[min(index, len(self._ends) - 1)]

    def start(self, index: int) -> int:
        if not self.items:
            self._cut()
        # From the end, since the parser may have cut the front off a token such as `x4xf32`.
        return self.end(index) - len(self.items[index])

    def locate(self, offset: int) -> FileLocation:
        if self.parent is None:
            return self.source.location(offset)
        return self.parent.locate(self.parent.start(self.index) + offset)


class TokenLocation(Location):
    __slots__ = ("tokens", "index")

    def __init__(self, tokens: Tokens, index: int) -> None:
        self.tokens = tokens
        self.index = index

    def resolve(self) -> FileLocation:
        return self.tokens.locate(self.tokens.start(self.index))

    def position(self) -> FileLocation | None:
        return self.resolve()

    def format_inner(self, show: Show) -> str:
        return self.resolve().format_inner(show)
