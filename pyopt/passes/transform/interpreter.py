"""Runs the ops of a transform script, and keeps track of what its handles stand for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from pyopt.dialects.transform import CONSUMES, HandleType
from pyopt.dialects.transform.control import NamedSequenceOp
from pyopt.ir.core import Block, Operation, Value
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import Diagnostic, DiagnosticError, error
from pyopt.ir.locations import Location
from pyopt.ir.symbols import SymbolTables
from pyopt.rewrite.context import Context, NotApplicable
from pyopt.rewrite.rewriter import Rewriter

Payload = list[Operation]
# `(op, interpreter, *payloads)` returns a payload for each of the op's results.
Action = Callable[..., Sequence[Payload] | None]
A = TypeVar("A", bound=Action)
O = TypeVar("O", bound=Operation)  # noqa: E741

_ACTIONS: dict[OpDef[Any], Action] = {}


def action(definition: OpDef[Any]) -> Callable[[A], A]:
    def register(run: A) -> A:
        _ACTIONS[definition] = run
        return run

    return register


class Silenceable(DiagnosticError):
    """A failure that left the payload valid, which `failures(suppress)` may therefore ignore."""


def silenceable(op: Operation, message: str, target: Operation | None = None) -> DiagnosticError:
    failure = Silenceable(Diagnostic("error", op.loc, message))
    return failure.note(target.loc, "when applied to this op") if target else failure


def each(op: Operation, payload: Payload, *kinds: type[O]) -> list[O]:
    """The payload, which must hold only ops of these classes."""
    for target in payload:
        if not isinstance(target, kinds):
            raise silenceable(op, "transform applied to the wrong op kind", target)
    return [target for target in payload if isinstance(target, kinds)]


@contextmanager
def refusal_as(op: Operation, message: str) -> Iterator[None]:
    """A transform that declines is a silenceable failure, with its reason."""
    try:
        yield
    except NotApplicable as reason:
        raise silenceable(op, f"{message}: {reason}") from None


class _Invalidation(NamedTuple):
    consumer: Operation
    culprits: tuple[Location, Location] | None  # a consumed op and the handle's op in it, if any

    def report(self, handle: Value, user: Operation) -> DiagnosticError:
        cause = "invalidated by a previously executed transform op"
        consumer = "invalidated by this transform op that consumes its operand #0"
        if self.culprits is None:
            message = f"op uses a handle associated with empty payload and {cause}"
            return error(user.loc, message).note(self.consumer.loc, consumer)
        ancestor, nested = self.culprits
        return (
            user.error(f"uses a handle {cause}")
            .note(handle.loc, "handle to invalidated ops")
            .note(
                self.consumer.loc,
                f"{consumer} and invalidates all handles to payload IR entities "
                "associated with this operand and entities nested in them",
            )
            .note(ancestor, "ancestor payload op")
            .note(nested, "nested payload op")
        )


class Interpreter:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.rewriter = Rewriter(context)
        self.symbols = SymbolTables()
        self._payloads: dict[Value, Payload] = {}
        self._invalid: dict[Value, _Invalidation] = {}
        self._calls: list[NamedSequenceOp] = []

    def call(
        self, callee: NamedSequenceOp, arguments: Sequence[Payload], suppress: bool = False
    ) -> list[Payload]:
        if callee.is_external:
            raise callee.error("is an unresolved external named sequence")
        if callee in self._calls:
            raise callee.error("includes itself: recursion not allowed in named sequences")
        self._calls.append(callee)
        try:
            return self.run(callee.body.entry, arguments, suppress)
        finally:
            self._calls.pop()

    def run(
        self, block: Block, arguments: Sequence[Payload], suppress: bool = False
    ) -> list[Payload]:
        """Returns what the block yields."""
        for argument, payload in zip(block.args, arguments):
            self._bind(argument, payload)
        for op in block.ops[:-1]:
            try:
                self._step(op)
            except Silenceable:
                if not suppress:
                    raise
                for result in op.results:
                    self._bind(result, [])
        return [self._payload(handle, block.terminator) for handle in block.terminator.operands]

    def _step(self, op: Operation) -> None:
        run = _ACTIONS.get(op.definition)
        if run is None:
            raise op.error("is not a transform that pyopt can run")
        payloads = [self._payload(handle, op) for handle in op.operands]
        if op.has(CONSUMES):
            self._consume(op, payloads[0])
        for result, payload in zip(op.results, run(op, self, *payloads) or ()):
            self._bind(result, payload)

    def _bind(self, handle: Value, payload: Payload) -> None:
        wanted = handle.type.op_name if isinstance(handle.type, HandleType) else None
        for op in payload:
            if wanted not in (None, op.name):
                message = f"incompatible payload operation name expected {wanted} vs {op.name}"
                raise Silenceable(Diagnostic("error", handle.loc, message)).note(
                    op.loc, "payload operation"
                )
        self._payloads[handle] = payload
        self._invalid.pop(handle, None)

    def _payload(self, handle: Value, user: Operation) -> Payload:
        if handle in self._invalid:
            raise self._invalid[handle].report(handle, user)
        # A clean-up may have erased some. Only the top op never had a block.
        return [op for op in self._payloads[handle] if op.parent or op.contains(user)]

    def _consume(self, consumer: Operation, payload: Payload) -> None:
        consumed: set[Operation] = set()
        for op in payload:
            if op in consumed:
                message = (
                    "a handle passed as operand #0 and consumed by this operation "
                    "points to a payload entity more than once"
                )
                raise silenceable(consumer, message).note(op.loc, "repeated target op")
            if ancestor := next((a for a in op.ancestors() if a in consumed), None):
                message = (
                    "transform operation consumes a handle pointing to an ancestor "
                    "payload operation before its descendant"
                )
                raise (
                    error(consumer.loc, message)
                    .note(ancestor.loc, "ancestor payload op")
                    .note(op.loc, "descendant payload op")
                )
            consumed.add(op)
        if not payload:
            self._invalid[consumer.operands[0]] = _Invalidation(consumer, None)
        for handle, ops in self._payloads.items():
            if handle in self._invalid:
                continue
            for op in ops:
                if hit := next((a for a in [op, *op.ancestors()] if a in consumed), None):
                    self._invalid[handle] = _Invalidation(consumer, (hit.loc, op.loc))
                    break
