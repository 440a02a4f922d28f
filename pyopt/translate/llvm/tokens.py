"""The tokens of LLVM IR text, as plain strings, and a cursor over them."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Container
from functools import cached_property
from typing import TypeVar

from pyopt.ir.diagnostics import DiagnosticError, error
from pyopt.ir.locations import FileLocation, Location

T = TypeVar("T")

# A label keeps its colon. The last token is the empty string.
_TOKEN = re.compile(
    r'\s*+(?:;[^\r\n]*+\s*+)*+(c"[^"]*+"|[%@!$#]?+(?:[-+.$\w]++|"[^"]*+"):?|.|$)', re.ASCII
)
_ESCAPE = re.compile(rb"\\([0-9A-Fa-f]{2}|\\)")
_INTEGER = re.compile(r"-?[0-9]{1,80}")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class TokenLocation(Location):
    """Works out its line and column only when it is reported."""

    __slots__ = ("cursor", "index")

    def __init__(self, cursor: Cursor, index: int) -> None:
        self.cursor = cursor
        self.index = index

    def position(self) -> FileLocation:
        return self.cursor.position(self.index)


def unescape(quoted: str) -> bytes:
    def byte(match: re.Match[bytes]) -> bytes:
        return b"\\" if match[1] == b"\\" else bytes([int(match[1], 16)])

    return _ESCAPE.sub(byte, quoted[1:-1].encode(errors="surrogateescape"))


def is_string(token: str) -> bool:
    return len(token) > 1 and token[0] == token[-1] == '"'


def is_name(token: str, sigil: str) -> bool:
    return len(token) > 1 and token[0] == sigil and token[-1] != ":"


class Cursor:
    def __init__(self, text: str, file: str) -> None:
        self.text = text
        self.file = file
        self.tokens: list[str] = [*_TOKEN.findall(text), ""]  # one more, to look ahead
        self.index = 0

    @cached_property
    def _offsets(self) -> tuple[list[int], list[int]]:
        """Where the tokens start, and where the lines do."""
        return (
            [match.start(1) for match in _TOKEN.finditer(self.text)],
            [0, *(match.end() for match in re.finditer("\n", self.text))],
        )

    def position(self, index: int) -> FileLocation:
        tokens, lines = self._offsets
        line = bisect_right(lines, tokens[index])
        before = self.text[lines[line - 1] : tokens[index]].encode(errors="surrogateescape")
        return FileLocation.get(self.file, line, len(before) + 1)

    def here(self) -> Location:
        return TokenLocation(self, self.index)

    def expected(self, what: str) -> DiagnosticError:
        found = f"'{self.peek()[:60]}'" if self.peek() else "the end of the file"
        return error(self.here(), f"expected {what}, found {found}")

    def peek(self) -> str:
        return self.tokens[self.index]

    def peek_second(self) -> str:
        return self.tokens[self.index + 1]

    def take(self) -> str:
        token = self.tokens[self.index]
        if not token:
            raise error(self.here(), "unexpected end of the file")
        self.index += 1
        return token

    def accept(self, token: str) -> bool:
        if self.tokens[self.index] == token:
            self.index += 1
            return True
        return False

    def expect(self, token: str) -> None:
        if self.tokens[self.index] != token:
            raise self.expected(f"'{token}'")
        self.index += 1

    def one_of(self, tokens: Container[str], what: str) -> str:
        if self.peek() not in tokens:
            raise self.expected(what)
        return self.take()

    def integer(self) -> int:
        if not _INTEGER.fullmatch(self.peek()):
            raise self.expected("an integer")
        return int(self.take())

    def count(self) -> int:
        """A size, an index or an alignment."""
        number = self.integer()
        if not 0 <= number < 1 << 32:
            raise error(TokenLocation(self, self.index - 1), "this number is out of range")
        return number

    def string(self) -> str:
        if not is_string(self.peek()):
            raise self.expected("a string")
        return self.decode(self.take())

    def decode(self, token: str) -> str:
        """A name without its sigil, or a string, with quotes and escapes resolved."""
        if not is_string(token):
            return token
        data = unescape(token)
        if b"\0" in data:
            raise error(TokenLocation(self, self.index - 1), "a name cannot hold a null byte")
        return data.decode(errors="surrogateescape")

    def separated(self, parse: Callable[[], T], closer: str) -> list[T]:
        """Items with commas between them, and then `closer`."""
        if self.accept(closer):
            return []
        items = [parse()]
        while self.accept(","):
            items.append(parse())
        self.expect(closer)
        return items

    def skip_brackets(self) -> None:
        closers = [_CLOSERS[self.one_of(_CLOSERS, "an opening bracket")]]
        while closers:
            token = self.take()
            if token in _CLOSERS:
                closers.append(_CLOSERS[token])
            elif token == closers[-1]:
                closers.pop()
