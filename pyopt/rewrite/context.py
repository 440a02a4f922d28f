"""What a transform is told by the user, and how it answers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Final, TypeVar

from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Diagnostic
from pyopt.ir.locations import Location
from pyopt.rewrite.listener import Listener

T = TypeVar("T")

NO_ALIAS: Final = "no-alias"
IN_BOUNDS: Final = "in-bounds"
NON_EMPTY: Final = "non-empty"
NO_OVERFLOW: Final = "no-overflow"
ASSUMPTIONS: Final = (NO_ALIAS, IN_BOUNDS, NON_EMPTY, NO_OVERFLOW)


def allowed_by(*assumptions: str) -> str:
    """Ends a reason for declining with the promises that would remove it."""
    return f"; --assume={','.join(assumptions)} would allow it"


class NotApplicable(Exception):
    """A transform refuses, before it has changed anything. The message is the reason."""

    def __init__(self, *reason: object, notes: Iterable[Diagnostic] = ()) -> None:
        super().__init__(*reason)
        self.notes = list(notes)


class NothingToDo(NotApplicable):
    """The IR is already as the transform would leave it, which a script takes as success."""


class Context:
    """`assumptions` are the user's promises. Diagnostics that do not stop the run go to `emit`."""

    def __init__(
        self,
        assumptions: Iterable[str] = (),
        emit: Callable[[Diagnostic], None] | None = None,
        wants_remarks: bool = False,
        listeners: Iterable[Listener] = (),
    ) -> None:
        self.assumptions = frozenset(assumptions)
        self.emit: Callable[[Diagnostic], None] = emit or _ignore
        self.wants_remarks = wants_remarks
        self.listeners = tuple(listeners)

    def assumes(self, assumption: str) -> bool:
        return assumption in self.assumptions

    def assuming(self, *more: str) -> Context:
        return Context([*self.assumptions, *more], self.emit, self.wants_remarks, self.listeners)

    def listened_to_by(self, listener: Listener) -> Context:
        """The same context, whose rewriters also report to `listener`."""
        return Context(self.assumptions, self.emit, self.wants_remarks, [*self.listeners, listener])

    def remark(self, loc: Location, message: str, notes: Iterable[Diagnostic] = ()) -> None:
        """Say what was done, or why not, if the user asked for remarks."""
        if self.wants_remarks:
            remark = Diagnostic("remark", loc, message)
            remark.notes += notes
            self.emit(remark)

    def attempt(self, op: Operation, done: str, transform: Callable[[], T]) -> T | None:
        """Run `transform`, and remark `loop <done>` or `loop not <done>: <reason>` at `op`."""
        try:
            result = transform()
        except NotApplicable as reason:
            self.remark(op.loc, f"loop not {done}: {reason}", reason.notes)
            return None
        self.remark(op.loc, f"loop {done}")
        return result


def _ignore(diagnostic: Diagnostic) -> None:
    pass
