"""Passes that turn tensors into buffers, and free the buffers."""

from pyopt.passes.row import Row

PASSES: list[Row] = [
    Row("whole_module", "bufferize", "bufferize"),
    Row("whole_module", "deallocate", "buffer-deallocation-pipeline"),
    Row("one_shot", "bufferize", "one-shot-bufferize"),
    Row("tensors", "eliminate_empty", "eliminate-empty-tensors"),
    Row("tensors", "allocate_empty", "empty-tensor-to-alloc-tensor"),
    Row("buffers", "drop_results", "drop-equivalent-buffer-results"),
    Row("buffers", "hoist_from_loops", "buffer-loop-hoisting"),
    Row("buffers", "hoist_to_dominators", "buffer-hoisting"),
    Row("deallocation", "insert", "ownership-based-buffer-deallocation"),
    Row("deallocation", "simplify", "buffer-deallocation-simplification"),
    Row("deallocation", "lower", "bufferization-lower-deallocations"),
    Row("deallocation", "convert_to_memref", "convert-bufferization-to-memref"),
    Row("deallocation", "expand_realloc", "expand-realloc"),
    Row("deallocation", "free_early", "optimize-allocation-liveness"),
]
