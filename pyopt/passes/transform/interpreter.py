"""Runs the ops of a transform script. Each kind of op has an `action`, or a `pattern_set`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any, TypeVar

from pyopt.dialects.transform.control import NamedSequenceOp
from pyopt.dialects.transform.handles import consumed_operands
from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.core import Block, Operation
from pyopt.ir.definition import OpDef
from pyopt.ir.diagnostics import error
from pyopt.ir.symbols import SymbolTables
from pyopt.passes.transform.failures import Silenceable, silenceable
from pyopt.passes.transform.handles import Entities, Handles
from pyopt.rewrite.context import Context, NotApplicable
from pyopt.rewrite.greedy import Patterns
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.limits import MAX_NESTING

__all__ = [
    "Entities",
    "Interpreter",
    "Payload",
    "action",
    "each",
    "pattern_set",
    "refusal_as",
    "silenceable",
]

Payload = list[Operation]
# `(op, interpreter, *operands)` gets and returns a list for each operand and result: of ops, values
# or attributes, as its type says.
Action = Callable[..., Sequence[Entities] | None]
A = TypeVar("A", bound=Action)
P = TypeVar("P", bound=Callable[[Any], Patterns])
O = TypeVar("O", bound=Operation)  # noqa: E741

# The modules of this package that have actions. A script imports only as many as it needs.
_TOPICS = (
    "selection",
    "control",
    "params",
    "debug",
    "matching",
    "cleanup",
    "loops",
    "restructuring",
    "fusion",
    "tiling",
    "lowering",
    "bufferization",
    "structured",
    "vectorization",
)
_ACTIONS: dict[OpDef[Any], Callable[..., Any]] = {}


def action(definition: OpDef[Any]) -> Callable[[A], A]:
    def register(run: A) -> A:
        _ACTIONS[definition] = run
        return run

    return register


def pattern_set(definition: OpDef[Any]) -> Callable[[P], P]:
    """Decorates `(op) -> Patterns`: what a `transform.apply_patterns.*` op stands for."""

    def register(choose: P) -> P:
        _ACTIONS[definition] = choose
        return choose

    return register


def _action_of(op: Operation) -> Callable[..., Any]:
    for topic in _TOPICS:
        if op.definition not in _ACTIONS:
            import_module(f"{__package__}.{topic}")
    if op.definition not in _ACTIONS:
        raise op.error("is not a transform that pyopt can run")
    return _ACTIONS[op.definition]


def patterns_of(op: Operation) -> Patterns:
    patterns: Patterns = _action_of(op)(op)
    return patterns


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


class Interpreter:
    """Change the payload through `rewriter`, or one made from `context`, so that handles follow."""

    def __init__(self, root: Operation, context: Context) -> None:
        self.root = root
        self.handles = Handles(root, context)
        self.context = context.listened_to_by(self.handles)
        self.rewriter = Rewriter(self.context)
        self._symbols = SymbolTables()
        self._running: dict[Block, None] = {}

    def sequence(self, user: Operation, name: SymbolRefAttr) -> NamedSequenceOp:
        found = self._symbols.lookup(user, name)
        assert isinstance(found, NamedSequenceOp), "the verifier has checked this"
        return found

    def call(
        self, callee: NamedSequenceOp, arguments: Sequence[Entities], suppress: bool = False
    ) -> list[Entities]:
        if callee.is_external:
            raise callee.error("is an unresolved external named sequence")
        if callee.body.entry in self._running:
            raise callee.error("includes itself: recursion not allowed in named sequences")
        return self.run(callee.body.entry, arguments, suppress)

    def run(
        self, block: Block, arguments: Sequence[Entities], suppress: bool = False
    ) -> list[Entities]:
        """Returns what the block yields."""
        if len(self._running) == MAX_NESTING:
            message = f"sequences are nested or included more than {MAX_NESTING} deep"
            raise error(block.region.op.loc, message)
        self._running[block] = None
        try:
            for argument, entities in zip(block.args, arguments):
                self.handles.bind(argument, entities)
            for op in block.ops[:-1]:
                self._step(op, suppress)
            return [self.handles.get(one, block.terminator) for one in block.terminator.operands]
        finally:
            del self._running[block]
            self.handles.release(block)

    def _step(self, op: Operation, suppress: bool) -> None:
        run = _action_of(op)
        try:
            operands = [self.handles.get(handle, op) for handle in op.operands]
            self.handles.consume(op, consumed_operands(op))
            with self.handles.changed_by(op):
                results = run(op, self, *operands) or ()
            if len(results) != len(op.results):
                raise op.error(f"has {len(op.results)} results, but makes {len(results)} handles")
            for result, entities in zip(op.results, results):
                self.handles.bind(result, entities)
        except Silenceable:
            if not suppress:
                raise
            for result in op.results:
                self.handles.bind(result, [])
