"""One-Shot Bufferize: turns all tensors into memrefs, and copies only where it must.

    %b = tensor.insert %x into %a[%i]          %b = memref.alloc()
    %c = tensor.insert %y into %b[%j]    ->    memref.copy %a, %b
    %v = tensor.extract %a[%i]                 memref.store %x, %b[%i]
                                               memref.store %y, %b[%j]
                                               %v = memref.load %a[%i]

It analyzes everything, inserts the copies, infers the memref types, and lets each op's model
rewrite it. A memref's type follows from the op that makes it and not from the tensor's type, and
no op may fold after the analysis, so this is not a job for the conversion driver.
"""

from __future__ import annotations

from pyopt.dialects import bufferization, func
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import error
from pyopt.ir.effects import is_effect_free
from pyopt.rewrite.context import Context
from pyopt.rewrite.listener import Listener
from pyopt.transforms.bufferization import annotate, functions
from pyopt.transforms.bufferization.analysis import Analysis
from pyopt.transforms.bufferization.call_graph import CallGraph
from pyopt.transforms.bufferization.copies import (
    copies_before_writes,
    copies_for_conflicts,
    insert_copy,
)
from pyopt.transforms.bufferization.interface import Copy, has_tensor_semantics
from pyopt.transforms.bufferization.options import Options
from pyopt.transforms.bufferization.rewriter import BufferRewriter
from pyopt.transforms.bufferization.scope import Scope
from pyopt.transforms.bufferization.state import State, is_known


def one_shot_bufferize(root: Operation, options: Options, context: Context) -> None:
    """Raises an error, before any change, if an op has no model or the analysis fails."""
    state = State(options)
    ordered: list[func.FuncOp] = []
    if options.bufferize_function_boundaries:
        ordered, recursive = CallGraph(root).callees_first()
        ordered += recursive
        state.opaque.update(recursive, [f for f in ordered if f.is_interposable])
    for function in ordered:
        functions.check_argument_attrs(function)
    parts = list(dict.fromkeys([*ordered, root]))
    skipped = set(parts)
    scopes = [Scope(part, skipped) for part in parts]
    analyses = {scope: _analyze(scope, state) for scope in scopes if _wants_analysis(scope, state)}
    _annotate(root, ordered, list(analyses.values()), state)
    if options.test_analysis_only:
        return

    copies: list[Copy] = []
    for scope in scopes:
        _require_models(scope, state)
        analysis = analyses.get(scope)
        copies += copies_for_conflicts(analysis) if analysis else copies_before_writes(scope, state)
    created = _NewOps()
    rewriter = BufferRewriter(context.listened_to_by(created), state)
    for copy in copies:
        insert_copy(copy, rewriter)
    for part in parts:
        _bufferize(Scope(part, skipped), rewriter, created)


def _wants_analysis(scope: Scope, state: State) -> bool:
    options, root = state.options, scope.root
    name = root.sym_name.value if isinstance(root, func.FuncOp) else None
    return not options.copy_before_write and name not in options.no_analysis_func_filter


def _analyze(scope: Scope, state: State) -> Analysis:
    for op in scope.pre_order:
        if isinstance(op, bufferization.ToTensorOp) and op.is_used() and not op.restrict:
            raise op.error(
                "to_tensor ops without `restrict` are not supported by One-Shot Analysis"
            )
    analysis, root = Analysis(scope, state), scope.root
    for op in scope.post_order:
        state.model(op).verify_analysis(analysis)
    if isinstance(root, func.FuncOp) and not root.is_external and root not in state.opaque:
        state.summaries[root] = functions.summarize(root, analysis)
    return analysis


def _annotate(
    root: Operation, ordered: list[func.FuncOp], analyses: list[Analysis], state: State
) -> None:
    options = state.options
    if options.print_conflicts:
        annotate.annotate_conflicts(c for each in analyses for c in each.conflicts.values())
    for analysis in analyses:
        if options.test_analysis_only:
            annotate.annotate_in_place(analysis)
        if options.dump_alias_sets:
            annotate.annotate_alias_sets(analysis, root)
    for function in ordered if options.test_analysis_only else []:
        if function not in state.opaque:
            summary = state.summaries.get(function) or functions.conservative_summary(function)
            annotate.annotate_function(function, summary)


def _require_models(scope: Scope, state: State) -> None:
    if state.options.allow_unknown_ops:
        return
    for op in scope.post_order:
        is_unused = not op.is_used() and is_effect_free(op)
        if state.is_allowed(op) and not is_known(state.model(op)) and not is_unused:
            raise error(op.loc, "op was not bufferized")


class _NewOps(Listener):
    """A model may rewrite its op to simpler ops on tensors, which are bufferized in turn."""

    def __init__(self) -> None:
        self.ops: list[Operation] = []

    def notify_inserted(self, op: Operation) -> None:
        if op.definition is not bufferization.TO_TENSOR and has_tensor_semantics(op):
            self.ops.append(op)


def _bufferize(scope: Scope, rewriter: BufferRewriter, created: _NewOps) -> None:
    state, root = rewriter.state, scope.root
    results = root.function_type.results if isinstance(root, func.FuncOp) else ()
    rewriter.types.infer(scope)
    pending = scope.pre_order[::-1]
    while pending:
        op, created.ops = pending.pop(), []
        if op.parent is not None and has_tensor_semantics(op):
            state.model(op).bufferize(rewriter.in_front_of(op))
            pending += reversed(created.ops)
    _drop_conversions(root, rewriter)
    if isinstance(root, func.FuncOp) and state.is_allowed(root) and not root.is_external:
        functions.drop_bufferization_attrs(root)
        is_inferred = state.options.function_boundary_type_conversion == "infer-layout-map"
        if is_inferred and root not in state.opaque:
            functions.infer_result_layouts(root, functions.tensor_positions(results), rewriter)


def _drop_conversions(root: Operation, rewriter: BufferRewriter) -> None:
    """Cancel each to_buffer(to_tensor(m)) that is left, and erase the unused `to_tensor`."""
    for op in reversed(root.walk()):
        if isinstance(op, bufferization.ToBufferOp):
            rewriter.before(op).cancel_round_trip(op)
        elif isinstance(op, bufferization.ToTensorOp) and not op.is_used():
            rewriter.erase(op)
