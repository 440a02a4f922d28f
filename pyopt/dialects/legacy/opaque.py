"""Ops, types and attributes as other versions of MLIR wrote them.

A file may have a `gpu.module_end`, a `bufferization.to_memref`, or a data layout of `i32`s. The
parts of a dialect depend on each other, so all of them are then kept as written, like those of an
unknown dialect.
"""

from __future__ import annotations

import re
from collections.abc import Set
from functools import cache
from typing import Any, Final

from pyopt.ir import dialects, traits
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import Diagnostic
from pyopt.ir.dialects import FindOp
from pyopt.syntax.foreign import foreign_symbol
from pyopt.syntax.lexer import Source
from pyopt.syntax.parser import Parser

# The name of an op, type or attribute of a dialect that may be kept.
_MENTION: Final = re.compile(r"""["'#!](async|bufferization|complex|dlti|gpu|llvm|transform)[.<]""")
# These stand alone and have never changed.
_STABLE: Final = re.compile(
    r"complex\.constant|llvm\.mlir\.undef|gpu\.barrier|gpu\.(?:thread|block|grid|global|cluster)_.*"
    r"|#gpu<dim|#gpu\.address_space.*|!transform.*"
)


def blamed_dialects(error: Diagnostic, source: Source) -> set[str]:
    """Those that the message names, or else the line of the error."""
    named = _MENTION.findall(error.message)
    at = error.loc.position()
    if not named and at is not None and at.file == source.file:
        line = at.line - source.first_line
        named = _MENTION.findall("".join(source.text.split("\n")[line : line + 1]))
    return set(named)


class KeepingParser(Parser):
    """Keeps the generic ops, the types and the attributes of the dialects `kept` as written."""

    def __init__(
        self, source: Source, allow_unregistered: bool, find_op: FindOp, kept: Set[str]
    ) -> None:
        super().__init__(source, allow_unregistered, self._find_op)
        self._find_defined = find_op
        self._kept = kept
        self._quoted = {token[1:-1] for token in self.tokens if token.startswith('"')}

    def _find_op(self, name: str) -> OpDef[Any] | None:
        if not self._keeps_op(name):
            return self._find_defined(name)
        return _opaque_op(name) if self.allow_unregistered else None

    def _keeps_op(self, name: str) -> bool:
        dialect = name.partition(".")[0]
        if dialect not in self._kept or _STABLE.fullmatch(name):
            return False
        if dialect == "bufferization":  # its ops do not depend on each other
            return dialects.find_op(name) is None
        # A script may have some ops in generic form among others in custom form.
        return dialect != "transform" or name in self._quoted

    def alias_or_dialect_symbol(self) -> Attribute:
        name, has_body = self.peek(), self.peek(1) == "<"
        start = f"{name}<{self.peek(2)}" if has_body else name
        is_symbol = "." in name or has_body
        if (
            not is_symbol
            or name[1:].partition(".")[0] not in self._kept
            or _STABLE.fullmatch(start)
        ):
            return super().alias_or_dialect_symbol()
        text = self.take() + (self.balanced_text() if has_body else "")
        return foreign_symbol(text, self.aliases)


@cache
def _opaque_op(name: str) -> OpDef[Operation]:
    scope = [traits.AFFINE_SCOPE] if name in ("gpu.func", "gpu.launch") else []
    return OpDef(name, Operation, given_traits=scope, is_registered=False)
