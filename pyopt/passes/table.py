"""The built-in passes: `module:function` in this package, and the names that select it.

A module is imported only when one of its passes is named. See `registry` for how a function
states its options and its help.
"""

BUILT_IN = {
    # Clean-up
    "cleanup:canonicalize": "canonicalize",
    "cleanup:single_fold": "test-single-fold",
    # Loops
    # Lowering
}
