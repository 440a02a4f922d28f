"""A silenceable failure leaves the payload valid. Any other error ends the script."""

from __future__ import annotations

from pyopt.ir.core import Operation, Value
from pyopt.ir.diagnostics import Diagnostic, DiagnosticError, error
from pyopt.ir.locations import Location


class Silenceable(DiagnosticError):
    """What `failures(suppress)` ignores, and what makes a matcher or an alternative give way."""


def silenceable(op: Operation, message: str, target: Operation | None = None) -> DiagnosticError:
    failure = Silenceable(Diagnostic("error", op.loc, message))
    return failure.note(target.loc, "when applied to this op") if target else failure


# The errors for using a handle that no longer stands for anything

_INVALIDATED = "invalidated by a previously executed transform op"
_CONSUMER = "invalidated by this transform op that consumes its operand #"


def stale_handle(
    handle: Value,
    consumer: Operation,
    position: int,
    ancestor: Location,
    nested: Location,
    user: Operation,
) -> DiagnosticError:
    return (
        user.error(f"uses a handle {_INVALIDATED}")
        .note(handle.loc, "handle to invalidated ops")
        .note(
            consumer.loc,
            f"{_CONSUMER}{position} and invalidates all handles to payload IR entities "
            "associated with this operand and entities nested in them",
        )
        .note(ancestor, "ancestor payload op")
        .note(nested, "nested payload op")
    )


def stale_empty_handle(consumer: Operation, position: int, user: Operation) -> DiagnosticError:
    message = f"op uses a handle associated with empty payload and {_INVALIDATED}"
    return error(user.loc, message).note(consumer.loc, f"{_CONSUMER}{position}")


def lost_handle(
    transform: Operation, op: Operation, values: list[Value], user: Operation
) -> DiagnosticError:
    message = (
        "tracking listener failed to find replacement op during application of this transform op"
    )
    failure = silenceable(transform, message)
    failure.note(user.loc, "replacement is required because this handle must be updated")
    failure.note(op.loc, "[0] replaced op")
    for index, value in enumerate(values):
        failure.note(value.loc, f"[0] replacement value {index}")
    return failure
