"""How much a run may cost."""

from __future__ import annotations

from math import inf
from time import thread_time
from typing import Final, NamedTuple

from pyopt.execute.interpreter.stops import OutOfBudget

OUT_OF_TIME: Final = "the time is up"

# Deadlines are in the CPU time of the thread, so that the machine's load changes no verdict.
clock: Final = thread_time


class Budget(NamedTuple):
    """A step is one op, or one element of a vector op. `deadline` is by `clock`. `elements` limits
    the vectors and tensors that a run holds at one time.

    An impatient run gives up as soon as a loop's first iteration shows that it will not finish.
    """

    steps: int = 10_000_000
    deadline: float = inf
    is_impatient: bool = False
    elements: int = 1 << 24


def keep_to(deadline: float) -> None:
    if clock() > deadline:
        raise OutOfBudget(OUT_OF_TIME)
