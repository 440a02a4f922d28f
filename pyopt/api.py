"""The Python API. Use it through the package: `import pyopt`, then `pyopt.parse(...)`."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from pyopt import execute
from pyopt.dialects.common.loading import load
from pyopt.execute import Effort, Verdict, run
from pyopt.ir import constraints, traits, verifier
from pyopt.ir.constants import constant_int
from pyopt.ir.core import Block, Operation, Region, Value
from pyopt.ir.definition import OpDef, define
from pyopt.ir.diagnostics import Diagnostic, DiagnosticError
from pyopt.ir.fields import Attr, Operand, Operands, Result, Results
from pyopt.passes.pipeline import ANY, Runner, parse_pipeline
from pyopt.passes.registry import PipelineError, register_pass
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.context import ASSUMPTIONS, Context, NotApplicable
from pyopt.rewrite.greedy import Pattern, rewrite_greedily
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.lexer import Source
from pyopt.syntax.limits import room_to_recurse
from pyopt.syntax.output import Style, print_op

if TYPE_CHECKING:
    from pyopt.execute.native.callables import CompiledModule

__all__ = [
    "Attr",
    "Block",
    "Builder",
    "Context",
    "Diagnostic",
    "DiagnosticError",
    "NotApplicable",
    "Operand",
    "Operands",
    "Operation",
    "PipelineError",
    "Region",
    "Result",
    "Results",
    "Rewriter",
    "Value",
    "Verdict",
    "apply_pattern",
    "check",
    "compile",
    "constant_int",
    "constraints",
    "define",
    "parse",
    "register_pass",
    "register_pattern",
    "run",
    "run_pipeline",
    "to_bytecode",
    "to_text",
    "traits",
    "verify",
]

P = TypeVar("P", bound=Pattern)


def parse(
    text: str | bytes, *, file: str = "<string>", allow_unregistered: bool = False
) -> Operation:
    """A verified module, from text or bytecode. `file` is the name that locations carry."""
    text = text if isinstance(text, str) else text.decode("utf-8", "surrogateescape")
    with room_to_recurse():
        source = Source(text.removeprefix("\ufeff"), file)
        return load(source, allow_unregistered, warn=_warn).op


def _warn(diagnostic: Diagnostic) -> None:
    warnings.warn(diagnostic.render(), stacklevel=5)  # at the call of `parse`


def to_text(
    op: Operation, *, generic: bool = False, debug_info: bool = False, keep_names: bool = False
) -> str:
    """What `pyopt` prints for a module or a function."""
    with room_to_recurse():
        return print_op(op, Style(generic, debug_info, keep_names=keep_names))


def to_bytecode(op: Operation, *, version: int | None = None) -> bytes:
    """What `pyopt --emit-bytecode` writes, by default in the latest version."""
    from pyopt.bytecode.writer import write_bytecode

    with room_to_recurse():
        return write_bytecode(op, version)


def verify(op: Operation) -> None:
    """Raise a `DiagnosticError` unless `op` and all in it are valid."""
    with room_to_recurse():
        verifier.verify(op)


def run_pipeline(op: Operation, pipeline: str, *, assume: Iterable[str] = ()) -> list[Diagnostic]:
    """Change `op` by passes, `"peel-loops{peel-front},cse"`, and return their remarks.

    The passes may be wrapped in `op`'s own name, as `--pass-pipeline` takes them.
    """
    assumptions = _assumptions(assume)
    is_wrapped = pipeline.lstrip().startswith(f"{op.name}(")
    steps = parse_pipeline(pipeline if is_wrapped else f"{ANY}({pipeline})")
    diagnostics: list[Diagnostic] = []
    with room_to_recurse():
        Runner(Context(assumptions, diagnostics.append, wants_remarks=True)).run(steps, op)
    if any(diagnostic.severity == "error" for diagnostic in diagnostics):
        raise DiagnosticError(*diagnostics)
    return diagnostics


def check(
    before: Operation,
    after: Operation,
    *,
    assume: Iterable[str] = (),
    timeout: float = Effort().timeout,
) -> list[Verdict]:
    """What `pyopt-check` says of each function of `before`. `timeout` covers them all."""
    with room_to_recurse():
        return list(execute.check(before, after, _assumptions(assume), Effort(timeout)))


def compile(
    module: Operation,
    *,
    optimize: bool = False,
    assume: Iterable[str] = (),
    shared_libs: Iterable[str] = (),
) -> CompiledModule:
    """Machine code for each public function: `compile(module).gemm(a, b, c)`.

    A memref or tensor is a NumPy array, or any other buffer, and is not copied. The code runs in
    this process. `module` is left as it is. `optimize` runs `--optimize-loops` first.
    """
    from pyopt.execute.native.callables import CompiledModule
    from pyopt.execute.native.library import Options

    options = Options(3, list(shared_libs), optimize, Context(_assumptions(assume)))
    with room_to_recurse():
        return CompiledModule(module, options)


def _assumptions(names: Iterable[str]) -> set[str]:
    assumptions = set(names)
    if unknown := assumptions.difference(ASSUMPTIONS):
        raise PipelineError(f"unknown assumption '{min(unknown)}'")
    return assumptions


def apply_pattern(
    op: Operation, definition: OpDef[Any], pattern: Pattern, context: Context | None = None
) -> None:
    """Apply `pattern` to the ops of one kind inside `op`, and fold, until nothing changes.

    A pattern is `(op, rewriter)`. It returns what replaces the op, or None to leave it. It may
    also raise `NotApplicable(reason)`, and the reason becomes a remark.
    """
    context = context or Context()
    reasons: dict[Operation, str] = {}

    def attempt(candidate: Operation, rewriter: Rewriter) -> Any:
        try:
            return pattern(candidate, rewriter)
        except NotApplicable as reason:
            reasons[candidate] = str(reason)
            return None

    with room_to_recurse():
        rewrite_greedily(op, context, {definition: [attempt]})
        for left in [inner for inner in op.walk() if inner in reasons]:
            context.remark(left.loc, f"'{left.name}' not rewritten: {reasons[left]}")


def register_pattern(name: str, definition: OpDef[Any]) -> Callable[[P], P]:
    """Decorator that makes a pattern the pass `--name`, which is `apply_pattern` with it."""

    def register(pattern: P) -> P:
        def apply(op: Operation, context: Context) -> None:
            apply_pattern(op, definition, pattern, context)

        apply.__doc__ = pattern.__doc__
        register_pass(name)(apply)
        return pattern

    return register
