"""The built-in passes: `module:function` in this package, and the names that select it.

A module is imported only when one of its passes is named. See `registry` for how a function
states its options and its help.
"""

BUILT_IN = {
    # Clean-up
    "cleanup:canonicalize": "canonicalize",
    "cleanup:cse": "cse",
    "cleanup:symbol_dce": "symbol-dce",
    "cleanup:single_fold": "test-single-fold",
    # Loops
    "peeling:peel_loops": "peel-loops scf-for-loop-peeling",
    "hoisting:hoist_vector_transfers": "hoist-vector-transfers",
    "hoisting:hoist_vector_broadcasts": "hoist-vector-broadcasts",
    "transform:run_script": "transform-interpreter",
    "bounds:answer_queries": "test-affine-reify-value-bounds",
    "sequential_loops:unroll_loops": "unroll-loops",
    "sequential_loops:coalesce_loops": "coalesce-loops affine-loop-coalescing",
    "scf_loops:canonicalize_loops": "scf-for-loop-canonicalization",
    "scf_loops:unroll_at_depth": "test-loop-unrolling",
    "scf_loops:specialize_for_loops": "scf-for-loop-specialization",
    "scf_loops:specialize_parallel_loops": "scf-parallel-loop-specialization",
    "scf_loops:fold_ranges": "scf-for-loop-range-folding",
    "scf_loops:convert_for_to_while": "scf-for-to-while",
    "scf_loops:uplift_while_loops": "uplift-while-loops test-scf-uplift-while-to-for",
    "scf_loops:rotate_while_loops": (
        "rotate-while-loops test-wrap-scf-while-loop-in-zero-trip-check"
    ),
    "scf_loops:tile_parallel_loops": "scf-parallel-loop-tiling",
    "scf_loops:convert_forall_to_for": "scf-forall-to-for",
    "scf_loops:convert_forall_to_parallel": "scf-forall-to-parallel",
    "scf_loops:convert_parallel_to_for": "scf-parallel-for-to-nested-fors",
    "licm:loop_invariant_code_motion": "loop-invariant-code-motion",
    "affine:move_invariant_code": "affine-loop-invariant-code-motion",
    "affine:unroll": "affine-loop-unroll",
    "affine:normalize": "affine-loop-normalize",
    # Views
    "views:print_loops": "print-loops",
    "views:view_op_graph": "view-op-graph",
    # Lowering
    "lower_affine:lower": "lower-affine",
    "spirv:convert_index": "convert-index-to-spirv",
    "control_flow:convert_scf_to_cf": "convert-scf-to-cf",
}
