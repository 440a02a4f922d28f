"""`@file` on a command line stands for the arguments in that file, which may name further files."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

import click

from pyopt.cli.streams import read_source

# A `#` starts a comment only at the start of a word, and not inside quotes.
_QUOTED_OR_COMMENT = r"""(\\.|"(?:[^"\\]|\\.)*"|'[^']*')|(?<!\S)#.*"""


def expand_response_files(
    args: Sequence[str], only_first: bool = False, open_files: Sequence[str] = ()
) -> list[str]:
    """`only_first` is for a command whose other arguments may start with `@` themselves."""
    expanded: list[str] = []
    for position, arg in enumerate(args):
        path = arg[1:]
        names_file = arg.startswith("@") and os.path.exists(path) and not os.path.isdir(path)
        if not names_file or (only_first and position):
            expanded.append(arg)
        elif any(os.path.samefile(path, outer) for outer in open_files):
            raise click.UsageError(f"response file '{path}' includes itself")
        else:
            expanded += expand_response_files(_words_in(path), only_first, [*open_files, path])
    return expanded


def _words_in(path: str) -> list[str]:
    import shlex

    text = read_source(os.path.join(os.curdir, path)).text
    if "\0" in text:
        raise click.UsageError(f"cannot read response file '{path}': it holds a null character")
    try:
        return shlex.split(re.sub(_QUOTED_OR_COMMENT, r"\1", text))
    except ValueError as problem:
        reason = str(problem).lower()
        raise click.UsageError(f"cannot read response file '{path}': {reason}") from None
