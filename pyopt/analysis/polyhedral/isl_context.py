"""Each thread's isl context, and the budget that keeps isl from running for ever."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

import islpy as isl

from pyopt.rewrite.context import NotApplicable

# isl counts its allocations. A million take a second or less.
OPERATIONS: Final = 5_000_000


class _State(threading.local):
    def __init__(self) -> None:
        self.context = isl.Context()
        self.has_budget = False


_STATE: Final = _State()


def parse_set(text: str) -> isl.Set:
    return isl.Set(text, context=_STATE.context)


def parse_map(text: str) -> isl.Map:
    return isl.Map(text, context=_STATE.context)


@contextmanager
def isl_budget(operations: int = OPERATIONS) -> Iterator[None]:
    """Raise `NotApplicable` after so many isl operations. A nested budget shares the outer one."""
    if _STATE.has_budget:
        yield
        return
    context, _STATE.has_budget = _STATE.context, True
    context.reset_operations()
    context.set_max_operations(operations)
    try:
        yield
    except isl.Error:
        if not _is_spent(context):
            raise
        raise NotApplicable("its dependences are too complex to analyze in time") from None
    finally:
        context.set_max_operations(0)
        _STATE.has_budget = False


def _is_spent(context: isl.Context) -> bool:
    """A spent budget fails every call, each with a message of its own."""
    try:
        isl.Space.unit(context)
    except isl.Error:
        return True
    return False
