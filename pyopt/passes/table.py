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
    "bounds:canonicalize_loops": "scf-for-loop-canonicalization",
    "bounds:answer_queries": "test-affine-reify-value-bounds",
    # Lowering
    "control_flow:convert_scf_to_cf": "convert-scf-to-cf",
}
