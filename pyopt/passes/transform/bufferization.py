"""Runs the ops of a script that bufferize the payload."""

from __future__ import annotations

from typing import get_args

from pyopt.dialects import tensor
from pyopt.dialects.transform import bufferization as ops
from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import DiagnosticError
from pyopt.ir.interfaces import FunctionLike
from pyopt.ir.symbols import SYMBOL_TABLE
from pyopt.passes.transform.interpreter import Interpreter, Payload, action, each, silenceable
from pyopt.transforms.bufferization.empty_tensors import eliminate_empty_tensors, to_alloc_tensor
from pyopt.transforms.bufferization.hoisting import hoist_buffers_from_loops
from pyopt.transforms.bufferization.one_shot import one_shot_bufferize
from pyopt.transforms.bufferization.options import LayoutMap, Options


@action(ops.ONE_SHOT_BUFFERIZE)
def bufferize(
    op: ops.OneShotBufferizeOp, interpreter: Interpreter, targets: Payload
) -> list[Payload]:
    layout = op.function_boundary_type_conversion
    options = Options(
        allow_return_allocs_from_loops=bool(op.allow_return_allocs_from_loops.value),
        allow_unknown_ops=bool(op.allow_unknown_ops.value),
        bufferize_function_boundaries=bool(op.bufferize_function_boundaries.value),
        check_parallel_regions=bool(op.check_parallel_regions.value),
        dump_alias_sets=bool(op.dump_alias_sets.value),
        function_boundary_type_conversion=get_args(LayoutMap)[layout.value if layout else 0],
        memcpy_op=op.memcpy_op.value,
        print_conflicts=bool(op.print_conflicts.value),
        test_analysis_only=bool(op.test_analysis_only.value),
    )
    for target in targets:
        is_module = target.has(SYMBOL_TABLE)
        if not (is_module or isinstance(target, FunctionLike)):
            raise silenceable(op, "expected module or function target", target)
        if options.bufferize_function_boundaries and not is_module:
            raise silenceable(op, "expected module target", target)
        try:
            one_shot_bufferize(target, options, interpreter.context)
        except DiagnosticError as failure:
            for diagnostic in failure.diagnostics:
                interpreter.context.emit(diagnostic)
            raise silenceable(op, "bufferization failed") from None
    return [targets]


@action(ops.ELIMINATE_EMPTY_TENSORS)
def eliminate_empty(op: Operation, interpreter: Interpreter, targets: Payload) -> None:
    for target in targets:
        eliminate_empty_tensors(target, interpreter.context)


@action(ops.EMPTY_TENSOR_TO_ALLOC_TENSOR)
def allocate_empty(op: Operation, interpreter: Interpreter, targets: Payload) -> list[Payload]:
    rewriter, allocations = interpreter.rewriter, []
    for empty in each(op, targets, tensor.EmptyOp):
        allocations.append(to_alloc_tensor(empty, rewriter.before(empty)))
        rewriter.replace(empty, allocations[-1])
    return [allocations]


@action(ops.BUFFER_LOOP_HOISTING)
def hoist_from_loops(op: Operation, interpreter: Interpreter, targets: Payload) -> None:
    for target in targets:
        hoist_buffers_from_loops(target, interpreter.context)
