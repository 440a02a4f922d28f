"""The bottom of the parser: steps through tokens, reads the simplest things, and makes errors."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Final, TypeVar

from mypy_extensions import mypyc_attr

from pyopt.ir.diagnostics import DiagnosticError, error
from pyopt.ir.locations import Location
from pyopt.syntax.lexer import Source, TokenLocation, Tokens, malformation
from pyopt.syntax.limits import MAX_LITERAL_LENGTH, MAX_NESTING

T = TypeVar("T")

_ESCAPE: Final = re.compile(rb"\\([0-9A-Fa-f]{2}|.)", re.DOTALL)
_ESCAPED: Final = {b"n": b"\n", b"t": b"\t", b'"': b'"', b"\\": b"\\"}
_CLOSERS: Final = {"<": ">", "(": ")", "[": "]", "{": "}"}
_INTEGER: Final = re.compile(r"[0-9]+|0x[0-9A-Fa-f]+")


def is_word(token: str) -> bool:
    first = token[:1]
    return (first.isalpha() or first == "_") and first.isascii()


def is_integer(token: str) -> bool:
    return _INTEGER.fullmatch(token) is not None


@mypyc_attr(allow_interpreted_subclasses=True)
class Cursor:
    """A position `at` is an index into the tokens, as `pos` is."""

    def __init__(self, source: Source) -> None:
        self.stream = Tokens(source)
        self.tokens = self.stream.items
        self.pos = 0
        self.depth = 0
        self.custom_op = ""  # the op whose custom form is being read
        self.op_start = 0  # where the name of the latest op in custom form is

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.pos + ahead]

    def take(self) -> str:
        token = self.tokens[self.pos]
        if token:
            self.pos += 1
        return token

    def accept(self, token: str) -> bool:
        if self.tokens[self.pos] == token:
            self.pos += 1
            return True
        return False

    def expect(self, token: str, context: str = "") -> None:
        """`context` ends the message: `expect(")", " to end operand list")`."""
        if self.tokens[self.pos] != token:
            message = f"expected '{token}'{context}"
            raise self.error(message) if is_word(token) else self.wrong_token(message)
        self.pos += 1

    # Errors

    def loc(self, at: int | None = None) -> Location:
        return TokenLocation(self.stream, self.pos if at is None else at)

    def syntax_error(self, message: str, at: int | None = None) -> DiagnosticError:
        """An error at a token, by default the next."""
        malformed = malformation(self.peek())
        if malformed:
            return error(self.loc(), malformed)
        if at is None and not self.peek():  # on the last line, not after it
            return error(self.stream.locate(max(len(self.stream.text) - 1, 0)), message)
        return error(self.loc(at), message)

    def error(self, message: str, at: int | None = None) -> DiagnosticError:
        """A `syntax_error` that starts `custom op 'name' `, as those of an op's own parser do."""
        prefix = f"custom op '{self.custom_op}' " if self.custom_op else ""
        return self.syntax_error(prefix + message, at)

    def wrong_token(self, message: str) -> DiagnosticError:
        """An error where something is missing: just after the previous token."""
        if self.pos == 0 or malformation(self.peek()):
            return self.syntax_error(message)
        return error(self.stream.locate(self.stream.end(self.pos - 1)), message)

    def descend(self) -> None:
        """Enter something nested; the caller lowers `depth` again."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.syntax_error(f"nesting is deeper than the limit of {MAX_NESTING}")

    # Lists

    def comma_separated(self, item: Callable[[], T]) -> list[T]:
        items = [item()]
        while self.accept(","):
            items.append(item())
        return items

    def comma_separated_until(self, closer: str, item: Callable[[], T]) -> list[T]:
        items = self.comma_separated(item)
        if not self.accept(closer):
            raise self.wrong_token(f"expected ',' or '{closer}'")
        return items

    def delimited(self, brackets: str, item: Callable[[], T], context: str = "") -> list[T]:
        """Any number of items between `brackets`, which is "()", "[]", "<>" or "{}"."""
        self.expect(brackets[0], context)
        if self.accept(brackets[1]):
            return []
        items = self.comma_separated(item)
        self.expect(brackets[1], context)
        return items

    # Words, numbers and strings

    def keyword(self) -> str:
        if not is_word(self.peek()):
            raise self.error("expected valid keyword")
        return self.take()

    def natural(self, message: str = "expected integer value") -> int:
        token = self.peek()
        if not is_integer(token):
            raise self.wrong_token(message)
        self.check_literal_length()
        self.pos += 1
        return int(token, 16 if token.startswith("0x") else 10)

    def unsigned(self, width: int, message: str) -> int:
        value = self.natural(message)
        if value >> width:
            raise self.syntax_error(message, self.pos - 1)
        return value

    def check_literal_length(self) -> None:
        if len(self.peek()) > MAX_LITERAL_LENGTH:
            raise self.syntax_error(f"number is longer than the limit of {MAX_LITERAL_LENGTH}")

    def at_integer(self) -> bool:
        return is_integer(self.peek(int(self.peek() == "-")))

    def integer(self) -> int:
        """An integer that fits 64 bits."""
        at = self.pos
        if not self.at_integer():
            raise self.error("expected integer value")
        value = -self.natural() if self.accept("-") else self.natural()
        if not -(2**63) <= value < 2**63:
            raise self.error("integer value too large", at)
        return value

    def at_string(self) -> bool:
        token = self.peek()
        return len(token) > 1 and token[0] == '"'

    def string(self) -> str:
        if not self.at_string():
            raise self.error("expected string")
        return self._unquote(self.take())

    def word_or_string(self) -> str:
        if not (self.at_string() or is_word(self.peek())):
            raise self.error("expected valid keyword or string")
        return self.string() if self.at_string() else self.take()

    def at_symbol(self) -> bool:
        token = self.peek()
        return len(token) > 1 and token[0] == "@"

    def symbol_name(self) -> str:
        if not self.at_symbol():
            raise self.error("expected valid '@'-identifier for symbol name")
        name = self.take()[1:]
        return self._unquote(name) if name[0] == '"' else name

    def _unquote(self, literal: str) -> str:
        if "\\" not in literal:
            return literal[1:-1]
        raw = _ESCAPE.sub(self._unescape, literal[1:-1].encode("utf-8", "surrogateescape"))
        return raw.decode("utf-8", "surrogateescape")

    def _unescape(self, match: re.Match[bytes]) -> bytes:
        code = match[1]
        if len(code) == 2:
            return bytes([int(code, 16)])
        if code not in _ESCAPED:
            raise self.syntax_error("unknown escape in string literal", self.pos - 1)
        return _ESCAPED[code]

    # Compound tokens

    def inside_compound(self, parse: Callable[[], T]) -> T:
        """Run `parse` on the parts of the next token."""
        outer, pos = self.stream, self.pos
        self.stream = Tokens(outer.source, outer, pos)
        self.tokens, self.pos = self.stream.items, 0
        result = parse()
        if self.peek():
            raise self.syntax_error(f"unexpected '{self.peek()}'")
        self.stream, self.tokens, self.pos = outer, outer.items, pos + 1
        return result

    def balanced_text(self) -> str:
        """The text from the next `<` to its `>`, as written."""
        first = self.pos
        openers: list[str] = []
        while openers or self.pos == first:
            token = self.peek()
            if token in _CLOSERS:
                openers.append(token)
            elif token == ">" and self.peek(1) == "=" and openers[-1] != "<":
                pass
            elif token in ("", '"', ">", ")", "]", "}"):
                opener = openers.pop()
                if token != _CLOSERS[opener]:
                    message = f"unbalanced '{opener}' character in pretty dialect name"
                    raise self.syntax_error(message, first)
            self.pos += 1
        return self.stream.text[self.stream.start(first) : self.stream.end(self.pos - 1)]
