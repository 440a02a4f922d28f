"""From text or bytecode to verified IR: the one way in for every command and for the API."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from pyopt.bytecode import is_bytecode
from pyopt.dialects.legacy import is_old_syntax
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.dialects import FindOp, find_op
from pyopt.ir.verifier import verify
from pyopt.syntax.document import Document, parse_document
from pyopt.syntax.lexer import Source
from pyopt.syntax.parser import Parser


def load(
    source: Source, allow_unregistered: bool = False, implicit_module: bool = True
) -> Document:
    try:
        return _load(source, allow_unregistered, implicit_module)
    except DiagnosticError:
        from pyopt.dialects.legacy.opaque import has_changeable_ops, keeping_opaque

        if allow_unregistered and has_changeable_ops(source.text):
            with suppress(DiagnosticError):
                return _load(source, allow_unregistered, implicit_module, keeping_opaque)
        raise


def _load(
    source: Source,
    allow_unregistered: bool,
    implicit_module: bool,
    adapt: Callable[[FindOp], FindOp] = lambda find: find,
) -> Document:
    if is_bytecode(source.text):
        from pyopt.bytecode.reader import read_bytecode

        document = read_bytecode(source, allow_unregistered, implicit_module)
    elif is_old_syntax((parser := Parser(source, allow_unregistered, adapt(find_op))).tokens):
        from pyopt.dialects.legacy.reader import read_old_document

        document = read_old_document(source, allow_unregistered, implicit_module, adapt)
    else:
        document = parse_document(parser, implicit_module)
    verify(document.op)
    return document
