"""Times a call over repeated runs, restoring the initial memory before each."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable, Iterable
from statistics import median
from time import perf_counter
from typing import Final

from pyopt.execute.native.process import redirect_output
from pyopt.execute.native.stores import read_bytes

_SECONDS: Final = 0.5
_FEWEST_RUNS: Final = 3
_MOST_RUNS: Final = 1000
_UNITS: Final = {"s": 1.0, "ms": 1e-3, "us": 1e-6}


class Timer:
    """Make it before the first run. Only that run may print."""

    def __init__(self, memory: Iterable[range]) -> None:
        self._saved = [(addresses.start, read_bytes(addresses)) for addresses in memory]

    def repeat(self, call: Callable[[], None]) -> list[float]:
        """The seconds of each further run. It discards this process's output from now on."""
        with open(os.devnull, "wb") as nowhere:
            redirect_output(nowhere)
        times: list[float] = []
        end = perf_counter() + _SECONDS
        while len(times) < _FEWEST_RUNS or (len(times) < _MOST_RUNS and perf_counter() < end):
            for address, data in self._saved:
                ctypes.memmove(address, data, len(data))
            start = perf_counter()
            call()
            times.append(perf_counter() - start)
        return times


def summary(times: list[float]) -> str:
    least, middle = _duration(min(times)), _duration(median(times))
    return f"time: {least} (the least of {len(times)} runs; median {middle})"


def _duration(seconds: float) -> str:
    unit = next((name for name, size in _UNITS.items() if seconds >= size), "us")
    return f"{seconds / _UNITS[unit]:.4g} {unit}"
