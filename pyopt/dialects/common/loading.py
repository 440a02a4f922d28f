"""From text or bytecode to verified IR: the one way in for every command and for the API."""

from __future__ import annotations

from collections.abc import Callable, Set

from pyopt.bytecode import is_bytecode
from pyopt.dialects.legacy import is_old_syntax
from pyopt.ir.diagnostics import Diagnostic, DiagnosticError
from pyopt.ir.dialects import find_op
from pyopt.ir.verifier import verify
from pyopt.syntax.document import Document, parse_document
from pyopt.syntax.lexer import Source
from pyopt.syntax.parser import Parser


def load(
    source: Source,
    allow_unregistered: bool = False,
    implicit_module: bool = True,
    warn: Callable[[Diagnostic], None] | None = None,
) -> Document:
    """With `warn`, a dialect that is written as in another version of MLIR is kept as written."""
    try:
        return _load(source, allow_unregistered, implicit_module)
    except DiagnosticError as failure:
        if warn is None or is_bytecode(source.text):
            raise
        return _load_keeping(source, allow_unregistered, implicit_module, failure, warn)


def _load(
    source: Source, allow_unregistered: bool, implicit_module: bool, kept: Set[str] = frozenset()
) -> Document:
    if is_bytecode(source.text):
        from pyopt.bytecode.reader import read_bytecode

        document = read_bytecode(source, allow_unregistered, implicit_module)
    elif is_old_syntax((parser := Parser(source, allow_unregistered)).tokens):
        from pyopt.dialects.legacy.reader import read_old_document

        document = read_old_document(source, allow_unregistered, implicit_module, kept)
    else:
        if kept:
            from pyopt.dialects.legacy.opaque import KeepingParser

            parser = KeepingParser(source, allow_unregistered, find_op, kept)
        document = parse_document(parser, implicit_module)
    verify(document.op)
    return document


def _load_keeping(
    source: Source,
    allow_unregistered: bool,
    implicit_module: bool,
    failure: DiagnosticError,
    warn: Callable[[Diagnostic], None],
) -> Document:
    """Keeps one more dialect after each error. If that does not help, `failure` stands."""
    from pyopt.dialects.legacy.opaque import blamed_dialects

    kept: set[str] = set()
    first = error = failure.diagnostics[0]
    while blamed := blamed_dialects(error, source) - kept:
        kept |= blamed
        try:
            document = _load(source, allow_unregistered, implicit_module, kept)
        except DiagnosticError as again:
            error = again.diagnostics[0]
            continue
        names = " and ".join(f"'{name}'" for name in sorted(kept))
        message = f"{first.message}; {names} will be kept as written and not verified"
        warn(Diagnostic("warning", first.loc, message))
        return document
    raise failure
