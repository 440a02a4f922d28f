"""Transforms that run the iterations of a nest in another order, as far as dependences allow.

| Module | Job |
|---|---|
| `tile`, `tile_sizes`, `interchange`, `skew` | reorder a band |
| `iteration_space`, `scan`, `magnitudes` | give a band new bounds, which must not overflow |
| `unroll_and_jam`, `vectorize`, `lanes`, `widen` | run neighbouring iterations side by side |
| `parallelize`, `reductions` | leave the order open |
| `regions`, `copy_generate` | find what a nest touches, and copy it to a fast buffer |
| `spare_reads` | whether a vector or a copy may read more than the loop did |
| `raise_accesses`, `simplify_structures` | prepare affine code for the others |

Most of them import isl.
"""
