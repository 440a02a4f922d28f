"""Passes that restructure loops and keep the order of their iterations."""

from pyopt.passes.row import Row

PASSES: list[Row] = [
    Row("optimize", "optimize_loops", "optimize-loops"),
    Row("peeling", "peel_loops", "peel-loops", reports_changes=True),
    Row("peeling", "peel_scf_loops", "scf-for-loop-peeling", reports_changes=True),
    Row("hoisting", "hoist_vector_transfers", "hoist-vector-transfers"),
    Row("hoisting", "hoist_vector_broadcasts", "hoist-vector-broadcasts"),
    Row("sequential_loops", "unroll_loops", "unroll-loops"),
    Row("sequential_loops", "coalesce_loops", "coalesce-loops", "affine-loop-coalescing"),
    Row("scf_loops", "canonicalize_loops", "scf-for-loop-canonicalization"),
    Row("scf_loops", "unroll_at_depth", "test-loop-unrolling"),
    Row("scf_loops", "specialize_for_loops", "scf-for-loop-specialization"),
    Row("scf_loops", "specialize_parallel_loops", "scf-parallel-loop-specialization"),
    Row("scf_loops", "fold_ranges", "scf-for-loop-range-folding"),
    Row("scf_loops", "convert_for_to_while", "scf-for-to-while"),
    Row("scf_loops", "uplift_while_loops", "uplift-while-loops", "test-scf-uplift-while-to-for"),
    Row(
        "scf_loops",
        "rotate_while_loops",
        "rotate-while-loops",
        "test-wrap-scf-while-loop-in-zero-trip-check",
    ),
    Row("scf_loops", "tile_parallel_loops", "scf-parallel-loop-tiling"),
    Row("scf_loops", "convert_forall_to_for", "scf-forall-to-for"),
    Row("scf_loops", "convert_forall_to_parallel", "scf-forall-to-parallel"),
    Row("scf_loops", "convert_parallel_to_for", "scf-parallel-for-to-nested-fors"),
    Row("licm", "loop_invariant_code_motion", "loop-invariant-code-motion"),
    Row("affine", "move_invariant_code", "affine-loop-invariant-code-motion"),
    Row("affine", "unroll", "affine-loop-unroll"),
    Row("affine", "normalize", "affine-loop-normalize"),
]
