"""Bounds on the input, far above real use. They keep recursion, time and memory in check."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Final

MAX_NESTING: Final = 500  # of regions, types, attributes and parentheses together
MAX_AFFINE_DEPTH: Final = 1000
MAX_INTEGER_WIDTH: Final = 8192
MAX_LITERAL_LENGTH: Final = 3000  # characters of one number
MAX_RANK: Final = 200
MAX_EXPANSION: Final = 128 << 20  # characters that writing out aliases may add to a file
MAX_RESULTS: Final = 1 << 20  # of an op whose results follow from a type

# Python frames that the deepest legal input needs, in any pass.
_FRAMES: Final = 20 * MAX_NESTING
_ONE_CALL_AT_A_TIME: Final = RLock()


@contextmanager
def room_to_recurse() -> Iterator[None]:
    """Goes around each entry to pyopt, where threads take turns: the recursion limit belongs to
    the whole process, and so do the dialects and passes that a call may import half way through."""
    with _ONE_CALL_AT_A_TIME:
        previous = sys.getrecursionlimit()
        sys.setrecursionlimit(max(previous, _FRAMES))
        try:
            yield
        finally:
            sys.setrecursionlimit(previous)
