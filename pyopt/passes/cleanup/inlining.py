"""The inliner, which runs pipelines of its own."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import error
from pyopt.ir.symbols import SYMBOL_TABLE
from pyopt.passes.pipeline import ANY, Pipeline, Runner, parse_pipeline
from pyopt.passes.registry import PipelineError
from pyopt.rewrite.context import Context
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.cleanup.inlining.inliner import Policy, inline_calls


def inline(
    op: Operation,
    context: Context,
    *,
    default_pipeline: str = "canonicalize",
    op_pipelines: str = "",
    max_iterations: int = 4,
    inlining_threshold: int = -1,
) -> None:
    """Inline calls, callees first, and remove the private functions that are left unused.

    A call stays if it or its callee is `no_inline`; if the callee is recursive, holds an unknown
    op, or may be replaced by the linker; if the callee's stack allocations would pile up in a loop;
    or if its blocks or affine ops cannot stand where the call is. `--remarks` says which.

    default-pipeline: the passes that simplify each function before and after inlining into it
    op-pipelines: other passes for some kinds of function, as in `func.func(cse),llvm.func(sccp)`
    max-iterations: the most rounds of simplifying a function and inlining into it
    inlining-threshold: the most ops in a callee, in percent of its caller's, or -1 for no limit
    """
    if not op.has(SYMBOL_TABLE):
        raise op.error(
            " was scheduled to run under the inliner, but does not define a symbol table"
        )
    default = _read_pipeline(op, "default-pipeline", default_pipeline)
    by_anchor: dict[str, Pipeline] = {}
    for step in _read_pipeline(op, "op-pipelines", op_pipelines).steps:
        if not isinstance(step, Pipeline):
            raise error(op.loc, f"option 'op-pipelines' takes 'func.func({step})', not '{step}'")
        by_anchor[step.anchor] = step
    runner = Runner(context, verify_each=False)

    def simplify(function: Operation) -> None:
        if function.definition.is_isolated:
            runner.run(by_anchor.get(function.name, default), function)

    inline_calls(op, Policy(simplify, max_iterations, inlining_threshold), Rewriter(context))


def _read_pipeline(op: Operation, option: str, steps: str) -> Pipeline:
    try:
        return parse_pipeline(f"{ANY}({steps})")
    except PipelineError as failure:
        raise error(op.loc, f"in option '{option}' of pass 'inline': {failure}") from None
