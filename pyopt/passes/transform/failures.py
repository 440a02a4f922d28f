"""A silenceable failure leaves the payload valid. Any other error ends the script."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Diagnostic, DiagnosticError


class Silenceable(DiagnosticError):
    """What `failures(suppress)` ignores, and what makes a matcher or an alternative give way."""


def silenceable(op: Operation, message: str, target: Operation | None = None) -> DiagnosticError:
    failure = Silenceable(Diagnostic("error", op.loc, message))
    return failure.note(target.loc, "when applied to this op") if target else failure
