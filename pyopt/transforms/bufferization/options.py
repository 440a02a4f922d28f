"""The options of One-Shot Bufferize. The pass `one-shot-bufferize` describes each."""

from __future__ import annotations

from typing import Literal, NamedTuple

Heuristic = Literal["bottom-up", "top-down", "bottom-up-from-terminators", "fuzzer"]
LayoutMap = Literal["infer-layout-map", "identity-layout-map", "fully-dynamic-layout-map"]
FixedLayoutMap = Literal["identity-layout-map", "fully-dynamic-layout-map"]


class Options(NamedTuple):
    allow_return_allocs_from_loops: bool = False
    allow_unknown_ops: bool = False
    analysis_fuzzer_seed: int = 0
    analysis_heuristic: Heuristic = "bottom-up"
    buffer_alignment: int = 64
    bufferize_function_boundaries: bool = False
    check_parallel_regions: bool = True
    copy_before_write: bool = False
    dialect_filter: tuple[str, ...] = ()
    dump_alias_sets: bool = False
    function_boundary_type_conversion: LayoutMap = "infer-layout-map"
    must_infer_memory_space: bool = False
    no_analysis_func_filter: tuple[str, ...] = ()
    print_conflicts: bool = False
    test_analysis_only: bool = False
    unknown_type_conversion: FixedLayoutMap = "fully-dynamic-layout-map"
    use_encoding_for_memory_space: bool = False
    memcpy_op: str = "memref.copy"
    # Public functions keep the value semantics of tensors for callers that we cannot see: they
    # do not write to an argument, and each result is a buffer of its own.
    isolate_public_functions: bool = False
