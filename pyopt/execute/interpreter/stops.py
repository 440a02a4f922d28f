"""The ways in which a run ends early, or does not start."""

from __future__ import annotations

from typing import Self

from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import DiagnosticError, error
from pyopt.ir.locations import UNKNOWN_LOCATION, Location


class InputError(ValueError):
    """There is no such function, or these are not its inputs."""


class Stop(Exception):
    prefix = ""
    loc: Location = UNKNOWN_LOCATION

    def at(self, op: Operation) -> Self:
        """Blame `op`, unless an op inside it has been blamed."""
        if self.loc is UNKNOWN_LOCATION:
            self.loc = op.loc
        return self

    def __str__(self) -> str:
        return self.prefix + super().__str__()

    def located(self) -> str:
        at = self.loc.position()
        return f"{self} at {at.file}:{at.line}:{at.column}" if at else str(self)

    def as_error(self) -> DiagnosticError:
        return error(self.loc, str(self))


class UndefinedBehavior(Stop):
    prefix = "undefined behaviour: "


class PoisonUsed(UndefinedBehavior):
    """What the program does depends on poison."""


class RuledOut(UndefinedBehavior):
    """The user has promised that this does not happen, so the input is not one to be checked."""


class Abort(Stop):
    """An assertion has failed. That is defined behaviour, which a rewrite must keep."""


class Unsupported(Stop):
    """The program may be fine, but pyopt has no meaning for a part of it."""

    prefix = "cannot execute "


class OutOfBudget(Stop):
    """The run needs more steps, time, memory or nested calls than it was given."""
