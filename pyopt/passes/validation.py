"""`--validate`: checks the output of each pass against its input."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from pyopt.execute.checker.pairs import Pairs
from pyopt.execute.checker.strategy import Effort
from pyopt.execute.checker.verdicts import COUNTEREXAMPLE, UNDECIDED
from pyopt.execute.interpreter.calling import can_call
from pyopt.execute.interpreter.scopes import Scopes
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Diagnostic, error
from pyopt.ir.symbols import SYMBOL_TABLE
from pyopt.ir.types import FunctionType
from pyopt.passes.pipeline import Step
from pyopt.rewrite.context import Context


class Validator:
    """An observer. A counterexample fails the run, and an undecided function is a warning.

    With `required`, any verdict that is weaker than that fails the run.
    """

    def __init__(self, context: Context, seconds: float, required: str | None = None) -> None:
        self.context = context
        self.required = required
        self.signatures: dict[str, FunctionType] = {}  # from before a lowering changed them
        self.effort = Effort(timeout=seconds, samples=200, iterations=4)
        self.scopes = Scopes()  # kept while passes run on one function after another

    @contextmanager
    def __call__(self, step: Step, op: Operation) -> Iterator[None]:
        before = op.clone()
        yield
        if op.has(SYMBOL_TABLE):
            self.scopes = Scopes()
        pairs = Pairs(before, op, self.context.assumptions, self.scopes, self.signatures)
        changed = [
            name for name in pairs.comparisons if pairs.has_changed(name, with_callees=False)
        ]
        for name, pair in pairs.comparisons.items():
            if can_call(pair.before.signature, pair.after.function):
                self.signatures[name] = pair.before.signature
            else:
                self.signatures.pop(name, None)
        for verdict in pairs.verdicts(changed, self.effort, lambda: None):
            loc = pairs.comparisons[verdict.function].before.function.loc
            message = f"validating '{step.name}' on {verdict.report()}"
            if verdict.kind == COUNTEREXAMPLE:
                raise error(loc, message)
            if self.required and (
                verdict.kind == UNDECIDED or verdict.falls_short_of(self.required)
            ):
                raise error(loc, f"{message}; --require={self.required} asks for more")
            if verdict.kind == UNDECIDED:
                self.context.emit(Diagnostic("warning", loc, message))
            else:
                self.context.remark(loc, message)
