"""Stops z3 when its CPU time is up, and keeps Ctrl-C from being lost in it."""

from __future__ import annotations

import signal
import threading
import time
from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import Final

_SECONDS_BETWEEN_LOOKS: Final = 0.02


class Watchdog:
    """Calls `interrupt` while the thread that made it is past `deadline` in CPU time.

    z3's own time limit is by the wall clock, so that load would change its answers.
    """

    def __init__(self, interrupt: Callable[[], None]) -> None:
        self.interrupt = interrupt
        self.deadline: float | None = None
        self.lock = threading.Lock()
        self.is_over = threading.Event()
        self.clock: Callable[[], float] = time.process_time
        if hasattr(time, "pthread_getcpuclockid"):  # macOS cannot read another thread's clock
            own = time.pthread_getcpuclockid(threading.get_ident())
            self.clock = partial(time.clock_gettime, own)
        self.thread = threading.Thread(target=self._watch, daemon=True)

    def allow(self, seconds: float | None) -> None:
        with self.lock:
            self.deadline = None if seconds is None else self.clock() + seconds

    def close(self) -> None:
        self.is_over.set()
        self.thread.join()

    def _watch(self) -> None:
        while not self.is_over.wait(_SECONDS_BETWEEN_LOOKS):
            with self.lock:
                if self.deadline is not None and self.clock() > self.deadline:
                    self.interrupt()


class HeldInterrupt:
    """A `KeyboardInterrupt` that is raised in z3's destructors or its ctypes glue is lost, so there
    it is held until `deliver`.
    """

    def __init__(self) -> None:
        self.is_held = False
        self.is_installed = False

    def install(self) -> None:
        self.is_installed = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        )
        if self.is_installed:
            signal.signal(signal.SIGINT, self._handle)

    def _handle(self, number: int, frame: FrameType | None) -> None:
        self.is_held = True
        if frame is None or not frame.f_globals.get("__name__", "").startswith(("z3", "ctypes")):
            self.deliver()

    def deliver(self) -> None:
        if self.is_held:
            self.is_held = False
            raise KeyboardInterrupt

    def close(self) -> None:
        if self.is_installed:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        self.deliver()
