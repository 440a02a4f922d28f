"""How much a run may cost."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from time import thread_time
from typing import Final, NamedTuple

from pyopt.execute.interpreter.stops import OutOfBudget

OUT_OF_TIME: Final = "the time is up"


class _Children(threading.local):
    seconds = 0.0


_CHILDREN: Final = _Children()


def clock() -> float:
    """The CPU time of this thread and of the processes that it has waited for.

    Deadlines are by this clock, so that the machine's load changes no verdict.
    """
    return thread_time() + _CHILDREN.seconds


def resume_clock(time: float) -> None:
    """In a child process, whose own time starts at zero."""
    _CHILDREN.seconds = time - thread_time()


@contextmanager
def counting_children() -> Iterator[None]:
    before = os.times()
    try:
        yield
    finally:
        _CHILDREN.seconds += sum(os.times()[2:4]) - sum(before[2:4])


class Budget(NamedTuple):
    """A step is one op, or one element of a vector op. `deadline` is by `clock`. `elements` limits
    the vectors and tensors that a run holds at one time.

    A run that `is_impatient` gives up as soon as a loop's first iteration shows that it will not
    finish.
    """

    steps: int = 10_000_000
    deadline: float = inf
    is_impatient: bool = False
    elements: int = 1 << 24


def keep_to(deadline: float) -> None:
    if clock() > deadline:
        raise OutOfBudget(OUT_OF_TIME)
