"""Runs a function in a forked process, so that this one survives a crash or an endless loop."""

from __future__ import annotations

import ctypes
import faulthandler
import os
import pickle
import resource
import signal
import sys
import threading
from collections.abc import Callable
from math import inf
from typing import IO, Final, NoReturn, TypeVar

from pyopt.execute.interpreter.stops import OutOfBudget, Stop, UndefinedBehavior

T = TypeVar("T")

LIBC: Final = ctypes.CDLL(None)


class Crash(UndefinedBehavior):
    """A signal has ended the process."""

    prefix = "the program crashed: "


class Exit(Stop):
    """The program has called `exit`."""

    def __init__(self, status: int) -> None:
        super().__init__(f"the program exited with status {status}")
        self.status = status


def in_child(work: Callable[[], T], seconds: float = inf, output: IO[bytes] | None = None) -> T:
    """What `work` returns or raises, within `seconds` of CPU time. It prints to any `output`."""
    flush()
    answers, answer = os.pipe()
    orphaned, lifeline = os.pipe()
    child = os.fork()
    if not child:
        os.close(lifeline)
        _serve(work, answer, orphaned, seconds, output)
    os.close(answer)
    os.close(orphaned)
    try:
        with open(answers, "rb") as stream:
            data = stream.read()
    except BaseException:
        os.kill(child, signal.SIGKILL)
        raise
    finally:
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        os.close(lifeline)
    if status or not data:
        raise _failure(status, seconds)
    result: T
    result, failure = pickle.loads(data)
    if failure is not None:
        raise failure
    return result


def flush() -> None:
    """Python and C each buffer standard output."""
    sys.stdout.flush()
    LIBC.fflush(None)


def redirect_output(stream: IO[bytes]) -> None:
    flush()
    os.dup2(stream.fileno(), 1)


def _serve(
    work: Callable[[], object], answer: int, orphaned: int, seconds: float, output: IO[bytes] | None
) -> NoReturn:
    try:
        faulthandler.disable()
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        for number in (signal.SIGINT, signal.SIGPIPE, signal.SIGPROF):
            signal.signal(number, signal.SIG_DFL)  # Python's handlers wait for the call to return
        threading.Thread(target=_exit_with_parent, args=[orphaned], daemon=True).start()
        if output is not None:
            redirect_output(output)
            sys.stdout = open(1, "w", encoding="utf-8", errors="surrogateescape")  # noqa: SIM115
        if seconds < inf:
            signal.setitimer(signal.ITIMER_PROF, max(seconds, 1e-6))
        reply: tuple[object, Exception | None]
        try:
            try:
                reply = work(), None
            finally:
                flush()
        except Exception as failure:
            reply = None, failure
        signal.setitimer(signal.ITIMER_PROF, 0)
        with open(answer, "wb") as stream:
            pickle.dump(reply, stream)
        os._exit(0)
    finally:
        os._exit(1)


def _exit_with_parent(orphaned: int) -> None:
    os.read(orphaned, 1)
    os._exit(1)


def _failure(status: int, seconds: float) -> Exception:
    if status >= 0:
        return Exit(status)
    if -status == signal.SIGPROF and seconds < inf:
        return OutOfBudget("the time is up")
    if -status == signal.SIGPIPE:
        return BrokenPipeError()
    return Crash(f"{signal.strsignal(-status)} (signal {-status})")
