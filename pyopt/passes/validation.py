"""`--validate`: checks the output of each pass against its input."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from pyopt.execute.checker.strategy import Effort, Pairs, check_each
from pyopt.execute.checker.verdicts import COUNTEREXAMPLE, UNDECIDED
from pyopt.execute.interpreter.scopes import Scopes
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import Diagnostic, error
from pyopt.ir.symbols import SYMBOL_TABLE
from pyopt.passes.pipeline import Step
from pyopt.rewrite.context import Context


class Validator:
    """An observer. A counterexample fails the run, and an undecided function is a warning."""

    def __init__(self, context: Context, seconds: float) -> None:
        self.context = context
        self.effort = Effort(timeout=seconds, samples=200, iterations=4)
        self.scopes = Scopes()  # kept while passes run on one function after another

    @contextmanager
    def __call__(self, step: Step, op: Operation) -> Iterator[None]:
        before = op.clone()
        yield
        if op.has(SYMBOL_TABLE):
            self.scopes = Scopes()
        pairs = Pairs(before, op, self.context.assumptions, self.scopes)
        changed = {
            name: comparison
            for name, comparison in pairs.comparisons.items()
            if pairs.has_changed(name, with_callees=False)
        }
        for verdict in check_each(changed, self.effort):
            loc = changed[verdict.function].before.function.loc
            message = f"validating '{step.name}' on {verdict.report()}"
            if verdict.kind == COUNTEREXAMPLE:
                raise error(loc, message)
            if verdict.kind == UNDECIDED:
                self.context.emit(Diagnostic("warning", loc, message))
            else:
                self.context.remark(loc, message)
