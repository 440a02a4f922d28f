"""The MLIR of 2020 and 2021: bare `func`, the standard dialect, one `scf.reduce` for each result.

`reader` turns such text into today's IR. An op that has only changed its name is read as today's
(`names`); one whose syntax has changed has a definition of its own and an upgrade (`standard`,
`shaped`), and so do the ops of scf, which are verified by the rules of their time (`loops`).
"""

from __future__ import annotations

from collections.abc import Sequence

_AFTER_FUNC = ("@", "(", "private", "public", "nested")


def is_old_syntax(tokens: Sequence[str]) -> bool:
    """Whether the first function among `tokens` is a bare `func`."""
    for position, token in enumerate(tokens):
        if "func" in token:
            name = token.strip('"')
            if name in ("func", "builtin.func") and tokens[position + 1].startswith(_AFTER_FUNC):
                return True
            if name.endswith(".func"):
                return False
    return False
