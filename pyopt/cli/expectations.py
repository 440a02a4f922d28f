"""`--verify-diagnostics`: holds diagnostics to the `expected-error {{...}}` comments in a file."""

from __future__ import annotations

import re
from collections.abc import Iterable

from pyopt.ir.diagnostics import Diagnostic, error
from pyopt.ir.locations import FileLocation
from pyopt.syntax.lexer import Source

_ANNOTATION = re.compile(
    r"expected-(error|note|remark|warning)(-re)? *"
    r"(?:@([+-]\d{1,9}|above|below|unknown))? *\{\{(.*)\}\}\s*$"
)


class Expectation:
    def __init__(self, match: re.Match[str], written: FileLocation) -> None:
        self.severity, is_regex, self.designator, self.text = match.groups()
        self.written = written
        self.line: int | None = None  # of the diagnostic; None for one without a position
        self.is_met = False
        # In `-re`, what is inside `{{...}}` is a regular expression and the rest is plain text.
        parts = re.split(r"\{\{(.*?)\}\}", self.text) if is_regex else [self.text]
        pattern = "".join([f"(?:{s})" if i % 2 else re.escape(s) for i, s in enumerate(parts)])
        try:
            self.pattern = re.compile(pattern)
        except re.error as problem:
            raise error(written, f"invalid regex: {problem.msg}") from None


def read_expectations(source: Source) -> list[Expectation]:
    expectations: list[Expectation] = []
    waiting: list[Expectation] = []  # for the next line without an annotation
    last_plain = source.first_line
    for number, line in enumerate(source.text.split("\n"), source.first_line):
        match = _ANNOTATION.search(line)
        if match is None:
            for expectation in waiting:
                expectation.line = number
            waiting, last_plain = [], number
            continue
        expectation = Expectation(match, FileLocation.get(source.file, number, match.start() + 1))
        expectations.append(expectation)
        if expectation.designator == "below":
            waiting.append(expectation)
        elif expectation.designator == "above":
            expectation.line = last_plain
        elif expectation.designator != "unknown":
            expectation.line = number + int(expectation.designator or 0)
    return expectations


def mismatches(
    source: Source, diagnostics: Iterable[Diagnostic], is_strict: bool = True
) -> list[Diagnostic]:
    """An error for each diagnostic that did not come and, if strict, each that was not expected."""
    expectations = read_expectations(source)
    errors: list[Diagnostic] = []
    for diagnostic in [each for first in diagnostics for each in [first, *first.notes]]:
        at = diagnostic.loc.position()
        line = at.line if at else None
        similar = [
            e for e in expectations if e.line == line and e.pattern.search(diagnostic.message)
        ]
        exact = [e for e in similar if e.severity == diagnostic.severity]
        if exact:
            min(exact, key=lambda e: e.is_met).is_met = True
        elif not is_strict:
            continue
        elif similar:
            message = f"'{diagnostic.severity}' diagnostic emitted when expecting a "
            message += f"'{similar[0].severity}'"
            errors.append(Diagnostic("error", similar[0].written, message))
        else:
            message = f"unexpected {diagnostic.severity}: {diagnostic.message}"
            errors.append(Diagnostic("error", diagnostic.loc, message))
    return errors + [
        Diagnostic("error", e.written, f'expected {e.severity} "{e.text}" was not produced')
        for e in expectations
        if not e.is_met
    ]
