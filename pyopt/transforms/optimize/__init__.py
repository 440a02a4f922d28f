"""Schedules loop nests anew for one core's caches and vector registers, with identical results.

| Module | Job |
|---|---|
| `nests` | finds each nest, and puts the new one behind a test at run time |
| `prepare`, `scalars` | turn a copy of it into loops, loads and stores, with scalars made private |
| `assignments` | its units of scheduling, and the dependences between them |
| `scheduler`, `bands`, `strides` | choose loops, as a `plan`, with `loop_builder` |
| `register_tiles`, `cores`, `packing` | unroll and jam the innermost of them |
| `emit`, `instances` | write the plan out as `scf` and `vector` ops |
"""
