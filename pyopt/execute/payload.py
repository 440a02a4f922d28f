"""Reads a file to be run or checked: its transform script is no part of the program."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Final

from pyopt.dialects.common.loading import load
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Diagnostic
from pyopt.syntax.lexer import Source

_SCRIPT: Final = r'"?transform\.(?:named_sequence|sequence|with_pdl_patterns)\b"?'
_RESULTS: Final = r"%[\w$.:,% -]+=\s*"
# The start of an op, a block, an alias or the file's metadata. Any other line goes on the last.
_START: Final = rf"""{_RESULTS}|[\^"]|\w+\.\w|(?:module|func|return)\b|[#!][\w$.]+\s*=|{{-#|\Z"""
_PIECES: Final = re.compile(
    rf"""(?P<script>(?:{_RESULTS})?(?<![\w.$@%#!]){_SCRIPT})|"(?:[^"\\\n]|\\.)*"|//[^\n]*"""
    rf"|(?P<opens>[({{])|(?P<closes>[)}}])|(?P<ends>\n(?=\s*(?:{_START})))"
)


def load_payload(source: Source, warn: Callable[[Diagnostic], None] | None = None) -> Operation:
    """The module. Its script is not even parsed, since it may hold ops that pyopt lacks."""
    text = _without_scripts(source.text) if "transform." in source.text else source.text
    return load(Source(text, source.file), allow_unregistered=True, warn=warn).op


def _without_scripts(text: str) -> str:
    """Blanks keep every location as it was."""
    kept: list[str] = []
    copied, start, depth = 0, None, 0
    for piece in _PIECES.finditer(text + "\n"):
        if start is None:
            start = piece.start() if piece.lastgroup == "script" else None
            continue
        depth += (piece.lastgroup == "opens") - (piece.lastgroup == "closes")
        if depth < 0 or (depth == 0 and piece.lastgroup == "ends"):
            kept += [text[copied:start], re.sub(r"[^\n]", " ", text[start : piece.start()])]
            copied, start, depth = piece.start(), None, 0
    return "".join(kept) + text[copied:]
