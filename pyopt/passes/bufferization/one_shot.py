"""The pass of One-Shot Bufferize."""

from __future__ import annotations

from pyopt.ir.core import Operation
from pyopt.ir.diagnostics import error
from pyopt.rewrite.context import Context
from pyopt.transforms.bufferization.one_shot import one_shot_bufferize
from pyopt.transforms.bufferization.options import FixedLayoutMap, Heuristic, LayoutMap, Options


def bufferize(
    op: Operation,
    context: Context,
    *,
    allow_return_allocs_from_loops: bool = False,
    allow_unknown_ops: bool = False,
    analysis_fuzzer_seed: int = 0,
    analysis_heuristic: Heuristic = "bottom-up",
    buffer_alignment: int = 64,
    bufferize_function_boundaries: bool = False,
    check_parallel_regions: bool = True,
    copy_before_write: bool = False,
    dialect_filter: tuple[str, ...] = (),
    dump_alias_sets: bool = False,
    function_boundary_type_conversion: LayoutMap = "infer-layout-map",
    must_infer_memory_space: bool = False,
    no_analysis_func_filter: tuple[str, ...] = (),
    print_conflicts: bool = False,
    test_analysis_only: bool = False,
    unknown_type_conversion: FixedLayoutMap = "fully-dynamic-layout-map",
    use_encoding_for_memory_space: bool = False,
) -> None:
    """Turn tensors into memrefs, in place wherever that is safe.

    allow-return-allocs-from-loops: let a loop yield another buffer than the one that it was given
    allow-unknown-ops: leave an op that cannot be bufferized on tensors, instead of failing
    analysis-fuzzer-seed: the seed of the heuristic `fuzzer`
    analysis-heuristic: the order in which ops get to be in place
    buffer-alignment: the alignment of new buffers, in bytes, or 0 for none
    bufferize-function-boundaries: also convert the arguments and results of functions
    check-parallel-regions: give each thread of a parallel loop its own copy of what it writes
    copy-before-write: skip the analysis, and copy whatever is written
    dialect-filter: bufferize only the ops of these dialects
    dump-alias-sets: note on each op which tensors may share a buffer with those it defines
    function-boundary-type-conversion: the layout of the memrefs in a function's type
    must-infer-memory-space: fail, instead of taking the default memory space
    no-analysis-func-filter: the functions in which to copy before each write
    print-conflicts: mark the definition, the write and the read of each conflict
    test-analysis-only: only note on each op which operands would be in place
    unknown-type-conversion: the layout of the buffer of a tensor that is not bufferized
    use-encoding-for-memory-space: take a tensor's encoding as its memory space
    """
    options = Options(
        **{name: value for name, value in locals().items() if name in Options._fields}
    )
    if fault := fault_in(options):
        raise error(op.loc, fault)
    one_shot_bufferize(op, options, context)


def fault_in(options: Options) -> str:
    alignment = options.buffer_alignment
    if alignment < 0 or alignment & (alignment - 1):
        return "Invalid option: 'buffer-alignment' must be 0 or a power of two"
    if options.must_infer_memory_space and options.use_encoding_for_memory_space:
        return (
            "only one of 'must-infer-memory-space' and 'use-encoding-for-memory-space' "
            "are allowed in one-shot-bufferize"
        )
    if options.copy_before_write and options.test_analysis_only:
        return "Invalid option: 'copy-before-write' cannot be used with 'test-analysis-only'"
    for name in ("print-conflicts", "dump-alias-sets"):
        if getattr(options, name.replace("-", "_")) and not options.test_analysis_only:
            return f"Invalid option: '{name}' requires 'test-analysis-only'"
    if options.no_analysis_func_filter and not options.bufferize_function_boundaries:
        return "Invalid option: 'no-analysis-func-filter' requires 'bufferize-function-boundaries'"
    return ""
