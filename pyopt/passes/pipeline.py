"""Pipelines: `builtin.module(func.func(p{a=1}),q)`, read from text and run on IR."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack
from typing import Protocol

from pyopt.ir import dialects
from pyopt.ir.core import Operation
from pyopt.ir.verifier import verify, verify_touched
from pyopt.passes.registry import PipelineError, find_pass, suggestion
from pyopt.rewrite.context import Context

_TOKEN = re.compile(r"\{(?:[^{}]|\{[^{}]*\})*\}|[^\s(){},]+|\S")
ANY = "any"


class Step:
    """A pass with its options."""

    def __init__(self, name: str, options: str = "") -> None:
        self.name = name
        self.definition = find_pass(name)
        self.options = self.definition.read_options(options)
        self.written_options = options

    def __str__(self) -> str:
        return f"{self.name}{{{self.written_options}}}" if self.written_options else self.name


class Pipeline:
    """Steps that run on each op of the kind `anchor`."""

    def __init__(self, anchor: str, steps: Sequence[Step | Pipeline]) -> None:
        self.anchor = anchor
        self.steps = steps

    def __str__(self) -> str:
        return f"{self.anchor}({','.join([str(step) for step in self.steps])})"

    def accepts(self, op: Operation) -> bool:
        return op.name == self.anchor or (self.anchor == ANY and op.definition.is_isolated)


class Observer(Protocol):
    """Gives a context manager to wrap around each run of a pass, and the verification after it."""

    def __call__(self, step: Step, op: Operation, /) -> AbstractContextManager[object]: ...


class Runner:
    """With `only_touched`, a pass that reports its changes has only those verified. That is for a
    run without plugins, whose folds and patterns need not report theirs."""

    def __init__(
        self,
        context: Context,
        observers: Sequence[Observer] = (),
        verify_each: bool = True,
        only_touched: bool = False,
    ) -> None:
        self.context = context
        self.observers = observers
        self.verify_each = verify_each
        self.only_touched = only_touched

    def run(self, pipeline: Pipeline, op: Operation) -> None:
        if pipeline.anchor not in (ANY, op.name):
            raise op.error(f"can't run '{pipeline.anchor}' pass manager on '{op.name}' op")
        for step in pipeline.steps:
            if isinstance(step, Step):
                self._run_step(step, op)
                continue
            for child in op.children():
                if step.accepts(child):
                    self.run(step, child)

    def _run_step(self, step: Step, op: Operation) -> None:
        with ExitStack() as stack:
            for observer in self.observers:
                stack.enter_context(observer(step, op))
            try:
                self._run_and_verify(step, op)
            except Exception as failure:
                failure.add_note(f"in pass '{step.name}'")
                raise

    def _run_and_verify(self, step: Step, op: Operation) -> None:
        from pyopt.rewrite.changes import Changes  # a run without passes needs none of these
        from pyopt.rewrite.invalid_constants import poison_invalid_constants
        from pyopt.rewrite.rewriter import Rewriter

        changes = Changes() if self.only_touched and step.definition.reports_changes else None
        context = self.context.listened_to_by(changes) if changes else self.context
        step.definition.function(op, context, **step.options)
        touched = changes.touched_ops() if changes else None
        poison_invalid_constants(op.walk() if touched is None else touched, Rewriter(context))
        if touched is not None:
            verify_touched(op, touched)
        elif self.verify_each:
            verify(op)


def parse_pipeline(text: str) -> Pipeline:
    tokens = _TOKEN.findall(text)[::-1]
    pipeline = _parse_step(tokens) if tokens[-2:-1] == ["("] else None
    if not isinstance(pipeline, Pipeline) or tokens:
        raise PipelineError(
            "expected pass pipeline to be wrapped with the anchor operation type, "
            "e.g. 'builtin.module(...)'"
        )
    return pipeline


def _parse_step(tokens: list[str]) -> Step | Pipeline:
    name = tokens.pop()
    if tokens and len(tokens[-1]) > 1 and tokens[-1][0] == "{":
        return Step(name, tokens.pop()[1:-1])
    if tokens[-1:] != ["("]:
        return Step(name)
    _check_anchor(name)
    tokens.pop()
    steps: list[Step | Pipeline] = []
    while tokens and tokens[-1] != ")":
        if steps and tokens.pop() != ",":
            raise PipelineError(f"expected ',' or ')' after '{steps[-1]}' in the pipeline")
        if tokens:
            steps.append(_parse_step(tokens))
    if not tokens:
        raise PipelineError("encountered unbalanced parentheses while parsing pipeline")
    tokens.pop()
    return Pipeline(name, steps)


def _check_anchor(name: str) -> None:
    definition = dialects.find_op(name)
    if name == ANY or (definition and definition.is_isolated):
        return
    if definition:
        raise PipelineError(f"cannot run passes on '{name}', which is not isolated from above")
    anchors = [op.name for op in dialects.all_ops() if op.is_isolated]
    raise PipelineError(f"unknown anchor operation '{name}'{suggestion(name, anchors)}")
